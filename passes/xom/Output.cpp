// SPDX-License-Identifier: MIT
//
// The object and the header that xomgen writes.

#include "Stub.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace xom;

static_assert(endianness::native == endianness::little,
              "templates are written as this machine lays them out");

template <typename T>
static uint32_t appendTable(std::vector<uint8_t> &Bytes,
                            const std::vector<T> &Table) {
  size_t Offset = Bytes.size();
  auto *Start = reinterpret_cast<const uint8_t *>(Table.data());
  Bytes.insert(Bytes.end(), Start, Start + Table.size() * sizeof(T));
  return Offset;
}

std::vector<uint8_t> xom::layOutTemplate(const Stub &S, const Machine &Target) {
  xom_template Header = {};
  Header.magic = XOM_TEMPLATE_MAGIC;
  Header.version = XOM_TEMPLATE_VERSION;
  Header.arch = Target.Arch;
  Header.flags = (Target.restarts() ? XOM_TEMPLATE_RESTARTABLE : 0) |
                 (S.KeySize ? 0 : XOM_TEMPLATE_KEYLESS) |
                 (S.Key.empty() ? 0 : XOM_TEMPLATE_KEYED);
  Header.features = Target.FeatureMask;
  Header.code_size = S.Code.size();
  Header.site_count = S.Sites.size();
  Header.point_count = S.Points.size();
  Header.key_size = S.KeySize;
  Header.result_size = S.ResultSize;

  std::vector<uint8_t> Bytes(sizeof(Header));
  auto Pad = [&] { Bytes.resize(alignTo(Bytes.size(), XOM_ALIGNMENT)); };
  Header.sites_offset = appendTable(Bytes, S.Sites);
  Header.points_offset = appendTable(Bytes, S.Points);
  Pad();
  Header.code_offset = appendTable(Bytes, S.Code);
  Pad();
  Header.size = Bytes.size();
  memcpy(Bytes.data(), &Header, sizeof(Header));
  return Bytes;
}

static std::string defineTemplate(const Stub &S, const Machine &Target) {
  StringRef Section = !S.KeySize      ? ".keyless,\"ax\""
                      : S.Key.empty() ? ",\"a\""
                                      : ".keyed,\"aw\"";
  std::vector<uint8_t> Bytes = layOutTemplate(S, Target);
  auto *Header = reinterpret_cast<xom_template *>(Bytes.data());
  if (!S.Key.empty())
    xom_template_patch(Header, &Bytes[Header->code_offset], S.Key.data());
  std::string Text =
      formatv(".section " XOM_TEMPLATE_SECTION "{0},%progbits\n"
              ".balign {1}\n.globl {2}\n.hidden {2}\n.type {2},%object\n"
              ".size {2},{3}\n{2}:\n",
              Section, XOM_ALIGNMENT, S.Name + "_template", Bytes.size());
  for (uint8_t Byte : Bytes)
    Text += ".byte " + utostr(Byte) + "\n";
  return Text;
}

std::string xom::writeObject(ArrayRef<Stub> Stubs, const Machine &Target) {
  std::unique_ptr<TargetMachine> TM = Target.createTargetMachine();
  LLVMContext Context;
  Module M("stubs", Context);
  M.setTargetTriple(Target.Triple);
  M.setDataLayout(TM->createDataLayout());
  for (const Stub &S : Stubs)
    M.appendModuleInlineAsm(defineTemplate(S, Target));

  SmallString<0> Object;
  raw_svector_ostream Stream(Object);
  legacy::PassManager Passes;
  TM->addPassesToEmitFile(Passes, Stream, nullptr, CodeGenFileType::ObjectFile);
  Passes.run(M);
  return std::string(Object);
}

static std::string declareStub(const Stub &S) {
  std::string Parameters, Arguments;
  for (unsigned I = 0; I < MaxParameters; ++I) {
    if (I >= S.ParameterTypes.size()) {
      Arguments += ", 0";
      continue;
    }
    StringRef Type = S.ParameterTypes[I];
    bool IsPointer = Type.ends_with("*");
    Parameters += formatv(", {0}{1}a{2}", Type, IsPointer ? "" : " ", I);
    Arguments +=
        formatv(", ({0})a{1}", IsPointer ? "uintptr_t" : "uint64_t", I);
  }
  static const char Declarations[] = R"(
#ifndef XOM_DECLARED_{0}
#define XOM_DECLARED_{0}
enum {{ {0}_key_size = {1} };
extern {2}struct xom_template {0}_template;
static inline {3} {0}_call(const void *entry{4}) {{
  {5}xom_call(entry{6});
}
#if __has_include(<xom.h>)
static inline {3} {0}_run(const struct xom_stub *stub{4}) {{
  {5}xom_stub_call(stub{6});
}
#endif
#endif
)";
  return formatv(Declarations, S.Name, S.KeySize, S.Key.empty() ? "const " : "",
                 S.ResultType, Parameters,
                 S.ResultSize ? "return (" + S.ResultType + ")" : "",
                 Arguments);
}

std::string xom::writeHeader(ArrayRef<Stub> Stubs) {
  std::string Text = R"(/*
 * Written by xomgen. Programs use NAME_run, which goes through libxom.
 * NAME_call is the bare call: it leaves behind what a signal saves.
 */
#include <xom/call.h>
#include <xom/template.h>
#if __has_include(<xom.h>)
#include <xom.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif
)";
  for (const Stub &S : Stubs)
    Text += declareStub(S);
  return Text + "\n#ifdef __cplusplus\n}\n#endif\n";
}
