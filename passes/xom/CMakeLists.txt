# SPDX-License-Identifier: MIT
# xomgen uses the packaged LLVM and Clang, so it does not wait for the toolchain.

include(XomStubs.cmake)

set(xomgen_path "${REGVAULT_BIN_DIR}/xomgen")
if(XOMGEN)
  set(xomgen_path "${XOMGEN}")
endif()
configure_file(XomConfig.cmake.in "${CMAKE_BINARY_DIR}/lib/cmake/Xom/XomConfig.cmake" @ONLY)
if(XOMGEN)
  return()
endif()

add_subdirectory(verify)

set(ir_sources Frontend.cpp Lower.cpp Optimize.cpp Restart.cpp)
set(machine_sources CodeGen.cpp Constants.cpp Diagnostics.cpp Finish.cpp Rules.cpp Spills.cpp
                    Taint.cpp)
set(driver_sources KeyFile.cpp Machine.cpp Main.cpp Output.cpp Sequences.cpp)
add_executable(xomgen ${ir_sources} ${machine_sources} ${driver_sources} Recheck.cpp)

# Parsing LLVM's headers is most of the build, and LLVM itself does most of the work at run time.
set_target_properties(xomgen PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(group IN ITEMS ir machine driver)
  set_source_files_properties(${${group}_sources} PROPERTIES UNITY_GROUP ${group})
endforeach()
target_compile_options(xomgen PRIVATE -O0 -DNDEBUG -fno-exceptions -Wall -Wextra -Werror)
target_compile_definitions(xomgen PRIVATE "XOM_CLANG=\"${REGVAULT_LLVM_PREFIX}/bin/clang\"")
target_include_directories(xomgen PRIVATE ../../runtime/abi)
target_include_directories(xomgen SYSTEM PRIVATE "${REGVAULT_LLVM_PREFIX}/include")
target_link_libraries(xomgen PRIVATE xom-verify "${REGVAULT_LLVM_PREFIX}/lib/libLLVM.so")
