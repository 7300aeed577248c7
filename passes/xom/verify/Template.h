// SPDX-License-Identifier: MIT
//
// Reads stub templates out of a section, trusting none of their sizes.

#ifndef XOM_VERIFY_TEMPLATE_H
#define XOM_VERIFY_TEMPLATE_H

#include "xom/template.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <vector>

namespace xom::verify {

struct Template {
  xom_template Header;
  llvm::ArrayRef<uint8_t> Code;
  std::vector<xom_site> Sites;
  std::vector<xom_point> Points;

  /// The template that `Bytes` starts with.
  static llvm::Expected<Template> read(llvm::ArrayRef<uint8_t> Bytes);
};

} // namespace xom::verify

#endif
