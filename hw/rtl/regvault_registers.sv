// SPDX-License-Identifier: MIT
// Both banks of keys, the status and scratch registers, and who may do what with them.
module regvault_registers
  import regvault_isa_pkg::*;
  import regvault_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input  logic        access_valid_i,
    input  access_t     access_i,
    input  logic [63:0] write_data_i,
    output logic        access_refused_o,
    output logic [63:0] read_data_o,

    // The keys that this cycle's access replaces or erases.
    output slots_t changed_o,

    input  slot_t             slot_i,
    output qarma64_pkg::key_t key_o,
    output logic              key_valid_o
);

  localparam int unsigned Scratches = ScratchCount + MachineScratchCount;
  localparam int unsigned UserMaster = StatusUserShift + MasterKey;

  if (StatusKernelShift != 0 || StatusUserShift != KeyCount || Slots != 2 * KeyCount)
    $error("a key's slot must be its bit in the status register");

  slots_t valid_q;
  qarma64_pkg::key_t keys_q[Slots];
  logic [63:0] staged_q[Slots];
  logic [63:0] scratch_q[Scratches];

  register_t target;
  slot_t slot;
  logic [2:0] scratch;
  logic is_key, is_scratch, firmware, writes;
  assign target = access_i.target;
  assign slot = '{user: target.group == RegisterUser, number: target.index};
  assign scratch = target.index + (target.group == RegisterScratch ? 3'd0 : 3'(ScratchCount));
  assign is_key = target.group inside {RegisterMaster, RegisterKernel, RegisterUser};
  assign is_scratch = target.group inside {RegisterScratch, RegisterMachineScratch};
  assign firmware = access_i.level == LevelFirmware;

  assign access_refused_o = target.group == RegisterNone || access_i.level == LevelUser ||
      (!firmware && (target.group inside {RegisterMaster, RegisterMachineScratch} ||
                     (is_key && access_i.reads)));
  assign writes = access_valid_i && access_i.writes && !access_refused_o;

  assign key_o = keys_q[slot_i];
  assign key_valid_o = valid_q[slot_i];

  always_comb begin
    if (access_refused_o || (is_key && !firmware)) read_data_o = '0;
    else if (is_key) read_data_o = target.high_half ? keys_q[slot].w0 : keys_q[slot].k0;
    else if (is_scratch) read_data_o = scratch_q[scratch];
    else read_data_o = 64'(valid_q);
  end

  slots_t loaded, erased;
  always_comb begin
    loaded = '0;
    erased = '0;
    if (writes && is_key && target.high_half) loaded[slot] = 1'b1;
    if (writes && target.group == RegisterStatus) erased = ~write_data_i[Slots-1:0];
    if (!firmware) erased[MasterKey] = 1'b0;
  end
  assign changed_o = loaded | erased;

  for (genvar i = 0; i < Slots; i++) begin : gen_key
    always_ff @(posedge clk_i) begin
      if (!rst_ni || erased[i] || i == UserMaster) begin
        valid_q[i] <= 1'b0;
        keys_q[i]  <= '0;
      end else if (loaded[i]) begin
        valid_q[i] <= 1'b1;
        keys_q[i]  <= '{w0: write_data_i, k0: staged_q[slot]};
      end
      // A low half that stayed would leave the next key with only 64 unknown bits.
      if (!rst_ni || changed_o[i] || i == UserMaster) staged_q[i] <= '0;
      else if (writes && is_key && slot == slot_t'(i)) staged_q[i] <= write_data_i;
    end
  end

  for (genvar i = 0; i < Scratches; i++) begin : gen_scratch
    always_ff @(posedge clk_i) begin
      if (!rst_ni) scratch_q[i] <= '0;
      else if (writes && is_scratch && scratch == 3'(i)) scratch_q[i] <= write_data_i;
    end
  end

endmodule
