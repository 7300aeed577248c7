// SPDX-License-Identifier: MIT
// In order. regvault_isa_pkg.sv, which hw/spec generates, comes first.
qarma64_pkg.sv
regvault_pkg.sv
qarma64_steps.sv
regvault_registers.sv
regvault_lookaside.sv
regvault_engine.sv
