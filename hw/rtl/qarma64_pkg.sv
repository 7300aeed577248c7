// SPDX-License-Identifier: MIT
// QARMA-64 with seven rounds and the S-box sigma2, as a sequence of steps that a pipeline can cut
// anywhere: eight forward rounds, the reflector, and eight backward rounds.
package qarma64_pkg;

  localparam int unsigned Rounds = 7;
  localparam int unsigned Reflector = Rounds + 1;
  localparam int unsigned Steps = 2 * Reflector + 1;

  // The specification counts cells from the most significant; see `at`.
  typedef logic [15:0][3:0] block_t;

  typedef struct packed {
    block_t w0;
    block_t k0;
  } key_t;

  // In these tables, too, the first entry is the leftmost digit.
  localparam block_t Sigma = 64'hb68f_c09e_3745_d21a;
  localparam block_t Tau = 64'h0b6d_a1c7_5e38_f492;
  localparam block_t TweakOrder = 64'h65ef_0123_7cd4_89ab;
  localparam block_t TweakLfsrCells = 64'h1101_1000_1001_0100;
  localparam block_t Alpha = 64'hc0ac_29b7_c97c_50dd;
  localparam logic [Rounds-1:0][63:0] RoundConstants = {
    64'h3f84_d5b5_b547_0917,
    64'hbe54_66cf_34e9_0c6c,
    64'h4528_21e6_38d0_1377,
    64'h082e_fa98_ec4e_6c89,
    64'ha409_3822_299f_31d0,
    64'h1319_8a2e_0370_7344,
    64'h0000_0000_0000_0000
  };

  function automatic logic [3:0] at(block_t block, logic [3:0] number);
    return block[~number];
  endfunction

  function automatic block_t inverse(block_t permutation);
    block_t result = '0;
    for (int i = 0; i < 16; i++) result[~permutation[i]] = ~4'(i);
    return result;
  endfunction

  localparam block_t InverseSigma = inverse(Sigma);
  localparam block_t InverseTau = inverse(Tau);

  function automatic block_t substitute(block_t block, block_t sbox);
    block_t result;
    for (int i = 0; i < 16; i++) result[i] = at(sbox, block[i]);
    return result;
  endfunction

  function automatic block_t shuffle(block_t block, block_t order);
    block_t result;
    for (int i = 0; i < 16; i++) result[i] = at(block, order[i]);
    return result;
  endfunction

  // The matrix circ(0, rho, rho^2, rho), where rho rotates a cell left. It is its own inverse.
  function automatic block_t mix_columns(block_t block);
    block_t result;
    for (int i = 0; i < 16; i++) begin
      logic [3:0] near = block[(i+4)%16] ^ block[(i+12)%16];
      logic [3:0] far = block[(i+8)%16];
      result[i] = {near[2:0], near[3]} ^ {far[1:0], far[3:2]};
    end
    return result;
  endfunction

  function automatic block_t next_tweak(block_t tweak);
    block_t result = shuffle(tweak, TweakOrder);
    for (int i = 0; i < 16; i++)
      if (TweakLfsrCells[i][0]) result[i] = {result[i][0] ^ result[i][1], result[i][3:1]};
    return result;
  endfunction

  function automatic block_t orthomorphism(logic [63:0] w0);
    return {w0[0], w0[63:2], w0[1] ^ w0[63]};
  endfunction

endpackage
