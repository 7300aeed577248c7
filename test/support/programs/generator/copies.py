# SPDX-License-Identifier: MIT
"""Statements that copy whole records. Each gives None if the scope has no use for it."""

from programs.generator.model import HOOK, Declaration, Form, Record
from programs.generator.scope import Scope


def _observe(record: Record, address: str) -> str:
    return f"observe(digest_{record.tag}({address}));"


def _rvalue(scope: Scope, record: Record) -> str:
    shape = scope.random.randrange(7)
    if shape == 0:
        return f"({record.name}){scope.braces(record, constant=scope.chance(0.3))}"
    if shape == 1:
        return f"({scope.variable()} & 4 ? {scope.source(record)} : {scope.source(record)})"
    if shape == 2:
        return f"pass_{record.tag}({_rvalue(scope, record)})"
    if shape == 3:
        return f"({{ {record.name} inner = {scope.source(record)}; inner; }})"
    return scope.source(record)


def assign(scope: Scope) -> str:
    record = scope.record()
    assignment = f"{scope.target(record)} = {_rvalue(scope, record)}"
    if scope.chance(0.7):
        return f"{assignment};"
    return f"{{ {record.name} copy; copy = {assignment}; {_observe(record, '&copy')} }}"


def read_temporary(scope: Scope) -> str:
    record = scope.record()
    root = Declaration(f"pass_{record.tag}({_rvalue(scope, record)})", record)
    place = scope.random.choice([place for place in scope.places(root) if place.is_scalar])
    return f"observe({place.scalar.to_u64(place.text)});"


def literal_address(scope: Scope) -> str:
    record = scope.record()
    return _observe(record, f"&({record.name}){scope.braces(record, constant=False)}")


def copy_incomplete(scope: Scope) -> str:
    """C allows a struct to be copied while some members have no value yet."""
    record = scope.record()
    root = Declaration("", record)
    part = scope.random.choice([place for place in scope.places(root) if place.is_scalar])
    return (
        f"{{ {record.name} begun; begun{part.text} = {scope.value(part.scalar)}; "
        f"{record.name} copy = begun; observe({part.scalar.to_u64('copy' + part.text)}); }}"
    )


def memory_function(scope: Scope) -> str:
    record = scope.record()
    first, second = scope.address(record), scope.address(record)
    size = scope.random.choice([f"sizeof({record.name})", f"sizeof(*{first})"])
    return scope.random.choice(
        [
            f"memset({first}, 0, {size});",
            f"memmove({first}, {second}, {size});",
            f"{{ {record.name} held; memcpy(&held, {first}, {size}); "
            f"__builtin_memcpy({second}, &held, sizeof held); }}",
        ]
    )


def array(scope: Scope) -> str:
    """Fills an array, moves its elements about, and reads them all."""
    record = scope.record()
    size = f"sizeof({record.name})"
    create, release = scope.random.choice(
        [
            (f"{record.name} *items = malloc(n * {size});", "free(items);"),
            (f"{record.name} *items = calloc(n, {size});", "free(items);"),
            (f"{record.name} items[n];", ""),
            (f"{record.name} items[5];", ""),
        ]
    )
    steps = [f"u64 n = 2 + {scope.variable()} % 4;", create]
    if "calloc" not in create:
        steps.append(f"memset(items, 0, n * {size});")
    steps.append(f"items[0] = {_rvalue(scope, record)}; items[n - 1] = {scope.source(record)};")
    moves = [
        f"memmove(items + 1, items, (n - 1) * {size});",
        f"memmove(items, items + 1, {size} * (n - 1));",
        f"memcpy(items, &items[n - n / 2], n / 2 * {size});",
    ]
    if release:
        # The allocation in between keeps realloc from growing the block where it is.
        moves += 2 * [
            f"{{ void *volatile fence = malloc({size}); items = realloc(items, 40 * {size}); "
            f"free(fence); items[n] = items[0]; n++; }}"
        ]
    if _survives_untyped_move(record, scope.bound_functions):
        moves += 2 * [f"qsort(items, n, {size}, compare_{record.tag});"]
    steps += scope.random.sample(moves, 2)
    steps += [f"for (u64 i = 0; i < n; i++) {_observe(record, 'items + i')}", release]
    return f"{{ {' '.join(steps)} }}"


def _survives_untyped_move(record: Record, bound_functions: bool) -> bool:
    return not any(
        member.form in (Form.CHECKED, Form.UNCHECKED) or (bound_functions and member.type == HOOK)
        for member in record.all_members()
    )


def call(scope: Scope) -> str | None:
    if not scope.callees:
        return None
    name, record = scope.random.choice(scope.callees)
    arguments = [scope.expression(0), scope.variable(), _rvalue(scope, record)]
    invocation = f"{name}({', '.join(arguments)}, {scope.address(record)})"
    return f"{scope.target(record)} = {invocation};" if scope.chance(0.8) else f"{invocation};"


def variadic_call(scope: Scope) -> str:
    """Often with more arguments than there are argument registers."""
    letters, arguments = "", []
    for _ in range(scope.random.randint(1, 10)):
        record = scope.random.choice(scope.records)
        letter, argument = scope.random.choice(
            [
                ("u", scope.read()),
                ("d", f"(double)(i16){scope.read()}"),
                ("h", f"(hook){scope.value(HOOK)}"),
                (record.tag[-1], scope.source(record)),
            ]
        )
        letters += letter
        arguments.append(argument)
    return f'observe(variadic("{letters}", {", ".join(arguments)}));'


STATEMENTS = [
    *(assign, assign, read_temporary, literal_address, copy_incomplete),
    *(memory_function, array, call, variadic_call),
]
