// SPDX-License-Identifier: MIT
// Steps First to Last of QARMA-64, as combinational logic, in either direction.
module qarma64_steps
  import qarma64_pkg::*;
#(
    parameter int unsigned First = 0,
    parameter int unsigned Last  = Steps - 1
) (
    input  logic   valid_i,
    input  logic   decrypt_i,
    input  key_t   key_i,
    input  block_t tweak_i,
    input  block_t block_i,
    output block_t block_o
);

  // Decryption is the same circuit under a rearranged key.
  block_t white_in, white_out, core, central;
  assign white_in = decrypt_i ? orthomorphism(key_i.w0) : key_i.w0;
  assign white_out = decrypt_i ? key_i.w0 : orthomorphism(key_i.w0);
  assign core = decrypt_i ? key_i.k0 ^ Alpha : key_i.k0;
  assign central = decrypt_i ? mix_columns(key_i.k0) : key_i.k0;

  function automatic block_t forward(block_t block, block_t tweak, int unsigned round);
    block ^= tweak ^ (round == Rounds ? white_out : core ^ RoundConstants[round%Rounds]);
    block = round == 0 ? block ^ white_in : mix_columns(shuffle(block, Tau));
    return substitute(block, Sigma);
  endfunction

  function automatic block_t backward(block_t block, block_t tweak, int unsigned round);
    block = substitute(block, InverseSigma);
    block = round == 0 ? block ^ white_out : shuffle(mix_columns(block), InverseTau);
    return block ^ tweak ^ (round == Rounds ? white_in : core ^ RoundConstants[round%Rounds] ^ Alpha);
  endfunction

  function automatic block_t steps(block_t block, block_t tweak);
    // The schedule is little more than wiring, so each stage derives it from the tweak itself.
    logic [Rounds:0][63:0] tweaks;
    tweaks[0] = tweak;
    for (int round = 1; round <= Rounds; round++) tweaks[round] = next_tweak(tweaks[round-1]);
    for (int unsigned step = First; step <= Last; step++) begin
      int unsigned round = step < Reflector ? step : (Steps - 1 - step) % Reflector;
      if (step < Reflector) block = forward(block, tweaks[round], round);
      else if (step > Reflector) block = backward(block, tweaks[round], round);
      else block = shuffle(mix_columns(shuffle(block, Tau)) ^ central, InverseTau);
    end
    return block;
  endfunction

  // Synthesis ignores the condition. It spares a simulator the work of an idle stage.
  always_comb begin
    block_o = 'x;
    if (valid_i) block_o = steps(block_i, tweak_i);
  end

endmodule
