# SPDX-License-Identifier: MIT
"""Usage: control_machine.py migrate|reset STATE_FILE QEMU_COMMAND...

Waits until the guest calls pause_for_host(). `migrate` then moves it to a new QEMU and lets it
finish there; `reset` resets the machine and waits for the next pause. Shows the guest's output.
"""

import subprocess
import sys


def wait_for_pause(machine: subprocess.Popen[str]) -> None:
    assert machine.stderr
    for line in machine.stderr:
        print(line, end="")
        if line == "paused\n":
            return
    sys.exit("the guest ended before it paused")


def main() -> None:
    action, state_file, *command = sys.argv[1:]
    with open(state_file, "wb") as state:
        descriptor = state.fileno()
        machine = subprocess.Popen(
            [*command, "-serial", "null", "-monitor", "stdio"],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            pass_fds=[descriptor],
        )
    wait_for_pause(machine)
    if action == "reset":
        print("system_reset", file=machine.stdin, flush=True)
        wait_for_pause(machine)
        machine.communicate("quit\n")
        return
    machine.communicate(f"migrate file:/dev/fd/{descriptor}\nquit\n")
    # More than the serial port's buffer holds, since loading the state empties that.
    wake_up = b"x" * 1024
    resumed = [*command, "-serial", "stdio", "-incoming", f"file:{state_file}"]
    subprocess.run(resumed, input=wake_up, check=True)


main()
