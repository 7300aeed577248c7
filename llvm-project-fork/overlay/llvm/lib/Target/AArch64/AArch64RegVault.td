// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The RegVault instructions and registers. Their numbers come from hw/spec.

include "llvm/RegVault/RegVaultEncodings.td"

def HasRegVault : Predicate<"Subtarget->hasRegVault()">,
                  AssemblerPredicateWithAll<(all_of FeatureRegVault), "regvault">;

let Requires = [{ {AArch64::FeatureRegVault} }] in
foreach Reg = RegVaultAArch64Registers in
  def : RWSysReg<!toupper(Reg.Name), Reg.Op0, Reg.Op1, Reg.CRn, Reg.CRm, Reg.Op2>;

// The first byte's encoder also reads the last: see AArch64RegVaultRange.h.
def regvault_first_byte : Operand<i64> {
  let ParserMatchClass = Imm0_7Operand;
  let EncoderMethod = "AArch64RegVault::encodeRange";
}

class RegVaultInst<bit decrypt, int key>
    : I<(outs GPR64:$dst),
        (ins GPR64:$data, GPR64sp:$tweak, regvault_first_byte:$start,
             imm0_7:$end),
        !strconcat(!if(decrypt, "crd", "cre"), RegVaultKeyLetters[key], "k"),
        "\t$data, $tweak, $start, $end", "$dst = $data", []>,
      // The cipher is a short pipeline beside the ALU, as a multiplier is.
      Sched<[WriteIM64, ReadIM, ReadIM]> {
  bits<5> data;
  bits<5> tweak;
  bits<4> start;

  let Inst = RegVaultAArch64Match;
  let Inst{RegVaultAArch64DecryptLo} = decrypt;
  let Inst{RegVaultAArch64FromTopHi...RegVaultAArch64LengthMinusOneLo} = start;
  let Inst{RegVaultAArch64KeyHi...RegVaultAArch64KeyLo} = key;
  let Inst{RegVaultAArch64TweakHi...RegVaultAArch64TweakLo} = tweak;
  let Inst{RegVaultAArch64DataHi...RegVaultAArch64DataLo} = data;

  let Predicates = [HasRegVault];
  let DecoderMethod = "AArch64RegVault::decode";
  let hasSideEffects = 0;
  let mayLoad = 0;
  let mayStore = 0;
}

// Opcodes are numbered by name, so each kind is a run in the order of the keys.
foreach Key = !range(RegVaultKeyLetters) in {
  def REGVAULT_ENCRYPT # Key : RegVaultInst<0, Key>;

  // A failed check traps, so this is never executed early or dropped.
  let hasSideEffects = 1 in
  def REGVAULT_DECRYPT # Key : RegVaultInst<1, Key>;

  // The same instruction over all eight bytes, where nothing is checked.
  let isCodeGenOnly = 1 in
  def REGVAULT_DECRYPT_WHOLE # Key : RegVaultInst<1, Key>;
}
