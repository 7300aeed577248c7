# SPDX-License-Identifier: MIT
include(../../support/xom/Programs.cmake)

file(GLOB cases CONFIGURE_DEPENDS Inputs/*.c)
list(FILTER cases EXCLUDE REGEX "/hold\\.c$")

foreach(architecture IN ITEMS x86_64 aarch64 riscv64)
  xom_add_test_program(cases ${architecture} ${cases})
  xom_add_stubs(${target} NAME hold SOURCE Inputs/hold.c ARCH ${architecture})
  target_link_libraries(${target} PRIVATE xom-${architecture})
  add_dependencies(${target} xom-shared-${architecture})
endforeach()

set(runtime "${CMAKE_SOURCE_DIR}/runtime/xom")
file(GLOB library CONFIGURE_DEPENDS "${runtime}/*.c" "${runtime}/arch/${CMAKE_SYSTEM_PROCESSOR}.c")
foreach(sanitizer IN ITEMS address thread)
  xom_add_test_program(cases-${sanitizer} ${CMAKE_SYSTEM_PROCESSOR} ${cases} ${library})
  xom_add_stubs(${target} NAME hold SOURCE Inputs/hold.c)
  target_compile_options(${target} PRIVATE -O1 -fsanitize=${sanitizer},undefined
                         -fno-sanitize-recover=all -fsanitize-address-use-after-return=never
                         -Wno-unused-command-line-argument)
  target_link_options(${target} PRIVATE -fsanitize=${sanitizer},undefined)
endforeach()
