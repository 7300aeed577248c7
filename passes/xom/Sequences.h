// SPDX-License-Identifier: MIT
//
// The instruction sequences that xomgen writes itself, as inline assembly.
// A comment at the start of each marks it for the machine passes.

#ifndef XOM_SEQUENCES_H
#define XOM_SEQUENCES_H

#include "Machine.h"

namespace xom {

/// What a piece of inline assembly means to xomgen.
struct Mark {
  enum { None, Site, Declassify, Classify, Pin } Kind = None;
  /// For a site.
  unsigned Form = 0; ///< an xom_site_form
  unsigned KeyOffset = 0;
  /// For classify and declassify, the bytes of a vector of fixed size.
  unsigned Size = 0;

  static Mark of(llvm::StringRef Assembly);
  bool isPoint() const { return Kind == Declassify || Kind == Classify; }
  std::string pointText() const;
};

/// Sets $0 to a secret of 32 or 64 bits. RISC-V has only the first.
std::string secretSequence(const Machine &Target, unsigned Bits,
                           unsigned KeyOffset);

/// How many bytes before the end of its sequence a site starts.
unsigned siteLength(xom_site_form Form);

/// On x86-64, sets half of the 128-bit vector $0 to the integer $1. The low
/// half comes first, and zeroes the rest.
std::string insertSequence(const Machine &Target, bool High);

/// Sets the integer $0 to a public constant.
std::string integerSequence(const Machine &Target, uint64_t Value);

/// Sets the vector $0 to a public constant, with the integer $1 for scratch
/// and, if the text names it, the vector $2. Not for RISC-V.
std::string constantSequence(const Machine &Target,
                             llvm::ArrayRef<uint64_t> Words);

/// Zeroes the registers with these numbers, and the flags.
std::string wipeSequence(const Machine &Target,
                         llvm::ArrayRef<unsigned> General,
                         llvm::ArrayRef<unsigned> Vectors,
                         llvm::ArrayRef<unsigned> Masks);

} // namespace xom

#endif
