# SPDX-License-Identifier: GPL-2.0-or-later
regvault_files = files(
  'engine.c',
  'qarma64.c',
  'qarma64_fast.c',
  'registers.c',
  'state.c',
)
