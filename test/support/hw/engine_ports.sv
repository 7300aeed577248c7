// SPDX-License-Identifier: MIT
// The engine with plain ports, for a C++ testbench.
module engine_ports
  import regvault_pkg::*;
#(
    parameter int unsigned LookasideEntries = 8
) (
    input logic clk_i,
    input logic rst_ni,
    input logic lookaside_enable_i,

    input  logic        request_valid_i,
    output logic        request_ready_o,
    input  logic [ 2:0] id_i,
    input  logic        user_i,
    input  logic [ 2:0] key_i,
    input  logic        decrypt_i,
    input  logic [ 2:0] first_byte_i,
    input  logic [ 2:0] last_byte_i,
    input  logic [63:0] data_i,
    input  logic [63:0] tweak_i,

    output logic        response_valid_o,
    input  logic        response_ready_i,
    output logic [ 2:0] id_o,
    output logic [ 1:0] outcome_o,
    output logic [63:0] data_o,

    input  logic       commit_i,
    input  logic [2:0] commit_id_i,
    output logic       committed_hit_o,
    input  logic       flush_i,

    input  logic        access_valid_i,
    input  logic [11:0] csr_i,
    input  logic [ 1:0] level_i,
    input  logic        reads_i,
    input  logic        writes_i,
    input  logic [63:0] write_data_i,
    output logic        access_refused_o,
    output logic [63:0] read_data_o
);

  regvault_engine #(
      .LookasideEntries(LookasideEntries)
  ) engine (
      .request_i({id_i, user_i, key_i, decrypt_i, first_byte_i, last_byte_i, data_i, tweak_i}),
      .response_o({id_o, outcome_o, data_o}),
      .access_i({regvault_isa_pkg::riscv_register(csr_i), level_i, reads_i, writes_i}),
      .*
  );

endmodule
