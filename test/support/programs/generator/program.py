# SPDX-License-Identifier: MIT
"""Puts a program together. Each statement has one line, so deleting lines reduces a failure."""

from pathlib import Path
from random import Random

from programs.generator import accesses, copies
from programs.generator.declarations import choose_globals, choose_records
from programs.generator.model import Declaration, Record, Scalar
from programs.generator.scope import Scope

PRELUDE = Path(__file__).with_name("prelude.h").read_text()
FUNCTIONS = 2
STATEMENTS_IN_FUNCTION = 6
LINKAGES = ["static", "static NOINLINE", "NOINLINE", "static INLINE"]


def generate(seed: int, bound_functions: bool) -> str:
    random = Random(seed)
    records = choose_records(random)
    variables = choose_globals(random, records)
    scope = Scope(random, records, bound_functions, variables)
    lines = [PRELUDE]
    for record in records:
        lines += [*record.definition(), *_record_functions(scope, record), ""]
    for variable in variables:
        storage = random.choice(["static ", ""])
        lines += [*variable.typedef(), storage + _definition(scope, variable, static=True)]
    lines += _variadic_function(records)
    for number in range(FUNCTIONS):
        lines += _function(scope, f"step{number}")
    return "\n".join([*lines, *_main(scope), ""])


def _definition(scope: Scope, variable: Declaration, static: bool) -> str:
    if static and variable.qualifier != "const" and scope.chance(0.2):
        return f"{variable.declarator()};"
    constant = static or scope.chance(0.3)
    return f"{variable.declarator()} = {scope.initialiser(variable, constant)};"


def _digest(declared: Declaration, prefix: str = "") -> str:
    """A statement that mixes every value of a member or variable into `sum`."""
    indices = list(zip("ij", declared.lengths, strict=False))
    loops = "".join(f"for (int {i} = 0; {i} < {length}; {i}++) " for i, length in indices)
    value = prefix + declared.name + "".join(f"[{i}]" for i, _ in indices)
    if isinstance(declared.type, Scalar):
        return f"  {loops}sum = sum * 31 + {declared.type.to_u64(value)};"
    digest = f"sum = sum * 31 + digest_{declared.type.tag}"
    if declared.form.sealed:
        return f"  {loops}{{ {declared.type.name} clear = {value}; {digest}(&clear); }}"
    return f"  {loops}{digest}(&{value});"


def _record_functions(scope: Scope, record: Record) -> list[str]:
    name, tag = record.name, record.tag
    return [
        f"static NOINLINE u64 digest_{tag}(const {name} *self) {{",
        "  u64 sum = 1;",
        *(_digest(member, "self->") for member in record.members),
        "  return sum;",
        "}",
        f"{scope.random.choice(LINKAGES)} {name} pass_{tag}({name} value) {{ return value; }}",
        f"static int compare_{tag}(const void *left, const void *right) {{",
        f"  u64 x = digest_{tag}(left), y = digest_{tag}(right); return (x > y) - (x < y);",
        "}",
    ]


def _variadic_function(records: list[Record]) -> list[str]:
    return [
        "static u64 variadic(const char *letters, ...) {",
        "  u64 sum = 0; va_list list; va_start(list, letters);",
        "  for (; *letters; letters++) switch (*letters) {",
        "  case 'u': sum = mix(sum, va_arg(list, u64)); break;",
        "  case 'd': sum = mix(sum, (i64)va_arg(list, double)); break;",
        "  case 'h': sum = mix(sum, call(va_arg(list, hook), sum)); break;",
        *(
            f"  case '{record.tag[-1]}': {{ {record.name} value = va_arg(list, {record.name}); "
            f"sum = mix(sum, digest_{record.tag}(&value)); break; }}"
            for record in records
        ),
        "  }",
        "  va_end(list); return sum;",
        "}",
    ]


def _statement(scope: Scope) -> str:
    statement = None
    while not statement:
        statement = scope.random.choice([*accesses.STATEMENTS, *copies.STATEMENTS])(scope)
    if scope.chance(0.15):
        return f"if ({scope.expression()} & 1) {{ {statement} }} else {{ {_statement(scope)} }}"
    if scope.chance(0.1):
        return f"for (u64 turn = a % 4; turn; turn--, b += turn) {{ {statement} }}"
    return statement


def _function(scope: Scope, name: str) -> list[str]:
    record, static = scope.record(), scope.chance(0.2)
    local = Declaration("local", scope.record(), scope.random.choice([(), (), (2,)]))
    outer = scope.with_roots(Declaration("value", record), Declaration("(*shared)", record))
    inner = outer.with_roots(local)
    body = [_statement(inner) for _ in range(STATEMENTS_IN_FUNCTION)]
    if scope.chance(0.5):
        body.insert(scope.random.randrange(len(body)), accesses.pressure(inner))
    if scope.chance(0.3):
        body.insert(
            scope.random.randrange(len(body)), f"if (b % 8 == 0) return {inner.source(record)};"
        )
    linkage = scope.random.choice([*LINKAGES[:3], "static NOINLINE __regvault_sensitive"])
    lines = [
        f"{linkage} {record.name} {name}(u64 a, u64 b, {record.name} value, "
        f"{record.name} *shared) {{",
        "  u64 c = a ^ checksum, sum = 0;",
        f"  {'static ' if static else ''}{_definition(outer, local, static)}",
        *(f"  {statement}" for statement in body),
        _digest(local),
        f"  observe(sum + a + b + c + digest_{record.tag}(&value));",
        f"  return {inner.source(record)};",
        "}",
    ]
    scope.callees.append((name, record))
    return lines


def _main(scope: Scope) -> list[str]:
    return [
        "static NOINLINE void report(void) {",
        "  u64 sum = 0;",
        *(_digest(variable) for variable in scope.roots),
        '  printf("%016lx %016lx\\n", checksum, sum); fflush(stdout);',
        "}",
        "static NOINLINE void run_steps(u64 a) {",
        "  u64 b = mix(a, 1), c = mix(a, 2);",
        *(
            f"  {scope.target(record)} = {name}(a, b, {scope.source(record)}, "
            f"{scope.address(record)}); report();"
            for name, record in scope.callees
        ),
        "  if (c & 1) escape();",
        "}",
        "int main(void) {",
        "  report();",
        "  for (volatile int turn = 0; turn < 6; turn++)",
        "    if (!setjmp(recovery)) run_steps(mix(checksum, turn));",
        "}",
    ]
