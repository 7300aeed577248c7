// SPDX-License-Identifier: MIT
// Attaches the RegVault engine to CVA6, in the place of the CV-X-IF unit. The decoder sends every
// instruction that it does not know there, and the unit has a write-back port of its own.
module regvault_fu
  import ariane_pkg::*;
  import regvault_isa_pkg::*;
#(
    parameter int unsigned LookasideEntries = 8
) (
    input logic             clk_i,
    input logic             rst_ni,
    input logic             flush_i,
    // Each change of it flushes the pipeline, so it is that of the executing instruction.
    input riscv::priv_lvl_t priv_lvl_i,
    input logic      [15:0] entropy_i,

    input  logic                           valid_i,
    input  logic       [             31:0] instruction_i,
    input  fu_data_t                       fu_data_i,
    output logic                           valid_o,
    output logic       [TRANS_ID_BITS-1:0] trans_id_o,
    output logic       [             63:0] result_o,
    output exception_t                     exception_o,

    input  scoreboard_entry_t [NR_COMMIT_PORTS-1:0] commit_instr_i,
    input  logic              [NR_COMMIT_PORTS-1:0] commit_ack_i,
    output logic                                    committed_o,
    output logic                                    committed_hit_o,

    // A CSR instruction as it commits. These answer for our CSRs, and pass on the core's.
    input  fu_op              csr_op_i,
    input  logic       [11:0] csr_addr_i,
    input  logic       [63:0] csr_wdata_i,
    input  logic       [63:0] csr_rdata_i,
    input  exception_t        csr_exception_i,
    output logic       [63:0] csr_rdata_o,
    output exception_t        csr_exception_o
);

  // Zkr's CSR, and the state in which it delivers 16 bits.
  localparam logic [11:0] Seed = 12'h015;
  localparam logic [63:0] SeedReady = 64'h8000_0000;

  logic is_ours;
  regvault_pkg::request_t request;
  regvault_pkg::response_t response;
  assign is_ours = (instruction_i & RiscvMask) == RiscvMatch;
  // Any other instruction gets an empty range, and so comes back as illegal.
  assign request = '{
          id: fu_data_i.trans_id,
          slot: {priv_lvl_i == riscv::PRIV_LVL_U, instruction_i[RiscvKeyLow+:3]},
          decrypt: instruction_i[RiscvDecryptLow],
          first_byte: is_ours ? instruction_i[RiscvStartLow+:3] : 3'd1,
          last_byte: is_ours ? instruction_i[RiscvEndLow+:3] : 3'd0,
          data: fu_data_i.operand_a,
          tweak: fu_data_i.operand_b
      };

  // Only the cipher's two registered stages can hold an instruction that is answered late.
  logic [31:0] instructions_q[2];
  logic answers_at_once;
  always_ff @(posedge clk_i) instructions_q <= '{instruction_i, instructions_q[0]};
  assign answers_at_once = valid_i && response.id == fu_data_i.trans_id;

  assign trans_id_o = response.id;
  assign result_o = response.data;
  assign exception_o = '{
          valid: valid_o && response.outcome != regvault_pkg::Done,
          cause:
              response.outcome == regvault_pkg::Illegal ? riscv::ILLEGAL_INSTR :
              64'(RiscvCauseIntegrity),
          tval: {32'b0, answers_at_once ? instruction_i : instructions_q[1]}
      };

  // The commit stage never retires two of ours in one cycle.
  regvault_pkg::id_t commit_id;
  always_comb begin
    committed_o = 1'b0;
    commit_id   = '0;
    for (int i = 0; i < NR_COMMIT_PORTS; i++)
      if (commit_ack_i[i] && commit_instr_i[i].fu == CVXIF) begin
        committed_o = 1'b1;
        commit_id   = commit_instr_i[i].trans_id;
      end
  end

  regvault_pkg::access_t access;
  logic accesses, refused;
  logic [63:0] read_data, write_data;
  always_comb begin
    access.target = riscv_register(csr_addr_i);
    access.reads  = csr_op_i != CSR_WRITE || commit_instr_i[0].rd != '0;
    access.writes = csr_op_i != CSR_READ;
    case (priv_lvl_i)
      riscv::PRIV_LVL_M: access.level = regvault_pkg::LevelFirmware;
      riscv::PRIV_LVL_S: access.level = regvault_pkg::LevelKernel;
      default: access.level = regvault_pkg::LevelUser;
    endcase
  end
  assign accesses = csr_op_i inside {CSR_WRITE, CSR_SET, CSR_CLEAR, CSR_READ};
  assign write_data = csr_op_i == CSR_SET ? read_data | csr_wdata_i :
      csr_op_i == CSR_CLEAR ? read_data & ~csr_wdata_i : csr_wdata_i;

  always_comb begin
    csr_rdata_o = csr_rdata_i;
    csr_exception_o = csr_exception_i;
    // The core's own register file has already called both kinds illegal.
    if (accesses && !refused) begin
      csr_rdata_o = read_data;
      csr_exception_o.valid = 1'b0;
    end else if (accesses && csr_addr_i == Seed && access.writes &&
                 priv_lvl_i == riscv::PRIV_LVL_M) begin
      csr_rdata_o = SeedReady | 64'(entropy_i);
      csr_exception_o.valid = 1'b0;
    end
  end

  // With every response taken, the engine is always ready.
  logic unused_ready, unused_fields;
  assign unused_fields = ^fu_data_i;
  regvault_engine #(
      .LookasideEntries(LookasideEntries)
  ) engine (
      .clk_i,
      .rst_ni,
      .lookaside_enable_i(1'b1),
      .request_valid_i(valid_i),
      .request_ready_o(unused_ready),
      .request_i(request),
      .response_valid_o(valid_o),
      .response_ready_i(1'b1),
      .response_o(response),
      .commit_i(committed_o),
      .commit_id_i(commit_id),
      .committed_hit_o,
      .flush_i,
      .access_valid_i(accesses),
      .access_i(access),
      .write_data_i(write_data),
      .access_refused_o(refused),
      .read_data_o(read_data)
  );

endmodule
