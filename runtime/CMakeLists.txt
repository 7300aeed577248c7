# SPDX-License-Identifier: MIT
# Clang finds these headers and libraries in its resource folder.

file(GLOB abi_headers CONFIGURE_DEPENDS abi/regvault/*.h)
file(MAKE_DIRECTORY "${REGVAULT_RESOURCE_DIR}/include/regvault")
configure_file(regvault/include/regvault.h "${REGVAULT_RESOURCE_DIR}/include" COPYONLY)
foreach(header IN LISTS abi_headers ITEMS "${REGVAULT_GENERATED_DIR}/regvault/isa.h")
  configure_file("${header}" "${REGVAULT_RESOURCE_DIR}/include/regvault" COPYONLY)
endforeach()

set(march_riscv64 rv64gc_xregvault)
set(march_aarch64 armv8-a+regvault)
set(defines_regvault_shared -DREGVAULT_SHARED)
set(archives "")
foreach(architecture IN ITEMS riscv64 aarch64)
  foreach(library IN ITEMS regvault regvault_shared)
    set(objects "")
    foreach(unit IN ITEMS faults start)
      set(source "${CMAKE_CURRENT_SOURCE_DIR}/regvault/${unit}.c")
      set(object "${CMAKE_CURRENT_BINARY_DIR}/${library}-${architecture}-${unit}.o")
      # Plain code: it runs before the slots are applied, and where the instructions are missing.
      add_custom_command(OUTPUT "${object}" DEPFILE "${object}.d" DEPENDS clang "${source}" VERBATIM
        COMMAND clang --target=${architecture}-linux-gnu -march=${march_${architecture}}
                -std=gnu11 -O2 -fPIC -fvisibility=hidden -Wall -Werror ${defines_${library}}
                -MD -MF "${object}.d" -c "${source}" -o "${object}")
      list(APPEND objects "${object}")
    endforeach()
    set(folder "${REGVAULT_RESOURCE_DIR}/lib/${architecture}-unknown-linux-gnu")
    file(MAKE_DIRECTORY "${folder}")
    add_custom_command(OUTPUT "${folder}/libclang_rt.${library}.a" DEPENDS ${objects} VERBATIM
      COMMAND "${REGVAULT_BIN_DIR}/llvm-ar" rcs "${folder}/libclang_rt.${library}.a" ${objects})
    list(APPEND archives "${folder}/libclang_rt.${library}.a")
  endforeach()
endforeach()
add_custom_target(runtime ALL DEPENDS ${archives})
add_dependencies(toolchain runtime)
