// SPDX-License-Identifier: MIT
// One CVA6 with RegVault. Its AXI port leads to the memory and devices of bus.cpp.
module regvault_soc #(
    parameter int unsigned LookasideEntries = 8
) (
    input logic        clk_i,
    // The core resets asynchronously, and the engine on a clock edge.
    /* verilator lint_off SYNCASYNCNET */
    input logic        rst_ni,
    /* verilator lint_on SYNCASYNCNET */
    input logic [63:0] boot_address_i,
    input logic        timer_interrupt_i,
    input logic        software_interrupt_i,
    input logic [15:0] entropy_i,

    // The bus is always ready for these three, and the core's bursts are of whole words.
    output logic        ar_valid_o,
    output logic [ 3:0] ar_id_o,
    output logic [63:0] ar_address_o,
    output logic [ 7:0] ar_length_o,
    output logic        ar_exclusive_o,

    output logic        aw_valid_o,
    output logic [ 3:0] aw_id_o,
    output logic [63:0] aw_address_o,
    output logic        aw_exclusive_o,
    output logic [ 5:0] aw_atomic_o,

    output logic        w_valid_o,
    output logic [63:0] w_data_o,
    output logic [ 7:0] w_strobes_o,

    input  logic        r_valid_i,
    output logic        r_ready_o,
    input  logic [ 3:0] r_id_i,
    input  logic [63:0] r_data_i,
    input  logic        r_last_i,
    input  logic        r_exclusive_i,

    input  logic       b_valid_i,
    output logic       b_ready_o,
    input  logic [3:0] b_id_i,
    input  logic       b_exclusive_i,

    // What commits in this cycle.
    output logic [1:0] retired_o,
    output logic       operation_o,
    output logic       hit_o
);

  ariane_axi::req_t  request;
  ariane_axi::resp_t response;
  cvxif_pkg::cvxif_req_t unused_coprocessor;

  // Below RAM are devices, whose writes must not be merged.
  function automatic ariane_pkg::ariane_cfg_t configuration();
    ariane_pkg::ariane_cfg_t result = ariane_pkg::ArianeDefaultConfig;
    result.NonIdempotentLength[0] = result.CachedRegionAddrBase[0];
    return result;
  endfunction

  cva6 #(
      .ArianeCfg(configuration()),
      .LookasideEntries(LookasideEntries)
  ) core (
      .clk_i,
      .rst_ni,
      .boot_addr_i(boot_address_i),
      .hart_id_i('0),
      .irq_i('0),
      .ipi_i(software_interrupt_i),
      .time_irq_i(timer_interrupt_i),
      .debug_req_i(1'b0),
      .entropy_i,
      .retired_o,
      .regvault_committed_o(operation_o),
      .regvault_hit_o(hit_o),
      .cvxif_req_o(unused_coprocessor),
      .cvxif_resp_i('0),
      .axi_req_o(request),
      .axi_resp_i(response)
  );

  assign ar_valid_o = request.ar_valid;
  assign ar_id_o = request.ar.id;
  assign ar_address_o = request.ar.addr;
  assign ar_length_o = request.ar.len;
  assign ar_exclusive_o = request.ar.lock;
  assign aw_valid_o = request.aw_valid;
  assign aw_id_o = request.aw.id;
  assign aw_address_o = request.aw.addr;
  assign aw_exclusive_o = request.aw.lock;
  assign aw_atomic_o = request.aw.atop;
  assign w_valid_o = request.w_valid;
  assign w_data_o = request.w.data;
  assign w_strobes_o = request.w.strb;
  assign r_ready_o = request.r_ready;
  assign b_ready_o = request.b_ready;

  always_comb begin
    response = '0;
    response.ar_ready = 1'b1;
    response.aw_ready = 1'b1;
    response.w_ready = 1'b1;
    response.r_valid = r_valid_i;
    response.r.id = r_id_i;
    response.r.data = r_data_i;
    response.r.last = r_last_i;
    response.r.resp = r_exclusive_i ? axi_pkg::RESP_EXOKAY : axi_pkg::RESP_OKAY;
    response.b_valid = b_valid_i;
    response.b.id = b_id_i;
    response.b.resp = b_exclusive_i ? axi_pkg::RESP_EXOKAY : axi_pkg::RESP_OKAY;
  end

  logic unused;
  assign unused = ^request;

endmodule
