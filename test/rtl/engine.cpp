// SPDX-License-Identifier: MIT
// The RTL engine: fixed cases, then seeded traffic against the C model.
//
// RUN: %{python} -m engine_bench %s 8 %t.8 && %t.8/bench 1000000
// RUN: %{python} -m engine_bench %s 0 %t.0 && %t.0/bench 20000

#include "engine_rig.h"

#include <algorithm>
#include <array>
#include <deque>
#include <iterator>

#ifndef ENTRIES
#define ENTRIES 8
#endif

constexpr unsigned Miss = 3, Hit = ENTRIES ? 1 : Miss;
constexpr unsigned KernelA = REGVAULT_RISCV_CSR_SCRAKEYL;

static Operation encryption(uint64_t Data,
                            regvault_bank Bank = REGVAULT_BANK_KERNEL) {
  return {Bank, {REGVAULT_KEY_A, 0, 7, false}, Data, VECTOR_TWEAK};
}

static void publishedVector() {
  Rig Engine;
  Operation Op = encryption(VECTOR_PLAINTEXT);
  CHECK_EQUAL(Engine.run(Op).Outcome, REGVAULT_ILLEGAL);
  Engine.loadKey(KernelA);
  Operation Back = encryption(VECTOR_CIPHERTEXT);
  Back.What.decrypt = true;
  CHECK_EQUAL(Engine.run(Back, /*Commits=*/false).Data, VECTOR_PLAINTEXT);
  CHECK_EQUAL(Engine.run(Op).Data, VECTOR_CIPHERTEXT);
  CHECK_EQUAL(Engine.run(Back).Cycles, Hit);

  Back.What.end = 3;
  Answer Refusal = Engine.run(Back);
  CHECK_EQUAL(Refusal.Cycles, Hit);
  CHECK_EQUAL(Refusal.Outcome, REGVAULT_INTEGRITY_FAILURE);
  CHECK_EQUAL(Refusal.Data, 0);
}

// Even with the same key in both banks, the time must not tell.
static void banksShareNoEntry() {
  Rig Engine;
  Engine.loadKey(KernelA);
  Engine.loadKey(REGVAULT_RISCV_CSR_SCRUAKEYL);
  Engine.run(encryption(1));
  CHECK_EQUAL(Engine.run(encryption(1, REGVAULT_BANK_USER)).Cycles, Miss);
  CHECK_EQUAL(Engine.run(encryption(1)).Cycles, Hit);
}

static void onlyCommitsLeaveATrace() {
  Rig Engine;
  Engine.loadKey(KernelA);
  for (unsigned Data = 0; Data < ENTRIES; Data++)
    Engine.run(encryption(Data));
  // Neither evicts 0, the oldest, nor makes it younger.
  Engine.run(encryption(100), /*Commits=*/false);
  CHECK_EQUAL(Engine.run(encryption(0), /*Commits=*/false).Cycles, Hit);
  CHECK_EQUAL(Engine.run(encryption(100)).Cycles, Miss);
  CHECK_EQUAL(Engine.run(encryption(0), /*Commits=*/false).Cycles, Miss);

  // A hit that commits saves 1, so 2 goes instead.
  CHECK_EQUAL(Engine.run(encryption(1)).Cycles, Hit);
  Engine.run(encryption(101));
  CHECK_EQUAL(Engine.run(encryption(1)).Cycles, Hit);
  CHECK_EQUAL(Engine.run(encryption(2)).Cycles, Miss);

  Engine.Pins.lookaside_enable_i = 0;
  CHECK_EQUAL(Engine.run(encryption(1)).Cycles, Miss);
}

static void keyWriteDropsAWaitingResult() {
  Rig Engine;
  Engine.loadKey(KernelA);
  Engine.start(encryption(1));
  Engine.loadKey(KernelA);
  Engine.commit();
  CHECK_EQUAL(Engine.run(encryption(1)).Cycles, Miss);
}

namespace {

/// A core that commits in order, and does all else at random.
class Traffic {
public:
  void run(unsigned long Operations);

private:
  struct Flight {
    unsigned Id;
    regvault_outcome Outcome;
    uint64_t Data;
    bool Answered;
  };

  static bool oneIn(unsigned Count) { return next_random() % Count == 0; }
  Operation invent();
  void cycle();
  void accessRegister();

  Rig Engine;
  regvault_engine Model{};
  std::deque<Flight> Flights;
  std::array<Operation, ENTRIES + 8> Recent{};
  unsigned NextId = 0;
  unsigned long Answers = 0, Hits = 0, Outcomes[3] = {};
};

} // namespace

// Most repeat or undo a recent one, perhaps with one thing changed.
Operation Traffic::invent() {
  Operation &Op = Recent[next_random() % Recent.size()];
  if (oneIn(8))
    Op = {Op.Bank, {Op.What.key, 0, 7, false}, next_random(), next_random()};
  if (oneIn(16))
    Op.Bank = regvault_bank(next_random() % 2);
  if (oneIn(16))
    Op.What.key = next_random() % 8;
  if (oneIn(16))
    Op.What.start = next_random() % 8, Op.What.end = next_random() % 8;
  if (oneIn(32))
    (oneIn(2) ? Op.Data : Op.Tweak) ^= 1ULL << next_random() % 64;
  Operation Now = Op;
  if (oneIn(2) && regvault_execute(&Model, Op.Bank, Op.What, Op.Tweak,
                                   &Op.Data) == REGVAULT_DONE)
    Op.What.decrypt = !Op.What.decrypt;
  return Now;
}

void Traffic::accessRegister() {
  size_t Count = 0;
  while (regvault_riscv_registers[Count].name)
    Count++;
  const regvault_register *R = &regvault_riscv_registers[next_random() % Count];
  Level From = Level(next_random() % 3);
  bool Reads = oneIn(4), Writes = !Reads || oneIn(2);
  uint64_t Value = next_random();
  if (R->kind == REGVAULT_REGISTER_STATUS)
    Value |= Value >> 16 | Value >> 32;
  Engine.access(R->number, From, Reads, Writes, Value);
  Engine.settle();

  bool Readable = regvault_register_readable(R, From == Firmware);
  bool Refused = From == User || (From == Kernel && R->firmware_only) ||
                 (Reads && !Readable);
  CHECK_EQUAL(Engine.Pins.access_refused_o, Refused);
  CHECK_EQUAL(Engine.Pins.read_data_o,
              Refused || !Readable ? 0 : regvault_read_register(&Model, R));
  if (Writes && !Refused)
    regvault_write_register(&Model, R, Value, From == Firmware);
}

void Traffic::cycle() {
  Vengine_ports &Pins = Engine.Pins;
  Pins.response_ready_i = !oneIn(5);
  Pins.flush_i = oneIn(100);
  Pins.lookaside_enable_i = !oneIn(50);
  if (!Flights.empty() && Flights.front().Answered && !oneIn(4)) {
    Pins.commit_id_i = Flights.front().Id;
    Pins.commit_i = Flights.front().Outcome == REGVAULT_DONE;
    Pins.flush_i |= !Pins.commit_i;
    Flights.pop_front();
  }
  Operation Op = invent();
  if (Flights.size() < 7 && !oneIn(8))
    Engine.offer(Op, NextId);
  Engine.settle();

  // An operation has the keys from before this cycle's write.
  if (Pins.request_valid_i && Pins.request_ready_o) {
    regvault_outcome Outcome =
        regvault_execute(&Model, Op.Bank, Op.What, Op.Tweak, &Op.Data);
    Flights.push_back(
        {NextId, Outcome, Outcome == REGVAULT_DONE ? Op.Data : 0, false});
    NextId = (NextId + 1) % 8;
  }
  if (Pins.response_valid_o && Pins.response_ready_i) {
    auto Asked = std::find_if(Flights.begin(), Flights.end(), [&](Flight F) {
      return F.Id == Pins.id_o && !F.Answered;
    });
    CHECK_EQUAL(Asked != Flights.end(), true);
    CHECK_EQUAL(Pins.outcome_o, Asked->Outcome);
    CHECK_EQUAL(Pins.data_o, Asked->Data);
    Asked->Answered = true;
    Outcomes[Asked->Outcome]++;
    Answers++;
  }
  Hits += Pins.committed_hit_o;
  if (oneIn(8))
    accessRegister();
  if (Pins.flush_i)
    Flights.clear();
  Engine.tick();
}

void Traffic::run(unsigned long Operations) {
  for (unsigned long Cycles = 0; Answers < Operations; Cycles++) {
    CHECK_EQUAL(Cycles < 10 * Operations, true);
    cycle();
  }
  printf("%lu done, %lu illegal, %lu failed checks, %lu hits\n", Outcomes[0],
         Outcomes[1], Outcomes[2], Hits);
  CHECK_EQUAL(*std::min_element(Outcomes, Outcomes + 3) > Operations / 50,
              true);
  CHECK_EQUAL(Hits > Operations / 100, ENTRIES != 0);
}

int main(int, char **Argv) {
  publishedVector();
  banksShareNoEntry();
  onlyCommitsLeaveATrace();
  keyWriteDropsAWaitingResult();
  Traffic().run(strtoul(Argv[1], nullptr, 10));
}
