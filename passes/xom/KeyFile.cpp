// SPDX-License-Identifier: MIT
//
// Reads --key-file: hexadecimal text, or the bytes themselves. No message
// quotes the file.

#include "Stub.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace xom;

constexpr size_t MaxKeyFileSize = 65536;

/// Bounded, since the path may be a pipe or a device.
static Expected<std::string> readSmallFile(StringRef Path) {
  Expected<sys::fs::file_t> File = sys::fs::openNativeFileForRead(Path);
  if (!File)
    return File.takeError();
  scope_exit Close([&] { std::ignore = sys::fs::closeFile(*File); });
  std::string Contents(MaxKeyFileSize + 1, 0);
  for (size_t Size = 0; Size < Contents.size();) {
    Expected<size_t> Count = sys::fs::readNativeFile(
        *File, {Contents.data() + Size, Contents.size() - Size});
    if (!Count)
      return Count.takeError();
    if (!*Count)
      return Contents.substr(0, Size);
    Size += *Count;
  }
  return createStringError("a key file is at most " + Twine(MaxKeyFileSize) +
                           " bytes");
}

/// The contents without their encoding, unless they are binary.
static std::optional<std::string> asText(StringRef Contents) {
  std::string Text;
  ArrayRef<char> Bytes(Contents.data(), Contents.size());
  if (!hasUTF16ByteOrderMark(Bytes) || !convertUTF16ToUTF8String(Bytes, Text)) {
    Contents.consume_front("\xef\xbb\xbf");
    Text = Contents;
  }
  auto *Start = reinterpret_cast<const UTF8 *>(Text.data());
  if (isLegalUTF8String(&Start, Start + Text.size()) &&
      all_of(Text,
             [](char C) { return isPrint(C) || isSpace(C) || !isASCII(C); }))
    return Text;
  return std::nullopt;
}

static Expected<std::string> parseHex(StringRef Text) {
  std::string Key;
  unsigned GroupCount = 0, NumberCount = 0;
  for (auto [Index, Line] : enumerate(to_vector(split(Text, '\n')))) {
    SmallVector<StringRef> Groups;
    SplitString(Line, Groups, " \t\r:,");
    for (StringRef Group : Groups) {
      ++GroupCount;
      NumberCount += Group.consume_front_insensitive("0x") && Group.size() > 2;
      if (Group.size() % 2 || !all_of(Group, isHexDigit))
        return createStringError(
            "line " + Twine(Index + 1) +
            " is not pairs of hexadecimal digits; a key file that is text "
            "must hold nothing else");
      Key += fromHex(Group);
    }
  }
  if (NumberCount && GroupCount > 1)
    return createStringError("a list of 0x numbers wider than a byte has no "
                             "certain byte order: write the bytes in order");
  return Key;
}

static Error readKey(StringRef Path, MutableArrayRef<Stub> Stubs) {
  std::string Key;
  if (Error E = readSmallFile(Path).moveInto(Key))
    return E;
  if (Key.empty())
    return createStringError("is empty");
  // Text is never taken as raw bytes: 32 digits are not a 32-byte key.
  std::optional<std::string> Text = asText(Key);
  if (Text)
    if (Error E = parseHex(*Text).moveInto(Key))
      return E;

  if (all_of(Stubs, [](const Stub &S) { return !S.KeySize; }))
    return createStringError("no stub in the source takes a key");
  for (Stub &S : Stubs) {
    if (!S.KeySize)
      continue;
    if (Key.size() != S.KeySize)
      return createStringError("holds " + Twine(Key.size()) +
                               (Text ? " bytes in hexadecimal" : " raw bytes") +
                               ", but stub '" + S.Name + "' takes " +
                               Twine(S.KeySize));
    S.Key.assign(Key.begin(), Key.end());
  }
  return Error::success();
}

Error xom::readKeyFile(StringRef Path, MutableArrayRef<Stub> Stubs) {
  if (Error E = readKey(Path, Stubs))
    return createFileError(Path, std::move(E));
  return Error::success();
}
