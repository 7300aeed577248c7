# SPDX-License-Identifier: MIT
"""The `regvault` command."""

import argparse
import importlib
import pkgutil

from regvault import commands
from regvault.errors import run_main


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="regvault", description="Run, boot and audit RegVault programs and kernels."
    )
    subparsers = parser.add_subparsers(metavar="COMMAND", required=True)
    for found in pkgutil.iter_modules(commands.__path__):
        command = importlib.import_module(f"{commands.__name__}.{found.name}")
        summary = (command.__doc__ or "").partition("\n")[0]
        subparser = subparsers.add_parser(found.name, help=summary, description=command.__doc__)
        command.add_arguments(subparser)
        subparser.set_defaults(subcommand=command)
    args = parser.parse_args()
    status: int = args.subcommand.run(args)
    return status


run_main(main)
