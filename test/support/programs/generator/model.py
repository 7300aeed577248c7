# SPDX-License-Identifier: MIT
"""The types and declarations of a generated program."""

from dataclasses import dataclass
from enum import Enum, auto


class Kind(Enum):
    INTEGER = auto()
    BOOL = auto()
    ENUM = auto()
    FLOAT = auto()
    POINTER = auto()
    FUNCTION = auto()


class Form(Enum):
    """A declaration's annotation."""

    NONE = ""
    CHECKED = "__rand__"
    UNCHECKED = "__rand_unchecked__"
    MOVABLE = "__rand_movable__"
    OPTED_OUT = "__regvault_plain"

    @property
    def sealed(self) -> bool:
        """Whether the address of such a value must not escape."""
        return self not in (Form.NONE, Form.OPTED_OUT)


@dataclass(frozen=True)
class Scalar:
    name: str
    kind: Kind
    bits: int

    def from_u64(self, value: str) -> str:
        """A constant `value` gives a constant expression, unless this is a function pointer."""
        return {
            Kind.INTEGER: f"({self.name})({value})",
            Kind.BOOL: f"(_Bool)(({value}) & 1)",
            Kind.ENUM: f"(state)(({value}) % 4)",
            Kind.FLOAT: f"({self.name})(i16)({value}) / 4",
            Kind.POINTER: f"&pool[({value}) % 64]",
            Kind.FUNCTION: f"hooks[({value}) % 5]",
        }[self.kind]

    def to_u64(self, value: str) -> str:
        return {
            Kind.FLOAT: f"(u64)(i64)(({value}) * 4)",
            Kind.POINTER: f"offset({value})",
            Kind.FUNCTION: f"call({value}, 3)",
        }.get(self.kind, f"(u64)({value})")


INTEGERS = [Scalar(f"{s}{bits}", Kind.INTEGER, bits) for s in "iu" for bits in (8, 16, 32, 64)]
HOOK = Scalar("hook", Kind.FUNCTION, 64)
DATA = [
    *INTEGERS,
    Scalar("_Bool", Kind.BOOL, 8),
    Scalar("state", Kind.ENUM, 32),
    Scalar("float", Kind.FLOAT, 32),
    Scalar("double", Kind.FLOAT, 64),
    Scalar("cursor", Kind.POINTER, 64),
]


class Wrapper(Enum):
    """What surrounds a member. Both kinds are anonymous, so its name stays the same."""

    NONE = "{}"
    STRUCT = "struct {{ {} }};"
    UNION = "union {{ {} u8 {}_bytes[8]; }};"


@dataclass(frozen=True)
class Declaration:
    """A member or a variable."""

    name: str
    type: "Scalar | Record"
    lengths: tuple[int, ...] = ()
    form: Form = Form.NONE
    qualifier: str = ""
    bit_width: int = 0
    wrapper: Wrapper = Wrapper.NONE
    # If set, a typedef of this name carries the annotation.
    alias: str = ""

    def typedef(self) -> list[str]:
        return [f"typedef {self.type.name} {self.alias} {self.form.value};"] if self.alias else []

    def declarator(self) -> str:
        words = [
            self.qualifier,
            self.alias or self.type.name,
            self.name + "".join(f"[{length}]" for length in self.lengths),
            f": {self.bit_width}" if self.bit_width else "",
            "" if self.alias else self.form.value,
        ]
        return " ".join(word for word in words if word)


@dataclass(frozen=True)
class Record:
    tag: str
    members: tuple[Declaration, ...]
    # Only data, with no annotation: `__rand__` may be put on a whole value of this type.
    simple: bool

    @property
    def name(self) -> str:
        return f"struct {self.tag}"

    def all_members(self) -> list[Declaration]:
        """The members of this record and of those inside it."""
        inner = [member.type for member in self.members if isinstance(member.type, Record)]
        return [*self.members, *(member for record in inner for member in record.all_members())]

    def definition(self) -> list[str]:
        return [
            *(line for member in self.members for line in member.typedef()),
            f"{self.name} {{",
            *(f"  {m.wrapper.value.format(m.declarator() + ';', m.name)}" for m in self.members),
            "};",
        ]
