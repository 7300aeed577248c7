# SPDX-License-Identifier: MIT
# Gives the linter the header that the stub example generates. Its test builds it as a user would.
if(xom IN_LIST REGVAULT_COMPONENTS)
  set(example "${CMAKE_SOURCE_DIR}/examples/xom-stub")
  add_library(xom-stub-example OBJECT "${example}/main.c")
  xom_add_stubs(xom-stub-example NAME siphash SOURCE "${example}/siphash.c")
  target_include_directories(xom-stub-example PRIVATE "${CMAKE_BINARY_DIR}/include")
endif()
