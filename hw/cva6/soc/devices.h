// SPDX-License-Identifier: MIT
// RAM, a CLINT, a 16550's output and a way to stop, each where QEMU's virt
// machine has it, so that one program runs on both.

#ifndef SOC_DEVICES_H
#define SOC_DEVICES_H

#include <cstdint>
#include <optional>
#include <vector>

class Devices {
public:
  static constexpr uint64_t RamStart = 0x80000000, RamSize = 128 << 20;

  std::vector<uint8_t> Ram = std::vector<uint8_t>(RamSize);
  uint64_t Cycles = 0;
  std::optional<int> ExitStatus;

  /// Each is of the aligned word around Address. A stray write ends the run.
  uint64_t read(uint64_t Address);
  void write(uint64_t Address, uint64_t Data, uint64_t Mask);

  bool timerInterrupt() const { return time() >= Deadline; }
  bool softwareInterrupt() const { return Pending & 1; }

private:
  /// 10 MHz, for a core that is taken to run at 100.
  uint64_t time() const { return Cycles / 10; }

  uint64_t Deadline = UINT64_MAX, Pending = 0;
  bool SetsDivisor = false;
};

#endif
