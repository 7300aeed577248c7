# SPDX-License-Identifier: MIT
"""Builds whole programs with and without RegVault, and compares what they do."""
