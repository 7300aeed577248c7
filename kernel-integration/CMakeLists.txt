# SPDX-License-Identifier: MIT
add_subdirectory(opensbi)
add_subdirectory(linux)
