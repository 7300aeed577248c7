# SPDX-License-Identifier: MIT
"""Support for libxom's tests."""
