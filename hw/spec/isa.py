# SPDX-License-Identifier: MIT
"""Reads regvault.toml and expands it into fields and registers."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

SPEC_FILE = Path(__file__).with_name("regvault.toml")
INSTRUCTION_MASK = 0xFFFFFFFF


@dataclass(frozen=True)
class Field:
    name: str
    high: int
    low: int

    @property
    def width(self) -> int:
        return self.high - self.low + 1

    @property
    def mask(self) -> int:
        return ((1 << self.width) - 1) << self.low


SYSREG_FIELDS = (
    Field("op0", 15, 14),
    Field("op1", 13, 11),
    Field("crn", 10, 7),
    Field("crm", 6, 3),
    Field("op2", 2, 0),
)


@dataclass(frozen=True)
class Register:
    name: str
    number: int
    group: str
    index: int  # the key's number, or the position in a group that holds no keys
    half: int | None  # 0 for a key's low half, 1 for its high half


@dataclass(frozen=True)
class Architecture:
    name: str
    extension: str
    match: int
    constants: dict[str, int]
    fields: list[Field]
    registers: list[Register]

    @property
    def mask(self) -> int:
        return INSTRUCTION_MASK - sum(field.mask for field in self.fields)


@dataclass(frozen=True)
class Spec:
    keys: list[str]
    status: dict[str, int]
    riscv: Architecture
    aarch64: Architecture


def sysreg_operands(number: int) -> list[int]:
    """Splits an AArch64 system register number into op0, op1, CRn, CRm and op2."""
    return [(number & field.mask) >> field.low for field in SYSREG_FIELDS]


def _first_number(first: int | list[int]) -> int:
    if isinstance(first, int):
        return first
    return sum(value << field.low for value, field in zip(first, SYSREG_FIELDS, strict=True))


def _registers(table: dict[str, Any], keys: list[str], master: str) -> Iterator[Register]:
    groups = dict(table)
    halves = groups.pop("halves")
    for group, layout in groups.items():
        members: list[tuple[str, int, int | None]]
        if "count" in layout:
            members = [(layout["name"].format(index=i), i, None) for i in range(layout["count"])]
        else:
            members = [
                (layout["name"].format(key=key, half=suffix), number, half)
                for number, key in enumerate(keys)
                if (key == master) == (group == "master")
                for half, suffix in enumerate(halves)
            ]
        for number, (name, index, half) in enumerate(members, _first_number(layout["first"])):
            yield Register(name, number, group, index, half)


def _architecture(document: dict[str, Any], name: str) -> Architecture:
    table = document[name]
    fields = [Field(field, high, low) for field, (high, low) in table["fields"].items()]
    registers = list(_registers(table["registers"], document["keys"], document["master_key"]))

    taken = table["match"]
    for field in fields:
        if field.mask & taken:
            raise ValueError(f"{name} field '{field.name}' overlaps the opcode or another field")
        taken |= field.mask
    owners: dict[int, str] = {}
    for register in registers:
        owner = owners.setdefault(register.number, register.name)
        if owner != register.name:
            raise ValueError(f"{name} registers '{owner}' and '{register.name}' share a number")
    return Architecture(
        name, table["extension"], table["match"], table["constants"], fields, registers
    )


def load(path: Path = SPEC_FILE) -> Spec:
    document = tomllib.loads(path.read_text(encoding="utf-8"))
    return Spec(
        keys=document["keys"],
        status=document["status"],
        riscv=_architecture(document, "riscv"),
        aarch64=_architecture(document, "aarch64"),
    )
