# SPDX-License-Identifier: MIT
include(XomStubs.cmake)
