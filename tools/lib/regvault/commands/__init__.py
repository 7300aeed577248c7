# SPDX-License-Identifier: MIT
"""One module for each subcommand of `regvault`, with add_arguments(parser) and run(args)."""
