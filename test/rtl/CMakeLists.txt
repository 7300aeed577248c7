# SPDX-License-Identifier: MIT
# The header that clang-tidy needs for the testbench. Each test builds its own model.

if(rtl IN_LIST REGVAULT_COMPONENTS)
  set(ports "${CMAKE_SOURCE_DIR}/test/support/hw/engine_ports.sv")
  add_custom_command(OUTPUT engine-ports/Vengine_ports.h DEPENDS "${ports}" VERBATIM
    COMMAND verilator --cc --no-timing --Mdir engine-ports --top-module engine_ports
            "${REGVAULT_GENERATED_DIR}/regvault/regvault_isa_pkg.sv"
            -F "${CMAKE_SOURCE_DIR}/hw/rtl/sources.f" "${ports}")
  add_custom_target(engine-ports ALL DEPENDS engine-ports/Vengine_ports.h)
endif()
