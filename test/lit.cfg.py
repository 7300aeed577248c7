# SPDX-License-Identifier: MIT
import os
import shlex

import lit.formats

config.name = "RegVault"
config.test_format = lit.formats.ShTest()
config.suffixes = [".c", ".cpp", ".ll", ".mir", ".s", ".S", ".test"]
config.excludes = ["Inputs", "support"]
config.test_source_root = f"{config.source_dir}/test"
config.test_exec_root = f"{config.build_dir}/test"

tool_folders = [f"{config.build_dir}/bin", f"{config.llvm_prefix}/bin", os.environ["PATH"]]
config.environment["PATH"] = os.pathsep.join(tool_folders)
config.environment["PYTHONPATH"] = f"{config.source_dir}/tools/lib:{config.source_dir}/test/support"
config.environment["REGVAULT_BUILD_DIR"] = config.build_dir
for name in ("HOME", "XDG_CACHE_HOME"):
    if name in os.environ:
        config.environment[name] = os.environ[name]

config.substitutions += [
    ("%{root}", shlex.quote(config.source_dir)),
    ("%{build}", shlex.quote(config.build_dir)),
    ("%{python}", shlex.quote(f"{config.build_dir}/venv/bin/python")),
    ("%{riscv64}", "clang --target=riscv64-linux-gnu -mllvm -verify-machineinstrs"),
    ("%{aarch64}", "clang --target=aarch64-linux-gnu -mllvm -verify-machineinstrs"),
]
