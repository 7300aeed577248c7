# SPDX-License-Identifier: MIT
# libxom for each architecture, in build/lib/ARCH. The host's is also in build/lib.

set(runtime_folder "${CMAKE_CURRENT_SOURCE_DIR}")

# xom_add_part(NAME SOURCE...) adds C files to libxom for XOM_ARCH, and leaves in XOM_PART a target
# that takes xom_add_stubs.
function(xom_add_part name)
  set(part xom-${name}-${XOM_ARCH})
  add_library(${part} OBJECT ${ARGN})
  set_target_properties(${part} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_definitions(${part} PRIVATE _GNU_SOURCE)
  # Lazy binding would save the vector registers on the stack.
  target_compile_options(${part} PRIVATE --target=${XOM_ARCH}-linux-gnu -O2 -g -fno-plt
                         -fvisibility=hidden -Wall -Wextra -Werror -Wno-unused-command-line-argument)
  target_include_directories(${part} PRIVATE "${runtime_folder}" "${runtime_folder}/include"
                             "${runtime_folder}/crypto/include" "${runtime_folder}/../abi")
  set_property(GLOBAL APPEND PROPERTY xom_parts_${XOM_ARCH} ${part})
  set(XOM_PART ${part} PARENT_SCOPE)
endfunction()

function(xom_link_parts library kind)
  add_library(${library} ${kind})
  get_property(parts GLOBAL PROPERTY xom_parts_${XOM_ARCH})
  foreach(part IN LISTS parts)
    get_target_property(stubs ${part} SOURCES)
    list(FILTER stubs INCLUDE REGEX "\\.o$")
    target_sources(${library} PRIVATE $<TARGET_OBJECTS:${part}> ${stubs})
  endforeach()
  set(folder "${CMAKE_BINARY_DIR}/lib/${XOM_ARCH}")
  set_target_properties(${library} PROPERTIES OUTPUT_NAME xom LINKER_LANGUAGE C
                        ARCHIVE_OUTPUT_DIRECTORY "${folder}" LIBRARY_OUTPUT_DIRECTORY "${folder}")
  target_include_directories(${library} INTERFACE "${CMAKE_BINARY_DIR}/include")
  # The kernel and fork() keep pointers into the library, so it is never unloaded.
  target_link_options(${library} PRIVATE --target=${XOM_ARCH}-linux-gnu -fuse-ld=lld
                      "LINKER:-z,now,-z,nodelete,-z,defs,-Bsymbolic")
endfunction()

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_custom_target(libxom)
foreach(XOM_ARCH IN ITEMS x86_64 aarch64 riscv64)
  xom_add_part(core ${sources} arch/${XOM_ARCH}.c)
  if(EXISTS "${runtime_folder}/crypto/CMakeLists.txt")
    add_subdirectory(crypto crypto-${XOM_ARCH})
  endif()
  xom_link_parts(xom-${XOM_ARCH} STATIC)
  xom_link_parts(xom-shared-${XOM_ARCH} SHARED)
  add_dependencies(libxom xom-${XOM_ARCH} xom-shared-${XOM_ARCH})
endforeach()

file(MAKE_DIRECTORY "${CMAKE_BINARY_DIR}/lib" "${CMAKE_BINARY_DIR}/include/xom")
foreach(name IN ITEMS libxom.a libxom.so)
  file(CREATE_LINK ${CMAKE_SYSTEM_PROCESSOR}/${name} "${CMAKE_BINARY_DIR}/lib/${name}" SYMBOLIC)
endforeach()
configure_file(include/xom.h "${CMAKE_BINARY_DIR}/include" COPYONLY)
file(GLOB headers CONFIGURE_DEPENDS crypto/include/xom/*.h ../abi/xom/*.h)
foreach(header IN LISTS headers)
  configure_file("${header}" "${CMAKE_BINARY_DIR}/include/xom" COPYONLY)
endforeach()
