# SPDX-License-Identifier: MIT
include(../../support/xom/Programs.cmake)

foreach(architecture IN ITEMS x86_64 aarch64 riscv64)
  xom_add_test_program(leavings ${architecture} Inputs/leavings.c Inputs/libxom.c Inputs/openssl.c)
  target_link_libraries(${target} PRIVATE xom-${architecture})
endforeach()
