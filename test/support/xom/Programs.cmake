# SPDX-License-Identifier: MIT
# xom_add_test_program(NAME ARCH SOURCE...) makes build/test/xom/ARCH/NAME, with the scanner, and
# leaves its target's name in `target`. It binds lazily, which saves registers on the stack.

include_guard(GLOBAL)
add_custom_target(xom-runtime-tests ALL)

function(xom_add_test_program name architecture)
  set(target xom-test-${name}-${architecture})
  set(support "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  add_executable(${target} ${ARGN} "${support}/process.c" "${support}/scan.c")
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name}
                        RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/test/xom/${architecture}")
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE)
  target_compile_options(${target} PRIVATE --target=${architecture}-linux-gnu -O2 -g -Wall -Wextra
                         -Werror)
  target_include_directories(${target} PRIVATE "${support}" "${support}/../hw"
                             "${CMAKE_SOURCE_DIR}/runtime/xom" "${CMAKE_BINARY_DIR}/include")
  target_link_options(${target} PRIVATE --target=${architecture}-linux-gnu -fuse-ld=lld
                      LINKER:-z,lazy)
  add_dependencies(xom-runtime-tests ${target})
  set(target ${target} PARENT_SCOPE)
endfunction()
