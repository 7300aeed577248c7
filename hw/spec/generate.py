#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Writes the C header, TableGen file, decode tables and RTL package from regvault.toml."""

import argparse
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import isa

BANNER = ("SPDX-License-Identifier: MIT", "Generated from hw/spec/regvault.toml. Do not edit.")
STATUS_COMMENT = (
    "/* The status register reads as the keys' valid bits; writing a zero bit erases a key. */"
)


def camel_case(name: str) -> str:
    return name.title().replace("_", "")


def list_macro(name: str, rows: Iterable[Iterable[object]]) -> str:
    calls = [f"  X({', '.join(map(str, row))})" for row in rows]
    return " \\\n".join([f"#define {name}(X)", *calls])


def header_instruction(arch: isa.Architecture) -> Iterator[str]:
    prefix = f"REGVAULT_{arch.name.upper()}"
    yield f'#define {prefix}_EXTENSION "{arch.extension}"'
    yield f"#define {prefix}_MATCH {arch.match:#010x}"
    yield f"#define {prefix}_MASK {arch.mask:#010x}"
    for name, value in arch.constants.items():
        yield f"#define {prefix}_{name.upper()} {value:#x}"
    for field in arch.fields:
        yield f"#define {prefix}_{field.name.upper()}_SHIFT {field.low}"
        yield f"#define {prefix}_{field.name.upper()}_WIDTH {field.width}"
    yield f"#define {prefix}_FIELD(word, NAME) \\"
    yield f"  (((word) >> {prefix}_##NAME##_SHIFT) & ((1 << {prefix}_##NAME##_WIDTH) - 1))"
    yield f"#define {prefix}_ENCODE({', '.join(field.name for field in arch.fields)}) \\"
    terms = [f"(({field.name}) << {field.low})" for field in arch.fields]
    yield f"  ({' | '.join([f'{prefix}_MATCH', *terms])})"


def header_registers(arch: isa.Architecture, kind: str) -> Iterator[str]:
    prefix = f"REGVAULT_{arch.name.upper()}"
    for register in arch.registers:
        yield f"#define {prefix}_{kind}_{register.name.upper()} {register.number:#x}"
    yield "/* X(name, number, key, half) for key registers, X(name, number, index) for the rest. */"
    for group in dict.fromkeys(register.group for register in arch.registers):
        rows = [
            [r.name, hex(r.number), r.index, *([] if r.half is None else [r.half])]
            for r in arch.registers
            if r.group == group
        ]
        yield f"#define {prefix}_{group.upper()}_REGISTER_COUNT {len(rows)}"
        yield list_macro(f"{prefix}_{group.upper()}_REGISTERS", rows)


def c_header(spec: isa.Spec) -> Iterator[str]:
    yield from (f"/* {line} */" for line in BANNER)
    yield "#ifndef REGVAULT_ISA_H"
    yield "#define REGVAULT_ISA_H"
    yield ""
    for number, key in enumerate(spec.keys):
        yield f"#define REGVAULT_KEY_{key.upper()} {number}"
    yield f"#define REGVAULT_KEY_COUNT {len(spec.keys)}"
    yield f'#define REGVAULT_KEY_LETTERS "{"".join(spec.keys)}"'
    yield "/* X(letter, LETTER, number) */"
    yield list_macro("REGVAULT_KEYS", [(k, k.upper(), n) for n, k in enumerate(spec.keys)])
    yield ""
    yield STATUS_COMMENT
    for name, value in spec.status.items():
        yield f"#define REGVAULT_STATUS_{name.upper()} {value}"
    for arch, kind in ((spec.riscv, "CSR"), (spec.aarch64, "SYSREG")):
        yield ""
        yield from header_instruction(arch)
        yield from header_registers(arch, kind)
    yield "/* The spellings that an assembler without the extension accepts. */"
    for register in spec.aarch64.registers:
        generic = "s{}_{}_c{}_c{}_{}".format(*isa.sysreg_operands(register.number))
        yield f"#define REGVAULT_AARCH64_ASM_{register.name.upper()} {generic}"
    yield ""
    yield "#endif"


def tablegen_architecture(arch: isa.Architecture, prefix: str) -> Iterator[str]:
    yield f'defvar {prefix}Extension = "{arch.extension}";'
    yield f"defvar {prefix}Match = {arch.match:#010x};"
    yield f"defvar {prefix}Mask = {arch.mask:#010x};"
    for field in arch.fields:
        name = camel_case(field.name)
        yield f"defvar {prefix}{name}Hi = {field.high};"
        yield f"defvar {prefix}{name}Lo = {field.low};"
    yield f"defvar {prefix}Registers = ["
    for register in arch.registers:
        yield f'  RegVaultRegister<"{register.name}", {register.number:#x}>,'
    yield "];"


def tablegen(spec: isa.Spec) -> Iterator[str]:
    yield from (f"// {line}" for line in BANNER)
    yield "#ifndef REGVAULT_ENCODINGS_TD"
    yield "#define REGVAULT_ENCODINGS_TD"
    yield ""
    for number, key in enumerate(spec.keys):
        yield f"defvar RegVaultKey{key.upper()} = {number};"
    yield "// A letter's position is the key's number."
    yield "defvar RegVaultKeyLetters = [" + ", ".join(f'"{key}"' for key in spec.keys) + "];"
    yield ""
    yield "class RegVaultRegister<string name, bits<16> number> {"
    yield "  string Name = name;"
    yield "  int Number = number;"
    yield "  // The operands of an AArch64 system register."
    for field, name in zip(isa.SYSREG_FIELDS, ("Op0", "Op1", "CRn", "CRm", "Op2"), strict=True):
        yield f"  bits<{field.width}> {name} = number{{{field.high}...{field.low}}};"
    yield "}"
    for arch, prefix in ((spec.riscv, "RegVaultRISCV"), (spec.aarch64, "RegVaultAArch64")):
        yield ""
        yield from tablegen_architecture(arch, prefix)
    yield ""
    yield "#endif"


def decode_table(arch: isa.Architecture) -> Iterator[str]:
    """One pattern in the language of QEMU's decodetree.py."""
    yield from (f"# {line}" for line in BANNER)
    fields = {field.high: field for field in arch.fields}
    pattern = ""
    for bit in reversed(range(32)):
        if bit in fields:
            pattern += f" {fields[bit].name}:{fields[bit].width} "
        elif arch.mask >> bit & 1:
            pattern += str(arch.match >> bit & 1)
    yield " ".join(["regvault", *pattern.split()])


def verilog_package(spec: isa.Spec) -> Iterator[str]:
    arch = spec.riscv
    yield from (f"// {line}" for line in BANNER)
    yield "package regvault_isa_pkg;"
    master = next(register.index for register in arch.registers if register.group == "master")
    numbers = {"key_count": len(spec.keys), "master_key": master}
    numbers |= {f"status_{name}": value for name, value in spec.status.items()}
    numbers |= {"riscv_match": arch.match, "riscv_mask": arch.mask}
    numbers |= {f"riscv_{name}": value for name, value in arch.constants.items()}
    numbers |= {f"riscv_{field.name}_low": field.low for field in arch.fields}
    groups = Counter(register.group for register in arch.registers)
    numbers |= {f"{group}_count": count for group, count in groups.items() if "scratch" in group}
    for name, value in numbers.items():
        yield f"  localparam int unsigned {camel_case(name)} = 'h{value:x};"
    kinds = ", ".join(f"Register{camel_case(group)}" for group in ["none", *groups])
    yield f"  typedef enum logic [2:0] {{{kinds}}} register_group_e;"
    yield "  // The index is a key's number, or a position in a group that holds no keys."
    yield "  typedef struct packed {"
    yield from ("    register_group_e group;", "    logic [2:0] index;", "    logic high_half;")
    yield "  } register_t;"
    yield "  function automatic register_t riscv_register(logic [11:0] number);"
    yield "    case (number)"
    for r in arch.registers:
        fields = f"Register{camel_case(r.group)}, 3'd{r.index}, 1'b{r.half or 0}"
        yield f"      12'h{r.number:x}: return '{{{fields}}};  // {r.name}"
    yield "      default: return '{RegisterNone, 3'd0, 1'b0};"
    yield from ("    endcase", "  endfunction", "endpackage")


def write_if_changed(path: Path, lines: Iterable[str]) -> None:
    """Keeps the time stamp of an unchanged file, since much of LLVM depends on these."""
    text = "".join(f"{line}\n" for line in lines)
    if path.exists() and path.read_text(encoding="utf-8") == text:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.partial")
    partial.write_text(text, encoding="utf-8")
    partial.replace(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("outdir", type=Path, help="the files go into OUTDIR/regvault")
    parser.add_argument("--spec", type=Path, default=isa.SPEC_FILE, help="another data file")
    args = parser.parse_args()
    directory = args.outdir / "regvault"
    try:
        spec = isa.load(args.spec)
        write_if_changed(directory / "isa.h", c_header(spec))
        write_if_changed(directory / "RegVaultEncodings.td", tablegen(spec))
        write_if_changed(directory / "regvault_isa_pkg.sv", verilog_package(spec))
        for arch in (spec.riscv, spec.aarch64):
            write_if_changed(directory / f"regvault-{arch.name}.decode", decode_table(arch))
    except KeyError as error:
        sys.exit(f"error: {args.spec} has no entry {error}")
    except (OSError, ValueError) as error:
        sys.exit(f"error: {args.spec}: {error}")


if __name__ == "__main__":
    main()
