# SPDX-License-Identifier: MIT
"""Orchestration for RegVault: fetching, patching, building and the `regvault` command."""
