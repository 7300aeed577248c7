# SPDX-License-Identifier: MIT
"""Writes random C programs whose output does not depend on the target or on any layout.

No program has undefined behaviour: arithmetic is done in u64, expressions have no side effects,
subscripts read only local variables, and a value is initialised before it is read.
"""
