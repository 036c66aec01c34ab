"""What a command costs, with the processes that it detaches, such as clrig's engine."""

import ctypes
import os
import subprocess
import sys
from contextlib import suppress
from typing import NamedTuple

PR_SET_CHILD_SUBREAPER = 36


class Usage(NamedTuple):
    cpu_seconds: float
    peak_bytes: float
    output: str


def measure(command: list[str], environment: dict[str, str], platform: str) -> Usage:
    """The command must print the platform's name. The caller may have no other child."""
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)
    process = subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    assert process.stdout
    output = process.stdout.read()
    seconds, peak = 0.0, 0
    with suppress(ChildProcessError):
        while True:
            ended, status, usage = os.wait4(-1, 0)
            seconds += usage.ru_utime + usage.ru_stime
            peak += usage.ru_maxrss * 1024
            if ended == process.pid:
                process.returncode = status
    if process.returncode != 0 or not output.startswith(platform):
        sys.exit(f"{output}\n{' '.join(command)} has failed")
    return Usage(seconds, peak, output)
