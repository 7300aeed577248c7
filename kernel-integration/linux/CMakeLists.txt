# SPDX-License-Identifier: MIT

regvault_upstream(linux)

add_custom_target(kernels ALL)

# Always runs, since only Kbuild knows what is out of date.
function(add_kernel target architecture variant tools)
  add_custom_target(${target} USES_TERMINAL VERBATIM
    COMMENT "Building the ${variant} ${architecture} kernel"
    COMMAND env "${REGVAULT_CCACHE_ENV}" ${REGVAULT_RUN_MODULE} regvault.guest.kernel
            ${architecture} ${variant} "${tools}")
  add_dependencies(kernels ${target})
endfunction()

add_kernel(kernel-riscv64 riscv64 hardened "${REGVAULT_BIN_DIR}")
if(toolchain IN_LIST REGVAULT_COMPONENTS)
  add_dependencies(kernel-riscv64 toolchain)
endif()

# With the packaged compiler, the control owes nothing to ours and is not rebuilt when ours changes.
add_kernel(kernel-riscv64-plain riscv64 plain "${REGVAULT_LLVM_PREFIX}/bin")
