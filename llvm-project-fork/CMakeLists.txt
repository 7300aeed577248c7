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

# The same patches and overlay, built by upstream's own CMake. It takes hours on two cores.
set(whole_tree "${CMAKE_BINARY_DIR}/llvm-whole-tree")
add_custom_target(toolchain-whole-tree USES_TERMINAL VERBATIM
  COMMAND "${CMAKE_COMMAND}" -G Ninja -S "${LLVM_SOURCE_DIR}/llvm" -B "${whole_tree}"
          "-DCMAKE_C_COMPILER=${CMAKE_C_COMPILER}" "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}"
          -DCMAKE_BUILD_TYPE=Release -DLLVM_ENABLE_ASSERTIONS=ON -DLLVM_USE_LINKER=lld
          "-DLLVM_ENABLE_PROJECTS=clang$<SEMICOLON>lld"
          "-DLLVM_TARGETS_TO_BUILD=AArch64$<SEMICOLON>RISCV$<SEMICOLON>X86"
          -DLLVM_INCLUDE_TESTS=OFF -DLLVM_INCLUDE_BENCHMARKS=OFF
  COMMAND "${CMAKE_COMMAND}" --build "${whole_tree}" --target clang lld llc opt llvm-mc llvm-objdump)
