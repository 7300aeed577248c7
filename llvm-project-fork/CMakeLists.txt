# SPDX-License-Identifier: MIT
regvault_upstream(llvm)
include("${CMAKE_SOURCE_DIR}/cmake/Relink.cmake")

regvault_upstream_tool(clang FOLDER clang/tools/driver CLANG DRIVER)
regvault_upstream_tool(lld FOLDER lld/tools/lld DRIVER)
regvault_upstream_tool(llc FOLDER llvm/tools/llc)
regvault_upstream_tool(opt FOLDER llvm/tools/opt SOURCES opt.cpp)
regvault_upstream_tool(llvm-mc FOLDER llvm/tools/llvm-mc)
regvault_upstream_tool(llvm-objdump FOLDER llvm/tools/llvm-objdump DRIVER
                       OPTIONS ObjdumpOpts OtoolOpts)
# MachODump.cpp includes this header, which the packages lack, and uses nothing from it.
file(CONFIGURE OUTPUT objdump-include/llvm/Config/config.h CONTENT "")
target_include_directories(llvm-objdump PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/objdump-include")

function(link_in_bin target)
  foreach(name IN LISTS ARGN)
    file(CREATE_LINK "${target}" "${REGVAULT_BIN_DIR}/${name}" SYMBOLIC)
  endforeach()
endfunction()

link_in_bin(clang clang++)
# Clang looks beside itself for TRIPLE-ld, so cross links need no -fuse-ld.
link_in_bin(lld ld.lld riscv64-linux-gnu-ld aarch64-linux-gnu-ld)
foreach(tool IN ITEMS addr2line ar dwarfdump nm objcopy ranlib readelf readobj size strings strip
                      symbolizer)
  link_in_bin("${REGVAULT_LLVM_PREFIX}/bin/llvm-${tool}" llvm-${tool})
endforeach()

set(REGVAULT_RESOURCE_DIR "${CMAKE_BINARY_DIR}/lib/clang/22")
set(REGVAULT_RESOURCE_DIR "${REGVAULT_RESOURCE_DIR}" PARENT_SCOPE)
file(COPY "${REGVAULT_LLVM_PREFIX}/lib/clang/22/include/" DESTINATION
     "${REGVAULT_RESOURCE_DIR}/include")

add_custom_target(toolchain DEPENDS clang lld llc opt llvm-mc llvm-objdump)
