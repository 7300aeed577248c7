# SPDX-License-Identifier: MIT
"""The linters, and the files that each one reads."""
