// SPDX-License-Identifier: MIT
// The RegVault unit of one hart. It takes an operation in every cycle, and answers in that cycle
// from its lookaside buffer, or two cycles later from the cipher. docs/rtl.md has the protocol.
module regvault_engine
  import regvault_pkg::*;
#(
    parameter int unsigned LookasideEntries = 8
) (
    input logic clk_i,
    input logic rst_ni,
    input logic lookaside_enable_i,

    input  logic     request_valid_i,
    output logic     request_ready_o,
    input  request_t request_i,

    output logic      response_valid_o,
    input  logic      response_ready_i,
    output response_t response_o,

    input  logic commit_i,
    input  id_t  commit_id_i,
    output logic committed_hit_o,
    input  logic flush_i,

    input  logic           access_valid_i,
    input  access_t        access_i,
    input  logic    [63:0] write_data_i,
    output logic           access_refused_o,
    output logic    [63:0] read_data_o
);

  // The first stage also selects the key, and the last also checks the range.
  localparam int unsigned Stages = 3;
  localparam int unsigned FirstStep[Stages+1] = '{0, 5, 12, qarma64_pkg::Steps};

  typedef struct packed {
    logic valid;
    logic legal;
    // Its key has been replaced since, so the result must not be remembered.
    logic stale;
    // For encryption, the data is already cut to its range.
    request_t request;
    qarma64_pkg::key_t key;
    logic [63:0] block;
  } job_t;

  job_t arriving, jobs[Stages], jobs_q[1:Stages-1], last;
  logic [63:0] blocks[Stages];
  slots_t changed_keys;
  qarma64_pkg::key_t key;
  logic key_valid;

  regvault_registers registers (
      .clk_i,
      .rst_ni,
      .access_valid_i,
      .access_i,
      .write_data_i,
      .access_refused_o,
      .read_data_o,
      .changed_o(changed_keys),
      .slot_i(request_i.slot),
      .key_o(key),
      .key_valid_o(key_valid)
  );

  always_comb begin
    arriving.valid = request_valid_i;
    arriving.legal = key_valid && request_i.first_byte <= request_i.last_byte;
    arriving.stale = 1'b0;
    arriving.request = request_i;
    if (!request_i.decrypt)
      arriving.request.data &= range_mask(request_i.first_byte, request_i.last_byte);
    arriving.key   = key;
    arriving.block = arriving.request.data;
  end

  // A hit that finds the response taken goes through the cipher like a miss, and stalls nothing.
  logic hit, takes_hit;
  logic [63:0] remembered;
  assign last = jobs_q[Stages-1];
  assign request_ready_o = !last.valid || response_ready_i;
  assign takes_hit = hit && lookaside_enable_i && arriving.valid && arriving.legal &&
      !last.valid && response_ready_i;

  assign jobs[0] = arriving;
  for (genvar i = 0; i < Stages; i++) begin : gen_stage
    qarma64_steps #(
        .First(FirstStep[i]),
        .Last (FirstStep[i+1] - 1)
    ) steps (
        .valid_i(jobs[i].valid),
        .decrypt_i(jobs[i].request.decrypt),
        .key_i(jobs[i].key),
        .tweak_i(jobs[i].request.tweak),
        .block_i(jobs[i].block),
        .block_o(blocks[i])
    );

    if (i > 0) begin : gen_register
      job_t job_d;
      always_comb begin
        job_d = request_ready_o ? jobs[i-1] : jobs_q[i];
        if (request_ready_o) job_d.block = blocks[i-1];
        job_d.stale |= changed_keys[job_d.request.slot];
        if (!rst_ni || flush_i || (i == 1 && takes_hit)) job_d.valid = 1'b0;
      end
      always_ff @(posedge clk_i) jobs_q[i] <= job_d;
      assign jobs[i] = jobs_q[i];
    end
  end

  // The range is checked on a remembered block as on a new one.
  request_t answered;
  logic [63:0] result;
  assign answered = last.valid ? last.request : arriving.request;
  assign result = last.valid ? blocks[Stages-1] : remembered;
  assign response_valid_o = last.valid || takes_hit;
  always_comb begin
    response_o = '{id: answered.id, outcome: Done, data: '0};
    if (last.valid && !last.legal) response_o.outcome = Illegal;
    else if (answered.decrypt && |(result & ~range_mask(answered.first_byte, answered.last_byte)))
      response_o.outcome = IntegrityFailure;
    else if (response_valid_o) response_o.data = result;
  end

  if (LookasideEntries > 0) begin : gen_lookaside
    regvault_lookaside #(
        .Entries(LookasideEntries)
    ) lookaside (
        .clk_i,
        .rst_ni,
        .slot_i(request_i.slot),
        .decrypt_i(request_i.decrypt),
        .tweak_i(request_i.tweak),
        .block_i(arriving.block),
        .hit_o(hit),
        .block_o(remembered),
        .answered_i(response_valid_o && response_ready_i),
        .answered_id_i(answered.id),
        .took_hit_i(takes_hit),
        .computed_i(last.valid && last.legal && !last.stale && lookaside_enable_i),
        .mapping_i({
          last.request.slot,
          last.request.tweak,
          last.request.decrypt ? blocks[Stages-1] : last.request.data,
          last.request.decrypt ? last.request.data : blocks[Stages-1]
        }),
        .commit_i,
        .commit_id_i,
        .committed_hit_o,
        .flush_i,
        .changed_keys_i(changed_keys)
    );
  end else begin : gen_no_lookaside
    assign hit = 1'b0;
    assign remembered = '0;
    assign committed_hit_o = 1'b0;
    logic unused;
    assign unused = ^{commit_i, commit_id_i};
  end

  logic unused;
  assign unused = ^{answered.slot, answered.data, answered.tweak, last.key, last.block, last.stale};

endmodule
