# SPDX-License-Identifier: MIT
configure_file(regvault.in "${REGVAULT_BIN_DIR}/regvault" @ONLY)
