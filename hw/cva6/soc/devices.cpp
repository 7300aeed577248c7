// SPDX-License-Identifier: MIT

#include "devices.h"

#include <cstdio>
#include <cstring>
#include <sstream>
#include <stdexcept>

enum : uint64_t {
  Finisher = 0x100000,
  ClintPending = 0x2000000,
  ClintDeadline = 0x2004000,
  ClintTime = 0x200bff8,
  Uart = 0x10000000,
};
enum : uint64_t { FinisherPass = 0x5555, FinisherFail = 0x3333 };
// Bytes 3 and 5 of the UART's word: line control, and line status.
enum : uint64_t { DivisorLatch = 0x80ULL << 24, CanSend = 0x60ULL << 40 };

static uint64_t merge(uint64_t Old, uint64_t Data, uint64_t Mask) {
  return (Old & ~Mask) | (Data & Mask);
}

uint64_t Devices::read(uint64_t Address) {
  uint64_t Word = Address & -8;
  if (Word - RamStart < RamSize) {
    uint64_t Data;
    std::memcpy(&Data, &Ram[Word - RamStart], sizeof Data);
    return Data;
  }
  switch (Word) {
  case ClintPending:
    return Pending;
  case ClintDeadline:
    return Deadline;
  case ClintTime:
    return time();
  case Uart:
    return CanSend;
  default:
    // The core also reads on a path that it has only predicted.
    return 0;
  }
}

void Devices::write(uint64_t Address, uint64_t Data, uint64_t Mask) {
  uint64_t Word = Address & -8;
  if (Word - RamStart < RamSize) {
    Data = merge(read(Word), Data, Mask);
    std::memcpy(&Ram[Word - RamStart], &Data, sizeof Data);
  } else if (Word == ClintPending) {
    Pending = merge(Pending, Data, Mask & 1);
  } else if (Word == ClintDeadline) {
    Deadline = merge(Deadline, Data, Mask);
  } else if (Word == Uart) {
    if (Mask & DivisorLatch)
      SetsDivisor = Data & DivisorLatch;
    if ((Mask & 1) && !SetsDivisor)
      std::putchar(uint8_t(Data));
  } else if (Word == Finisher && uint16_t(Data) == FinisherPass) {
    ExitStatus = 0;
  } else if (Word == Finisher && uint16_t(Data) == FinisherFail) {
    ExitStatus = uint16_t((Data & Mask) >> 16);
  } else {
    std::ostringstream Message;
    Message << "the program wrote to 0x" << std::hex << Address
            << ", where the machine has nothing";
    throw std::runtime_error(Message.str());
  }
}
