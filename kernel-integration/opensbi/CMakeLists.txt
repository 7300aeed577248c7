# SPDX-License-Identifier: MIT
#
# The firmware needs nothing from our compiler, so the packaged one builds it without waiting.

regvault_upstream(opensbi)

set(tree ${CMAKE_BINARY_DIR}/opensbi)
set(images fw_dynamic.bin fw_dynamic.elf)
list(TRANSFORM images PREPEND ${tree}/platform/generic/firmware/ OUTPUT_VARIABLE built)
list(TRANSFORM images PREPEND ${CMAKE_BINARY_DIR}/firmware/riscv64/ OUTPUT_VARIABLE installed)

add_custom_command(
  OUTPUT ${installed}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${tree} ${CMAKE_BINARY_DIR}/firmware/riscv64
  COMMAND
    env ${REGVAULT_CCACHE_ENV} PATH=${REGVAULT_LLVM_PREFIX}/bin:$ENV{PATH}
    make -j2 -C ${OPENSBI_SOURCE_DIR} O=${tree} PLATFORM=generic FW_JUMP=n FW_PAYLOAD=n LLVM=1
    "CC=ccache clang" > ${tree}/build.log
  COMMAND ${CMAKE_COMMAND} -E copy ${built} ${CMAKE_BINARY_DIR}/firmware/riscv64
  DEPENDS ${OPENSBI_SOURCE_INPUTS}
  COMMENT "Building OpenSBI"
  VERBATIM)

add_custom_target(firmware ALL DEPENDS ${installed})
