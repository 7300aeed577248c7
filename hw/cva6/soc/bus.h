// SPDX-License-Identifier: MIT
// The far side of the core's AXI port: in order, pipelined, of fixed latency.

#ifndef SOC_BUS_H
#define SOC_BUS_H

#include "devices.h"

#include <deque>

class Vregvault_soc;

class Bus {
public:
  Bus(Vregvault_soc &Core, Devices &Machine, unsigned Latency)
      : Core(Core), Machine(Machine), Latency(Latency) {}

  /// Just before and just after a rising edge of the clock.
  void sample();
  void drive();

private:
  struct Response {
    uint64_t Due, Data;
    uint8_t Id;
    bool Last, Exclusive;
  };
  struct WriteAddress {
    uint64_t Address;
    uint8_t Id, Atomic;
    bool Exclusive;
  };
  struct WriteData {
    uint64_t Data;
    uint8_t Strobes;
  };

  void write(const WriteAddress &Where, const WriteData &What);

  Vregvault_soc &Core;
  Devices &Machine;
  unsigned Latency;
  std::deque<Response> Reads, Writes;
  std::deque<WriteAddress> Addresses;
  std::deque<WriteData> Words;
  std::optional<uint64_t> Reserved;
};

#endif
