# SPDX-License-Identifier: MIT
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

file(GLOB suites CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */)
foreach(suite IN LISTS suites)
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${suite}/CMakeLists.txt")
    add_subdirectory(${suite})
  endif()
endforeach()
