// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The RegVault instructions and registers. Their numbers come from hw/spec.

include "llvm/RegVault/RegVaultEncodings.td"

def HasVendorXRegVault
    : Predicate<"Subtarget->hasVendorXRegVault()">,
      AssemblerPredicate<(all_of FeatureVendorXRegVault),
                         "'XRegVault' (RegVault register encryption)">;

let FeaturesRequired = [{ {RISCV::FeatureVendorXRegVault} }] in
foreach Reg = RegVaultRISCVRegisters in
  def : SysReg<Reg.Name, Reg.Number>;

def regvault_last_byte : RISCVUImmOp<3> {
  let DecoderMethod = "decodeRegVaultLastByte";
}

class RegVaultInst<bit decrypt, int key>
    : RVInst<(outs GPR:$rd),
             (ins GPR:$data, GPR:$tweak, uimm3:$start, regvault_last_byte:$end),
             !strconcat(!if(decrypt, "crd", "cre"), RegVaultKeyLetters[key], "k"),
             "$rd, $data, $tweak, $start, $end", [], InstFormatOther>,
      // The cipher is a short pipeline beside the ALU, as a multiplier is.
      Sched<[WriteIMul, ReadIMul, ReadIMul]> {
  bits<5> rd;
  bits<5> data;
  bits<5> tweak;
  bits<3> start;
  bits<3> end;

  let Inst = RegVaultRISCVMatch;
  let Inst{RegVaultRISCVEndHi...RegVaultRISCVEndLo} = end;
  let Inst{RegVaultRISCVStartHi...RegVaultRISCVStartLo} = start;
  let Inst{RegVaultRISCVDecryptLo} = decrypt;
  let Inst{RegVaultRISCVTweakHi...RegVaultRISCVTweakLo} = tweak;
  let Inst{RegVaultRISCVDataHi...RegVaultRISCVDataLo} = data;
  let Inst{RegVaultRISCVKeyHi...RegVaultRISCVKeyLo} = key;
  let Inst{RegVaultRISCVRdHi...RegVaultRISCVRdLo} = rd;

  let Predicates = [HasVendorXRegVault, IsRV64];
  let DecoderNamespace = "XRegVault";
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
