# SPDX-License-Identifier: MIT
"""What a function can name, and the expressions and initialisers made from that."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from random import Random

from programs.generator.model import Declaration, Form, Kind, Record, Scalar, Wrapper

# Every function has these u64 variables, and never takes their addresses.
VARIABLES = ("a", "b", "c")
EDGES = (0, 1, 0x7F, 0x80, 0xFF, 0x8000, 0xFFFF, 2**31, 2**32 - 1, 2**32, 2**63, 2**64 - 1)


@dataclass(frozen=True)
class Place:
    """An lvalue, with all that the declarations on the way to it imply."""

    text: str
    declaration: Declaration
    form: Form
    writable: bool

    @property
    def type(self) -> Scalar | Record:
        return self.declaration.type

    @property
    def scalar(self) -> Scalar:
        assert isinstance(self.type, Scalar)
        return self.type

    @property
    def is_array(self) -> bool:
        return bool(self.declaration.lengths)

    @property
    def is_scalar(self) -> bool:
        return isinstance(self.type, Scalar) and not self.is_array

    @property
    def addressable(self) -> bool:
        """Whether an ordinary pointer to its type may point at it."""
        declared = self.declaration
        special = declared.qualifier or declared.bit_width or declared.wrapper is Wrapper.UNION
        return self.form is Form.NONE and not special

    def is_a(self, wanted: Scalar | Record) -> bool:
        return self.type == wanted and not self.is_array


@dataclass
class Scope:
    random: Random
    records: list[Record]
    # Whether function pointers are bound to their addresses, which rules out untyped moves.
    bound_functions: bool
    roots: list[Declaration] = field(default_factory=list)
    # The functions that are defined by now, each with the record that it takes and returns.
    callees: list[tuple[str, Record]] = field(default_factory=list)

    def with_roots(self, *roots: Declaration) -> "Scope":
        return replace(self, roots=[*self.roots, *roots])

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def variable(self) -> str:
        return self.random.choice(VARIABLES)

    def record(self) -> Record:
        """Mostly one with protected members."""
        return self.random.choice(self.records + self.records[1:] * 2)

    def places(self, root: Declaration) -> Iterator[Place]:
        """`root` and its parts, with one subscript for each array."""
        return self._parts(Place(root.name, root, root.form, root.qualifier != "const"))

    def find(self, wanted: Callable[[Place], bool]) -> Place | None:
        for root in self.random.sample(self.roots, len(self.roots)):
            if found := [place for place in self.places(root) if wanted(place)]:
                return self.random.choice(found)
        return None

    def pick(self, wanted: Callable[[Place], bool]) -> Place:
        """For the kinds of place that the globals always provide."""
        place = self.find(wanted)
        assert place
        return place

    def source(self, record: Record) -> str:
        return self.pick(lambda place: place.is_a(record)).text

    def target(self, record: Record) -> str:
        return self.pick(lambda place: place.is_a(record) and place.writable).text

    def address(self, record: Record) -> str:
        return "&" + self.pick(lambda p: p.is_a(record) and p.writable and p.addressable).text

    def constant(self) -> str:
        edge = self.chance(0.4)
        return f"{self.random.choice(EDGES) if edge else self.random.getrandbits(64):#x}ul"

    def read(self) -> str:
        place = self.pick(lambda place: place.is_scalar)
        if place.scalar.kind is Kind.FUNCTION and self.chance(0.7):
            if self.chance(0.3):
                return f"(u64)({place.text} == hook{self.random.randrange(4)})"
            return f"({place.text} ? {place.text}({self.variable()}) : 7)"
        return place.scalar.to_u64(place.text)

    def expression(self, depth: int = 1) -> str:
        """A u64 with no side effect."""
        if depth == 0 or self.chance(0.4):
            return self.random.choice([self.read, self.read, self.variable, self.constant])()
        left, right = self.expression(depth - 1), self.expression(depth - 1)
        shapes = ["({} + {})", "({} - {})", "({} * {})", "({} ^ {})", "({} >> {} % 64)"]
        return self.random.choice([*shapes, "(u64)({} < {})", "mix({}, {})"]).format(left, right)

    def value(self, scalar: Scalar, constant: bool = False) -> str:
        if scalar.kind in (Kind.POINTER, Kind.FUNCTION) and self.chance(0.15):
            return "NULL"
        if scalar.kind is Kind.FUNCTION and (constant or self.chance(0.4)):
            return f"hook{self.random.randrange(4)}"
        if constant:
            return scalar.from_u64(self.constant())
        if self.chance(0.3) and (same := self.find(lambda place: place.is_a(scalar))):
            return same.text
        return scalar.from_u64(self.expression(0))

    def initialiser(self, declared: Declaration, constant: bool) -> str:
        """Positional or designated, and often incomplete."""
        if declared.lengths:
            element = replace(declared, lengths=declared.lengths[1:])
            parts = [(f"[{index}]", element) for index in range(declared.lengths[0])]
        elif isinstance(declared.type, Scalar):
            return self.value(declared.type, constant)
        elif not constant and self.chance(0.4):
            return self.source(declared.type)
        else:
            return self.braces(declared.type, constant)
        return self._list(parts, constant)

    def braces(self, record: Record, constant: bool) -> str:
        return self._list([(f".{member.name}", member) for member in record.members], constant)

    def _list(self, parts: list[tuple[str, Declaration]], constant: bool) -> str:
        if self.chance(0.1):
            return "{}"
        count = self.random.randint(1, len(parts) if constant else min(len(parts), 3))
        if self.chance(0.5) or any(part.wrapper is not Wrapper.NONE for _, part in parts):
            chosen = self.random.sample(parts, count)
            items = [f"{name} = {self.initialiser(part, constant)}" for name, part in chosen]
        else:
            items = [self.initialiser(part, constant) for _, part in parts[:count]]
        return "{" + ", ".join(items) + "}"

    def _parts(self, place: Place) -> Iterator[Place]:
        yield place
        if lengths := place.declaration.lengths:
            computed = f"{self.variable()} % {lengths[0]}"
            index = computed if self.chance(0.5) else self.random.randrange(lengths[0])
            element = replace(place.declaration, lengths=lengths[1:])
            text = f"{place.text}[{index}]"
            yield from self._parts(Place(text, element, place.form, place.writable))
        elif isinstance(place.type, Record):
            for member in place.type.members:
                form = place.form if place.form.sealed else member.form
                yield from self._parts(
                    Place(f"{place.text}.{member.name}", member, form, place.writable)
                )
