# SPDX-License-Identifier: MIT
"""Linux guests: their kernels, their root file system, and the machine that runs them."""
