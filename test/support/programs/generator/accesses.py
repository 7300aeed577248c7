# SPDX-License-Identifier: MIT
"""Statements that read and write single values. Each gives None if the scope has no use for it."""

from programs.generator.model import HOOK, Form, Kind, Scalar
from programs.generator.scope import Place, Scope


def _is_target(place: Place) -> bool:
    return place.is_scalar and place.writable


def load(scope: Scope) -> str:
    return f"{scope.variable()} ^= {scope.expression(2)};"


def store(scope: Scope) -> str:
    place = scope.pick(_is_target)
    assignment = f"{place.text} = {scope.value(place.scalar)}"
    return f"observe({place.scalar.to_u64(assignment)});" if scope.chance(0.3) else f"{assignment};"


def update(scope: Scope) -> str | None:
    kinds = (Kind.INTEGER, Kind.BOOL, Kind.FLOAT)
    if not (place := scope.find(lambda p: _is_target(p) and p.scalar.kind in kinds)):
        return None
    scalar = place.scalar
    if scalar.kind is Kind.FLOAT:
        changes = [f"{place.text} += 1.25", f"{place.text}--"]
    else:
        # The u64 operand makes the arithmetic unsigned.
        operator = scope.random.choice("+-*^|&")
        changes = [f"{place.text} {operator}= {scope.expression(0)}"]
        if scalar.name.startswith("u") or scalar.bits < 32:
            changes += [f"{place.text}++", f"--{place.text}"]
    return f"observe({scalar.to_u64(scope.random.choice(changes))});"


def once(scope: Scope) -> str | None:
    """The casts of the kernel's READ_ONCE and WRITE_ONCE."""
    if not (place := scope.find(_takes_builtins)):
        return None
    access = f"ONCE({place.text})"
    return f"{access} = {scope.value(place.scalar)}; observe({place.scalar.to_u64(access)});"


def atomic(scope: Scope) -> str | None:
    def one_word(place: Place) -> bool:
        return place.scalar.bits < 64 or place.form not in (Form.CHECKED, Form.MOVABLE)

    place = scope.find(
        lambda p: _takes_builtins(p) and one_word(p) and p.scalar.kind is not Kind.FLOAT
    )
    if not place:
        return None
    scalar, address, value = place.scalar, f"&{place.text}", scope.value(place.scalar)
    results = [
        f"__atomic_load_n({address}, __ATOMIC_ACQUIRE)",
        f"__atomic_exchange_n({address}, {value}, ORDER)",
    ]
    if scalar.kind is Kind.INTEGER:
        operation = scope.random.choice(["add", "sub", "and", "or", "xor", "nand"])
        results += [
            f"__atomic_fetch_{operation}({address}, {value}, ORDER)",
            f"__atomic_{operation}_fetch({address}, {value}, __ATOMIC_RELAXED)",
        ]
    expected = place.text if scope.chance(0.5) else scope.value(scalar)
    return scope.random.choice(
        [
            f"observe({scalar.to_u64(scope.random.choice(results))});",
            f"observe({scalar.to_u64(scope.random.choice(results))});",
            f"__atomic_store_n({address}, {value}, __ATOMIC_RELEASE);",
            f"{{ {scalar.name} seen = {expected}; "
            f"observe(__atomic_compare_exchange_n({address}, &seen, {value}, 0, ORDER, ORDER)); "
            f"observe({scalar.to_u64('seen')}); }}",
        ]
    )


def _takes_builtins(place: Place) -> bool:
    declared = place.declaration
    return _is_target(place) and declared.qualifier != "_Atomic" and not declared.bit_width


def swap_hooks(scope: Scope) -> str:
    """Every function pointer has one stored form, so a `hook *` may point at any."""
    left, right = (
        scope.pick(lambda p: p.is_a(HOOK) and p.writable and p.addressable) for _ in "12"
    )
    if scope.chance(0.5):
        return f"swap_hooks(&{left.text}, &{right.text});"
    return (
        f"{{ hook held = {scope.value(HOOK)}; swap_hooks(&held, &{left.text}); "
        f"observe(call(held, {scope.variable()})); }}"
    )


def copy_bytes(scope: Scope) -> str | None:
    """memcpy and memset applied directly to a `__rand__` value."""
    place = scope.find(
        lambda p: (
            p.form.sealed
            and p.writable
            and isinstance(p.type, Scalar)
            and not p.declaration.qualifier
            and len(p.declaration.lengths) < 2
        )
    )
    if not place:
        return None
    scalar, (length,) = place.scalar, place.declaration.lengths or (1,)
    address = place.text if place.is_array else f"&{place.text}"
    if scope.chance(0.3):
        byte = scope.random.randrange(256) if scalar.kind is Kind.INTEGER else 0
        return f"memset({address}, {byte}, sizeof({place.text}));"
    element = f"clear[{scope.variable()} % {length}]"
    return (
        f"{{ {scalar.name} clear[{length}]; memcpy(clear, {address}, sizeof(clear)); "
        f"observe({scalar.to_u64(element)}); {element} = {scope.value(scalar)}; "
        f"memcpy({address}, clear, sizeof(clear)); }}"
    )


def pressure(scope: Scope) -> str:
    """More decrypted values than there are registers, all live across calls."""
    places = [scope.pick(lambda p: p.is_scalar) for _ in range(scope.random.randint(12, 34))]
    loads = [
        f"{place.scalar.name} v{number} = {place.text};" for number, place in enumerate(places)
    ]
    uses = [place.scalar.to_u64(f"v{number}") for number, place in enumerate(places)]
    scope.random.shuffle(uses)
    total = " + ".join(f"{use} * (c | {2 * number + 1})" for number, use in enumerate(uses))
    # The barrier keeps the loads before the call.
    barrier = 'observe(a); __asm__ volatile("" : "+r"(c) : : "memory");'
    return f"{{ {' '.join(loads)} {barrier} b ^= {total}; }}"


STATEMENTS = [load, store, store, store, update, update, once, atomic, swap_hooks, copy_bytes]
