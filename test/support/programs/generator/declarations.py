# SPDX-License-Identifier: MIT
"""Chooses records and global variables, within the rules for annotations."""

from dataclasses import replace
from random import Random

from programs.generator.model import (
    DATA,
    HOOK,
    INTEGERS,
    Declaration,
    Form,
    Kind,
    Record,
    Wrapper,
)


def choose_records(random: Random) -> list[Record]:
    """A simple record, then records that may contain the earlier ones."""
    members = (
        Declaration(f"m{number}", random.choice(DATA), _lengths(random))
        for number in range(random.randint(1, 3))
    )
    records = [Record("r0", tuple(members), simple=True)]
    for tag in ("r1", "r2"):
        # Records of one or two words travel in registers, which is another path in the compiler.
        count = random.choice([1, 2, 3, 4, 6])
        members = (_member(random, f"{tag}m{number}", records) for number in range(count))
        records.append(Record(tag, tuple(members), simple=False))
    return records


def choose_globals(random: Random, records: list[Record]) -> list[Declaration]:
    """Among them, a writable object of each record."""
    return [
        *(Declaration(f"one_{record.tag}", record) for record in records),
        Declaration("several", random.choice(records[1:]), (random.randint(2, 3),)),
        Declaration("table", random.choice(records[1:]), _lengths(random), qualifier="const"),
        Declaration("handlers", HOOK, _lengths(random)),
        _sealed_scalar(random, "secret"),
        _sealed_record(random, "vault", records[0]),
    ]


def _lengths(random: Random) -> tuple[int, ...]:
    return random.choice([(), (), (), (), (), (1,), (2,), (3,), (5,), (2, 2)])


def _member(random: Random, name: str, records: list[Record]) -> Declaration:
    sort = random.choices(
        ["sealed", "hook", "record", "sealed record", "plain", "bit-field", "union"],
        weights=[8, 4, 3, 2, 2, 1, 1],
    )[0]
    if sort == "union":
        return Declaration(name, HOOK, wrapper=Wrapper.UNION)
    if sort == "bit-field":
        storage = random.choice(INTEGERS)
        return Declaration(name, storage, bit_width=random.randint(2, min(storage.bits, 31)))
    if sort == "record":
        return Declaration(name, random.choice(records), random.choice([(), (), (2,)]))
    if sort == "sealed record":
        return _sealed_record(random, name, records[0])
    if sort == "sealed":
        member = _sealed_scalar(random, name)
    elif sort == "hook":
        form = Form.OPTED_OUT if random.random() < 0.1 else Form.NONE
        qualifier = "volatile" if random.random() < 0.1 else ""
        member = Declaration(name, HOOK, _lengths(random), form, qualifier)
    else:
        member = Declaration(name, random.choice(DATA), _lengths(random))
    return replace(member, wrapper=Wrapper.STRUCT) if random.random() < 0.1 else member


def _sealed_scalar(random: Random, name: str) -> Declaration:
    scalar = random.choice(DATA)
    forms = [Form.CHECKED, Form.CHECKED, Form.MOVABLE]
    form = random.choice(forms + [Form.UNCHECKED] * (2 if scalar.bits == 64 else 0))
    qualifiers = ["", "", "", "", "", "volatile"]
    if scalar.kind is Kind.INTEGER and (scalar.bits < 64 or form is Form.UNCHECKED):
        qualifiers.append("_Atomic")
    qualifier = random.choice(qualifiers)
    alias = f"{name}_t" if qualifier != "_Atomic" and random.random() < 0.15 else ""
    return Declaration(name, scalar, _lengths(random), form, qualifier, alias=alias)


def _sealed_record(random: Random, name: str, simple: Record) -> Declaration:
    form = random.choice([Form.CHECKED, Form.CHECKED, Form.MOVABLE])
    return Declaration(name, simple, random.choice([(), (), (), (2,)]), form)
