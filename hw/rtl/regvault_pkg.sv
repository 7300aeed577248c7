// SPDX-License-Identifier: MIT
// The types of the engine's interface, which docs/rtl.md describes.
package regvault_pkg;

  localparam int unsigned IdWidth = 3;
  // Names an operation from its request until it commits or is flushed.
  typedef logic [IdWidth-1:0] id_t;

  typedef enum logic [1:0] {
    LevelUser,
    LevelKernel,
    LevelFirmware
  } level_e;

  // A key's bank and number, which together are its bit in the status register.
  typedef struct packed {
    logic user;
    logic [2:0] number;
  } slot_t;
  localparam int unsigned Slots = 2 ** $bits(slot_t);
  typedef logic [Slots-1:0] slots_t;

  typedef struct packed {
    id_t id;
    slot_t slot;
    logic decrypt;
    logic [2:0] first_byte;
    logic [2:0] last_byte;
    logic [63:0] data;
    logic [63:0] tweak;
  } request_t;

  typedef enum logic [1:0] {
    Done,
    Illegal,
    IntegrityFailure
  } outcome_e;

  // The data is zero unless the outcome is Done.
  typedef struct packed {
    id_t id;
    outcome_e outcome;
    logic [63:0] data;
  } response_t;

  typedef struct packed {
    regvault_isa_pkg::register_t target;
    level_e level;
    // Anything but a whole write that discards the old value counts as a read.
    logic reads;
    logic writes;
  } access_t;

  // One whole block under one key: what the lookaside buffer remembers.
  typedef struct packed {
    slot_t slot;
    logic [63:0] tweak;
    logic [63:0] plaintext;
    logic [63:0] ciphertext;
  } mapping_t;

  function automatic logic [63:0] range_mask(logic [2:0] first_byte, logic [2:0] last_byte);
    logic [7:0][7:0] mask;
    for (int i = 0; i < 8; i++) mask[i] = {8{i >= int'(first_byte) && i <= int'(last_byte)}};
    return mask;
  endfunction

endpackage
