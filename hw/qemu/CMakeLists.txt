# SPDX-License-Identifier: MIT
#
# QEMU's own build does the work, and knows what is out of date.

regvault_upstream(qemu)

set(tree ${CMAKE_BINARY_DIR}/qemu)
set(emulators qemu-system-riscv64 qemu-system-aarch64 qemu-riscv64 qemu-aarch64)
set(in_tree env --chdir=${tree} ${REGVAULT_CCACHE_ENV})
set(quietly sh -c [["$@" > configure.out 2>&1 || (tail configure.out && false)]] sh)

# -O1 shortens the first build. Guests spend most of their time in translated code.
add_custom_command(
  OUTPUT ${tree}/configured
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${tree}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${tree}
  COMMAND
    ${in_tree} ${quietly} ${QEMU_SOURCE_DIR}/configure
    --python=${REGVAULT_VENV}/bin/python "--cc=ccache gcc"
    --target-list=riscv64-softmmu,aarch64-softmmu,riscv64-linux-user,aarch64-linux-user
    --without-default-features --enable-tcg --enable-plugins --enable-fdt=system
    --without-default-devices --with-devices-riscv64=regvault --with-devices-aarch64=regvault
    --disable-download --disable-install-blobs --disable-debug-info --disable-qom-cast-debug
    --disable-werror --extra-cflags=-Wno-maybe-uninitialized -Doptimization=1
  COMMAND ${CMAKE_COMMAND} -E touch ${tree}/configured
  COMMENT "Configuring QEMU"
  VERBATIM)

add_custom_target(qemu-configure DEPENDS ${tree}/configured)

# The emulators share one tree. USES_TERMINAL also keeps them from building at the same time.
add_custom_target(qemu ALL)
foreach(emulator IN LISTS emulators)
  add_custom_target(
    ${emulator}
    COMMAND ${in_tree} ninja ${emulator}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${REGVAULT_BIN_DIR}
    COMMAND ln -sf ../qemu/${emulator} ${REGVAULT_BIN_DIR}
    COMMENT "Building ${emulator}"
    USES_TERMINAL VERBATIM)
  add_dependencies(${emulator} qemu-configure)
  add_dependencies(qemu ${emulator})
endforeach()
