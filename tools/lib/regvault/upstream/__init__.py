# SPDX-License-Identifier: MIT
"""Upstream source trees: fetched into the cache, then copied, patched and overlaid in the build."""
