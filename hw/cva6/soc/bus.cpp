// SPDX-License-Identifier: MIT

#include "bus.h"

#include "Vregvault_soc.h"

#include <algorithm>

// AXI5's AWATOP: a swap, or an operation in the low bits.
enum Atomic { Add, Clear, Xor, Set, Max, Min, UnsignedMax, UnsignedMin };
constexpr uint8_t Swap = 0x30;

/// The operands are at the top of their words, so that both widths compare
/// and carry alike.
static uint64_t combine(uint8_t Operation, uint64_t Old, uint64_t New) {
  if (Operation == Swap)
    return New;
  switch (Operation & 7) {
  case Add:
    return Old + New;
  case Clear:
    return Old & ~New;
  case Xor:
    return Old ^ New;
  case Set:
    return Old | New;
  case Max:
    return std::max<int64_t>(Old, New);
  case Min:
    return std::min<int64_t>(Old, New);
  case UnsignedMax:
    return std::max(Old, New);
  default:
    return std::min(Old, New);
  }
}

void Bus::write(const WriteAddress &Where, const WriteData &What) {
  uint64_t Due = Machine.Cycles + Latency, Data = What.Data, Mask = 0;
  for (int Byte = 0; Byte < 8; Byte++)
    Mask |= uint64_t(What.Strobes >> Byte & 1) * 0xff << 8 * Byte;

  if (Where.Atomic) {
    uint64_t Old = Machine.read(Where.Address);
    int Shift = __builtin_clzll(Mask);
    Data =
        combine(Where.Atomic, (Old & Mask) << Shift, (Data & Mask) << Shift) >>
        Shift;
    Reads.push_back({Due, Old, Where.Id, true, false});
  }
  bool Holds = Where.Exclusive && Reserved == Where.Address;
  if (Holds || !Where.Exclusive)
    Machine.write(Where.Address, Data, Mask);
  if (Where.Exclusive)
    Reserved.reset();
  Writes.push_back({Due, 0, Where.Id, true, Holds});
}

void Bus::sample() {
  if (Core.r_valid_i && Core.r_ready_o)
    Reads.pop_front();
  if (Core.b_valid_i && Core.b_ready_o)
    Writes.pop_front();

  if (Core.aw_valid_o)
    Addresses.push_back({Core.aw_address_o, Core.aw_id_o, Core.aw_atomic_o,
                         bool(Core.aw_exclusive_o)});
  if (Core.w_valid_o)
    Words.push_back({Core.w_data_o, Core.w_strobes_o});
  // The write-through cache writes one word at a time.
  if (!Addresses.empty() && !Words.empty()) {
    write(Addresses.front(), Words.front());
    Addresses.pop_front();
    Words.pop_front();
  }

  if (!Core.ar_valid_o)
    return;
  if (Core.ar_exclusive_o)
    Reserved = Core.ar_address_o;
  for (unsigned Beat = 0; Beat <= Core.ar_length_o; Beat++)
    Reads.push_back({Machine.Cycles + Latency,
                     Machine.read(Core.ar_address_o + 8 * Beat), Core.ar_id_o,
                     Beat == Core.ar_length_o, bool(Core.ar_exclusive_o)});
}

void Bus::drive() {
  Core.r_valid_i = !Reads.empty() && Reads.front().Due <= Machine.Cycles;
  if (Core.r_valid_i) {
    Core.r_id_i = Reads.front().Id;
    Core.r_data_i = Reads.front().Data;
    Core.r_last_i = Reads.front().Last;
    Core.r_exclusive_i = Reads.front().Exclusive;
  }
  Core.b_valid_i = !Writes.empty() && Writes.front().Due <= Machine.Cycles;
  if (Core.b_valid_i) {
    Core.b_id_i = Writes.front().Id;
    Core.b_exclusive_i = Writes.front().Exclusive;
  }
  Core.timer_interrupt_i = Machine.timerInterrupt();
  Core.software_interrupt_i = Machine.softwareInterrupt();
}
