# SPDX-License-Identifier: MIT
# Tests that take too long for tools/check.

if(NOT guests IN_LIST REGVAULT_COMPONENTS)
  return()
endif()

foreach(arch riscv64 aarch64)
  set(lit "${REGVAULT_VENV}/bin/lit" --verbose --param arch=${arch})
  add_custom_target(stress-${arch} USES_TERMINAL VERBATIM
    COMMAND ${lit} --param stress_seconds=600 "${CMAKE_CURRENT_BINARY_DIR}/stress.test")
  add_custom_target(check-defconfig-${arch} USES_TERMINAL VERBATIM
    COMMAND ${lit} --param defconfig "${CMAKE_CURRENT_BINARY_DIR}/defconfig.test")
  add_dependencies(stress-${arch} kernel-${arch})
  add_dependencies(check-defconfig-${arch} kernel-${arch}-defconfig)
  if(qemu IN_LIST REGVAULT_COMPONENTS)
    add_dependencies(stress-${arch} qemu-system-${arch} firmware)
    add_dependencies(check-defconfig-${arch} qemu-system-${arch} firmware)
  endif()
endforeach()
