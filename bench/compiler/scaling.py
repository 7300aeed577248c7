# SPDX-License-Identifier: MIT
"""How compile time grows with the length of one function."""

from pathlib import Path
from random import Random
from statistics import median

from compiler.timing import race
from programs import toolchain

BLOCKS = 200
GROWTH = 10
ROUNDS = 3
START = """
#include <regvault.h>
struct account {
  unsigned flags;
  unsigned uid __rand__;
  unsigned long limit __rand__;
  unsigned long (*audit)(unsigned long);
};
struct account *find(unsigned long);
unsigned long settle(struct account *at, unsigned long a, unsigned long b, unsigned long c) {
"""
# Protected accesses, and decrypted values that live across calls.
SHAPES = {
    "branching": """
  {x} += at->uid ^ at->limit;
  if (at->flags & {bit}) {{ {z} ^= at->audit({x}); at->uid = {y} + {number}; }}
  at = find({z} + {number});
""",
    "straight": """
  {x} = at->uid ^ at->limit;
  at = find({number});
  at->uid = at->audit({x} + {number}) + {x};
""",
}


def function(shape: str, blocks: int) -> str:
    random = Random(0)
    body = ""
    for number in range(blocks):
        x, y, z = random.sample("abc", 3)
        body += SHAPES[shape].format(x=x, y=y, z=z, number=number, bit=1 << number % 31)
    return f"{START}{body}  return a + b + c;\n}}\n"


def seconds(architecture: str, shape: str, blocks: int, folder: Path) -> tuple[float, float]:
    """The median CPU time of the plain and of the hardened compilation."""
    source = folder / "function.c"
    source.write_text(function(shape, blocks))
    plain = [*toolchain.clang(architecture), "-O2", "-c", source, "-o", "/dev/null"]
    rounds = [race([plain, [*plain, toolchain.HARDEN]]) for _ in range(ROUNDS)]
    return median(times[0] for times in rounds), median(times[1] for times in rounds)
