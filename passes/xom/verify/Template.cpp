// SPDX-License-Identifier: MIT

#include "Template.h"

#include <cstring>

using namespace llvm;
using namespace xom::verify;

/// Copies, since an archive's members are not aligned.
template <typename T>
static bool readTable(ArrayRef<uint8_t> Bytes, uint64_t Offset, uint64_t Count,
                      std::vector<T> &Table) {
  if (Offset + Count * sizeof(T) > Bytes.size())
    return false;
  Table.resize(Count);
  if (Count)
    std::memcpy(Table.data(), Bytes.data() + Offset, Count * sizeof(T));
  return true;
}

Expected<Template> Template::read(ArrayRef<uint8_t> Bytes) {
  Template T;
  const xom_template &Header = T.Header;
  if (Bytes.size() < sizeof Header)
    return createStringError("the template is cut short");
  std::memcpy(&T.Header, Bytes.data(), sizeof Header);
  if (Header.magic != XOM_TEMPLATE_MAGIC)
    return createStringError("not a stub template");
  if (Header.version != XOM_TEMPLATE_VERSION)
    return createStringError("the template has version %u, not %u",
                             Header.version, XOM_TEMPLATE_VERSION);
  if (Header.size > Bytes.size())
    return createStringError("the template is cut short");
  if (Header.size < sizeof Header || Header.size % XOM_ALIGNMENT)
    return createStringError("the template has an impossible size");

  Bytes = Bytes.take_front(Header.size);
  if (uint64_t(Header.code_offset) + Header.code_size > Bytes.size() ||
      !readTable(Bytes, Header.sites_offset, Header.site_count, T.Sites) ||
      !readTable(Bytes, Header.points_offset, Header.point_count, T.Points))
    return createStringError("a table lies outside the template");
  T.Code = Bytes.slice(Header.code_offset, Header.code_size);
  return T;
}
