// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Asks for a fix-up after Clang's own copies and fills of aggregates.

#include "CGRegVault.h"
#include "CodeGenFunction.h"
#include "Errors.h"
#include "Layouts.h"
#include "Scans.h"
#include "llvm/RegVault/Marks.h"

using namespace clang;
using namespace clang::regvault;
using llvm::regvault::Fixup;

static void requestFixup(CodeGenFunction &CGF, Fixup Action, Address To,
                         Address From, llvm::Value *Bytes, QualType Type) {
  Layout Element =
      Layouts::current()->of(CGF.getContext().getBaseElementType(Type));
  if (Element)
    llvm::regvault::FixupRequest{Action,
                                 To.emitRawPointer(CGF),
                                 To.getAlignment().getAsAlign(),
                                 From.emitRawPointer(CGF),
                                 Bytes,
                                 Element}
        .emit(CGF.Builder);
}

void regvault::fixCopied(CodeGenFunction &CGF, Address To, Address From,
                         llvm::Value *Bytes, QualType Type) {
  if (!(contentsOf(CGF.getContext(), Type) & HoldsBound))
    return;
  requestFixup(CGF, Fixup::Rekey, To, From, Bytes, Type);
  if (!movesUnionPointers(CGF.getContext(), Type))
    return;
  if (canScan(CGF.getContext()))
    return emitScan(CGF, To.emitRawPointer(CGF), From.emitRawPointer(CGF),
                    Bytes);
  deferError(CGF.CurCodeDecl ? CGF.CurCodeDecl->getLocation()
                             : SourceLocation(),
             "this function copies '" + Type.getAsString() +
                 "', where a union holds function pointers that are bound to "
                 "their address; copy the member in use instead");
}

void regvault::fixZeroed(CodeGenFunction &CGF, Address To, llvm::Value *Bytes,
                         QualType Type) {
  if (contentsOf(CGF.getContext(), Type) & HoldsData)
    requestFixup(CGF, Fixup::SealZero, To, To, Bytes, Type);
}

bool regvault::fillMarkedArray(CodeGenFunction &CGF, Address Array,
                               CharUnits Initialized, CharUnits Size,
                               const Expr *Filler) {
  if (!isMarkedData(Array))
    return false;
  if (!isa_and_nonnull<NoInitExpr>(Filler))
    CGF.Builder.CreateMemSet(
        CGF.Builder.CreateConstByteGEP(Array.withElementType(CGF.Int8Ty),
                                       Initialized),
        CGF.Builder.getInt8(0), CGF.Builder.getSize(Size - Initialized));
  return true;
}
