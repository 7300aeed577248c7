// SPDX-License-Identifier: MIT
// The simulator behind `regvault run --rtl`, which documents the options:
//
//   regvault-soc ENTRY LATENCY MAX_CYCLES WAVES < RAM_IMAGE

#include "bus.h"

#include "Vregvault_soc.h"
#include "verilated.h"
#if VM_TRACE
#include "verilated_fst_c.h"
#endif

#include <cinttypes>
#include <cstdio>
#include <random>
#include <stdexcept>
#include <string>

constexpr unsigned ResetCycles = 4;

namespace {

class Simulation {
public:
  Simulation(uint64_t Entry, unsigned Latency, const char *WavesPath);
  ~Simulation();
  int run(uint64_t MaxCycles);

private:
  void tick();
  void settle();

  VerilatedContext Context;
  Vregvault_soc Core{&Context};
  Devices Machine;
  Bus Memory;
  std::mt19937 Entropy{std::random_device()()};
  uint64_t Instructions = 0, Operations = 0, Hits = 0;
#if VM_TRACE
  VerilatedFstC Waves;
#endif
};

} // namespace

Simulation::Simulation(uint64_t Entry, unsigned Latency,
                       [[maybe_unused]] const char *WavesPath)
    : Memory(Core, Machine, Latency) {
  std::fread(Machine.Ram.data(), 1, Machine.Ram.size(), stdin);
#if VM_TRACE
  Context.traceEverOn(true);
  Core.trace(&Waves, 99);
  Waves.open(WavesPath);
#endif
  Core.boot_address_i = Entry;
  Core.rst_ni = 0;
  for (unsigned Edge = 0; Edge < 2 * ResetCycles; Edge++) {
    Core.clk_i = Edge % 2;
    settle();
  }
  Core.rst_ni = 1;
}

Simulation::~Simulation() {
  std::fflush(stdout);
  std::fprintf(stderr,
               "regvault: %" PRIu64 " cycles, %" PRIu64
               " instructions, %" PRIu64 " cipher operations, %" PRIu64
               " buffer hits\n",
               Machine.Cycles, Instructions, Operations, Hits);
}

void Simulation::settle() {
  Core.eval();
#if VM_TRACE
  Waves.dump(Context.time());
#endif
  Context.timeInc(1);
}

void Simulation::tick() {
  Core.clk_i = 0;
  settle();
  Memory.sample();
  Instructions += __builtin_popcount(Core.retired_o);
  Operations += Core.operation_o;
  Hits += Core.hit_o;
  Core.clk_i = 1;
  settle();
  Machine.Cycles++;
  Memory.drive();
  Core.entropy_i = Entropy();
}

int Simulation::run(uint64_t MaxCycles) {
  while (!Machine.ExitStatus) {
    if (Machine.Cycles == MaxCycles)
      throw std::runtime_error("the program has not ended after " +
                               std::to_string(MaxCycles) +
                               " cycles; --max-cycles allows more");
    tick();
  }
  return *Machine.ExitStatus;
}

int main(int Argc, char **Argv) try {
  if (Argc != 5)
    throw std::runtime_error("use `regvault run --rtl`");
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  return Simulation(std::stoull(Argv[1]), std::stoul(Argv[2]), Argv[4])
      .run(std::stoull(Argv[3]));
} catch (const std::exception &Error) {
  std::fprintf(stderr, "regvault: error: %s\n", Error.what());
  return 1;
}
