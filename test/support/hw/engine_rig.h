// SPDX-License-Identifier: MIT
// The RTL engine under Verilator, one cycle or one operation at a time.

#ifndef TEST_ENGINE_RIG_H
#define TEST_ENGINE_RIG_H

#include "Vengine_ports.h"

#include "check.h"
#include "vectors.h"
extern "C" {
#include "registers.h"
}

enum Level { User, Kernel, Firmware };

struct Operation {
  regvault_bank Bank;
  regvault_operation What;
  uint64_t Data, Tweak;
};

struct Answer {
  regvault_outcome Outcome;
  uint64_t Data;
  unsigned Cycles;
};

class Rig {
public:
  Vengine_ports Pins;

  Rig() {
    idle();
    Pins.rst_ni = 0;
    tick();
    Pins.rst_ni = Pins.lookaside_enable_i = 1;
  }

  void idle() {
    Pins.request_valid_i = Pins.commit_i = Pins.flush_i = 0;
    Pins.access_valid_i = 0;
    Pins.response_ready_i = 1;
  }
  void settle() {
    Pins.clk_i = 0;
    Pins.eval();
  }
  void tick() {
    settle();
    Pins.clk_i = 1;
    Pins.eval();
    idle();
  }

  void offer(const Operation &Op, unsigned Id) {
    Pins.request_valid_i = 1;
    Pins.id_i = Id;
    Pins.user_i = Op.Bank == REGVAULT_BANK_USER;
    Pins.key_i = Op.What.key;
    Pins.decrypt_i = Op.What.decrypt;
    Pins.first_byte_i = Op.What.start;
    Pins.last_byte_i = Op.What.end;
    Pins.data_i = Op.Data;
    Pins.tweak_i = Op.Tweak;
  }
  void access(unsigned Number, Level From, bool Reads, bool Writes,
              uint64_t Value) {
    Pins.access_valid_i = 1;
    Pins.csr_i = Number;
    Pins.level_i = From;
    Pins.reads_i = Reads;
    Pins.writes_i = Writes;
    Pins.write_data_i = Value;
  }

  /// Gives the published key to the key whose low half has this CSR number.
  void loadKey(unsigned Number) {
    for (uint64_t Half : {VECTOR_KEY_LOW, VECTOR_KEY_HIGH}) {
      access(Number++, Firmware, false, true, Half);
      tick();
    }
  }

  /// Leaves the operation, as number 0, neither committed nor flushed.
  Answer start(const Operation &Op) {
    offer(Op, 0);
    unsigned Cycles = 1;
    for (settle(); !Pins.response_valid_o; settle(), Cycles++)
      tick();
    Answer Result{regvault_outcome(Pins.outcome_o), Pins.data_o, Cycles};
    tick();
    return Result;
  }
  void commit() {
    Pins.commit_i = 1;
    Pins.commit_id_i = 0;
    tick();
  }
  Answer run(const Operation &Op, bool Commits = true) {
    Answer Result = start(Op);
    Pins.flush_i = !Commits || Result.Outcome != REGVAULT_DONE;
    Pins.flush_i ? tick() : commit();
    return Result;
  }
};

#endif
