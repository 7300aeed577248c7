// SPDX-License-Identifier: MIT
//
// The functions that <xom/stub.h> declares and xomgen implements.

#ifndef XOM_PLACEHOLDERS_H
#define XOM_PLACEHOLDERS_H

#include "llvm/ADT/StringRef.h"

#include <optional>

namespace xom {

constexpr llvm::StringLiteral WrittenFunction = "xom_written";

/// xom_secretN or xom_constN, with or without _here.
struct Placeholder {
  bool IsSecret;
  bool StaysInPlace;
  unsigned Bits;

  static std::optional<Placeholder> named(llvm::StringRef Name) {
    Placeholder P{};
    P.StaysInPlace = Name.consume_back("_here");
    P.IsSecret = Name.consume_front("xom_secret");
    if ((!P.IsSecret && !Name.consume_front("xom_const")) ||
        Name.getAsInteger(10, P.Bits) ||
        (P.Bits != 32 && P.Bits != 64 && P.Bits != 128))
      return std::nullopt;
    return P;
  }
};

} // namespace xom

#endif
