# SPDX-License-Identifier: MIT
# The audit uses the packaged LLVM, so that it shares no code with the compiler that it checks.

add_executable(regvault-audit Consistency.cpp Decoder.cpp Functions.cpp Main.cpp Records.cpp
                              Relocations.cpp Report.cpp ReturnAnalysis.cpp)
target_include_directories(regvault-audit PRIVATE "${REGVAULT_GENERATED_DIR}" ../../runtime/abi)
target_include_directories(regvault-audit SYSTEM PRIVATE "${REGVAULT_LLVM_PREFIX}/include")
target_compile_options(regvault-audit PRIVATE -O1 -DNDEBUG -fno-exceptions -Wall -Wextra -Werror)
target_link_libraries(regvault-audit PRIVATE "${REGVAULT_LLVM_PREFIX}/lib/libLLVM.so")
add_dependencies(toolchain regvault-audit)
