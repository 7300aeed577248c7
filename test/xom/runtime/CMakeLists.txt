# SPDX-License-Identifier: MIT
# The tests' programs, in build/test/xom/ARCH.

file(GLOB cases CONFIGURE_DEPENDS Inputs/*.c)
list(FILTER cases EXCLUDE REGEX "/hold\\.c$")
set(runtime "${CMAKE_SOURCE_DIR}/runtime/xom")

function(add_program name architecture)
  set(target xom-test-${name}-${architecture})
  add_executable(${target} ${ARGN})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name}
                        RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/test/xom/${architecture}")
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE)
  target_compile_options(${target} PRIVATE --target=${architecture}-linux-gnu -O2 -g -Wall -Wextra
                         -Werror)
  target_include_directories(${target} PRIVATE "${CMAKE_SOURCE_DIR}/test/support/hw" "${runtime}"
                             "${CMAKE_BINARY_DIR}/include")
  target_link_options(${target} PRIVATE --target=${architecture}-linux-gnu -fuse-ld=lld
                      LINKER:-z,lazy)
  add_dependencies(xom-runtime-tests ${target})
  set(target ${target} PARENT_SCOPE)
endfunction()

add_custom_target(xom-runtime-tests)
foreach(architecture IN ITEMS x86_64 aarch64 riscv64)
  add_program(cases ${architecture} ${cases})
  xom_add_stubs(${target} NAME hold SOURCE Inputs/hold.c ARCH ${architecture})
  target_link_libraries(${target} PRIVATE xom-${architecture})
  add_dependencies(${target} xom-shared-${architecture})
endforeach()

file(GLOB library CONFIGURE_DEPENDS "${runtime}/*.c" "${runtime}/arch/${CMAKE_SYSTEM_PROCESSOR}.c")
foreach(sanitizer IN ITEMS address thread)
  add_program(cases-${sanitizer} ${CMAKE_SYSTEM_PROCESSOR} ${cases} ${library})
  xom_add_stubs(${target} NAME hold SOURCE Inputs/hold.c)
  target_compile_options(${target} PRIVATE -O1 -fsanitize=${sanitizer},undefined
                         -fno-sanitize-recover=all)
  target_link_options(${target} PRIVATE -fsanitize=${sanitizer},undefined)
endforeach()
