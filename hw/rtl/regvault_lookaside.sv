// SPDX-License-Identifier: MIT
// Recent results, fully associative, with LRU replacement. Hits tell equal plaintexts apart by
// time, so an operation that never commits leaves no trace here: not an entry, and not an age.
module regvault_lookaside
  import regvault_pkg::*;
#(
    parameter int unsigned Entries = 8
) (
    input logic clk_i,
    input logic rst_ni,

    input  slot_t        slot_i,
    input  logic         decrypt_i,
    input  logic  [63:0] tweak_i,
    input  logic  [63:0] block_i,
    output logic         hit_o,
    output logic  [63:0] block_o,

    // An operation is answered: by this cycle's hit, or by the cipher with a new mapping.
    input logic     answered_i,
    input id_t      answered_id_i,
    input logic     took_hit_i,
    input logic     computed_i,
    input mapping_t mapping_i,

    input  logic   commit_i,
    input  id_t    commit_id_i,
    output logic   committed_hit_o,
    input  logic   flush_i,
    input  slots_t changed_keys_i
);

  // Results that wait to commit. One more than this is simply not remembered.
  localparam int unsigned Fills = 2;
  localparam int unsigned IndexWidth = Entries > 1 ? $clog2(Entries) : 1;
  typedef logic [IndexWidth-1:0] index_t;

  logic [Entries-1:0] valid_q;
  mapping_t entries_q[Entries];
  // Each of 0 to Entries - 1 once; 0 is the most recently used.
  index_t ages_q[Entries];

  index_t hit_index;
  always_comb begin
    hit_o = 1'b0;
    hit_index = '0;
    block_o = '0;
    // Two equal misses in flight leave two equal entries, so an OR still gives the block.
    for (int i = 0; i < Entries; i++)
      if (valid_q[i] && entries_q[i].slot == slot_i && entries_q[i].tweak == tweak_i &&
          (decrypt_i ? entries_q[i].ciphertext : entries_q[i].plaintext) == block_i) begin
        hit_o = 1'b1;
        hit_index = index_t'(i);
        block_o |= decrypt_i ? entries_q[i].plaintext : entries_q[i].ciphertext;
      end
  end

  logic [2**IdWidth-1:0] was_hit_q;
  index_t hit_index_q[2**IdWidth];
  always_ff @(posedge clk_i) begin
    if (answered_i) begin
      was_hit_q[answered_id_i]   <= took_hit_i;
      hit_index_q[answered_id_i] <= hit_index;
    end
  end
  assign committed_hit_o = commit_i && was_hit_q[commit_id_i];

  logic [Fills-1:0] waiting_q, committing, room;
  id_t fill_ids_q[Fills];
  mapping_t fills_q[Fills];
  mapping_t fill;
  always_comb begin
    fill = fills_q[0];
    for (int i = 0; i < Fills; i++) begin
      committing[i] = commit_i && waiting_q[i] && fill_ids_q[i] == commit_id_i;
      if (committing[i]) fill = fills_q[i];
    end
    room = ~waiting_q | committing;
    room &= -room;  // the lowest
  end

  for (genvar i = 0; i < Fills; i++) begin : gen_fill
    always_ff @(posedge clk_i) begin
      if (committing[i] || changed_keys_i[fills_q[i].slot]) waiting_q[i] <= 1'b0;
      if (answered_i && computed_i && room[i]) begin
        waiting_q[i]  <= !changed_keys_i[mapping_i.slot];
        fill_ids_q[i] <= answered_id_i;
        fills_q[i]    <= mapping_i;
      end
      if (!rst_ni || flush_i) waiting_q[i] <= 1'b0;
    end
  end

  index_t victim, used;
  always_comb begin
    victim = '0;
    for (int i = 0; i < Entries; i++) if (ages_q[i] == index_t'(Entries - 1)) victim = index_t'(i);
    for (int i = 0; i < Entries; i++) if (!valid_q[i]) victim = index_t'(i);
  end
  assign used = committed_hit_o ? hit_index_q[commit_id_i] : victim;

  for (genvar i = 0; i < Entries; i++) begin : gen_entry
    always_ff @(posedge clk_i) begin
      if (changed_keys_i[entries_q[i].slot]) valid_q[i] <= 1'b0;
      if (|committing && victim == index_t'(i)) begin
        valid_q[i]   <= !changed_keys_i[fill.slot];
        entries_q[i] <= fill;
      end
      if (|committing || committed_hit_o) begin
        if (used == index_t'(i)) ages_q[i] <= '0;
        else if (ages_q[i] < ages_q[used]) ages_q[i] <= ages_q[i] + 1'b1;
      end
      if (!rst_ni) begin
        valid_q[i] <= 1'b0;
        ages_q[i]  <= index_t'(i);
      end
    end
  end

endmodule
