# SPDX-License-Identifier: MIT
if(xom IN_LIST REGVAULT_COMPONENTS)
  add_subdirectory(guests)
  add_subdirectory(kernel)
  add_subdirectory(runtime)
endif()
