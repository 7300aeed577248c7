# SPDX-License-Identifier: MIT

regvault_upstream(linux)

set(kbuild ${REGVAULT_RUN_MODULE} regvault.guest.kernel)

# Always runs, since only Kbuild knows what is out of date. The arguments are tools/kbuild's.
function(add_kernel target)
  add_custom_target(${target} COMMAND ${kbuild} ${ARGN} COMMENT "Building ${target}"
                    USES_TERMINAL VERBATIM)
  if(toolchain IN_LIST REGVAULT_COMPONENTS AND NOT target MATCHES "plain|kcfi")
    add_dependencies(${target} toolchain)
  endif()
endfunction()

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
             "${CMAKE_SOURCE_DIR}/tools/lib/regvault/guest/kernel.py")
regvault_execute(${kbuild})
string(REGEX MATCHALL "[^\n]+" names "${OUTPUT}")
foreach(name IN LISTS names)
  add_kernel(kernel-${name} ${name})
endforeach()

add_custom_target(kernels ALL)
add_dependencies(kernels kernel-riscv64 kernel-riscv64-plain kernel-aarch64 kernel-aarch64-plain)

# What tools/quickstart boots.
add_kernel(image-riscv64 --no-modules riscv64)
add_kernel(image-riscv64-plain --no-modules riscv64-plain)
