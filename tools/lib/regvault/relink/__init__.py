# SPDX-License-Identifier: MIT
"""Builds the LLVM fork by recompiling only what it changes in the packaged static libraries."""
