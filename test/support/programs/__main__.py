# SPDX-License-Identifier: MIT
"""Check the compiler on whole programs."""

import argparse

from programs import applications, batch, generated, torture
from regvault.errors import run_main


def main() -> int:
    parser = argparse.ArgumentParser(prog="test/programs/run", description=__doc__)
    subparsers = parser.add_subparsers(metavar="SUITE", required=True)
    for suite in (generated, torture, applications):
        summary = (suite.__doc__ or "").partition("\n")[0]
        name = suite.__name__.rpartition(".")[2]
        subparser = subparsers.add_parser(name, help=summary, description=suite.__doc__)
        suite.add_arguments(subparser)
        batch.add_arguments(subparser)
        subparser.set_defaults(suite=suite)
    args = parser.parse_args()
    status: int = args.suite.run(args)
    return status


run_main(main)
