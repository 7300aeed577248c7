# SPDX-License-Identifier: MIT
# Shares only the template format with the compiler that it checks.

add_library(xom-verify STATIC AArch64.cpp Architecture.cpp Program.cpp RISCV.cpp RISCVVector.cpp
                              Secrets.cpp Template.cpp Verify.cpp X86.cpp)
target_include_directories(xom-verify PRIVATE ../../../runtime/abi)
target_include_directories(xom-verify SYSTEM PUBLIC "${REGVAULT_LLVM_PREFIX}/include")
target_compile_options(xom-verify PRIVATE -O1 -DNDEBUG -fno-exceptions -Wall -Wextra -Werror)
target_link_libraries(xom-verify PUBLIC "${REGVAULT_LLVM_PREFIX}/lib/libLLVM.so")
