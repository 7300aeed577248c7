# SPDX-License-Identifier: MIT
include(../../support/xom/Programs.cmake)

function(add_victim name architecture)
  xom_add_test_program(${name} ${architecture} Inputs/${name}.c Inputs/victim.c)
  xom_add_stubs(${target} NAME masked SOURCE Inputs/masked.c ARCH ${architecture})
  target_compile_options(${target} PRIVATE -Wno-unused-parameter)
  target_link_libraries(${target} PRIVATE xom-${architecture} -static)
endfunction()

foreach(architecture IN ITEMS aarch64 riscv64)
  add_victim(driver ${architecture})
  add_victim(cost ${architecture})
endforeach()
add_victim(hypervisor riscv64)
