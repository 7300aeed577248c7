# SPDX-License-Identifier: MIT
cmake_minimum_required(VERSION 3.25)

set(REGVAULT_COMPONENTS "toolchain;qemu;guests;xom;rtl" CACHE STRING
    "What to build. The programs of the other components must already be in build/bin")
set(REGVAULT_LLVM_PREFIX /usr/lib/llvm-22 CACHE PATH "The packaged LLVM")

include(cmake/Host.cmake)
project(RegVault VERSION 0.1.0 LANGUAGES C CXX)
include(cmake/Upstream.cmake)

add_subdirectory(tools)
add_subdirectory(hw)
if(toolchain IN_LIST REGVAULT_COMPONENTS)
  add_subdirectory(llvm-project-fork)
  add_subdirectory(passes/audit)
  add_subdirectory(runtime)
endif()
if(guests IN_LIST REGVAULT_COMPONENTS)
  add_subdirectory(kernel-integration)
endif()
if(xom IN_LIST REGVAULT_COMPONENTS)
  add_subdirectory(passes/xom)
  add_subdirectory(runtime/xom)
  add_subdirectory(runtime/provider)
endif()
add_subdirectory(test)
