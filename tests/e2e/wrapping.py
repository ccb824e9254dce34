"""What the tests of `errkb run` share."""

import subprocess
import sys
from pathlib import Path

import pytest

NO_SPACE = "OSError: [Errno 28] No space left on device"
FAILS = ["sh", "-c", f"echo out; echo '{NO_SPACE}' >&2; exit 3"]


def python(code, *arguments):
    return [sys.executable, "-c", code, *arguments]


@pytest.fixture
def start(errkb):
    started = []

    def start(*command, **streams):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        arguments = [errkb.program, "run", "--", *command]
        started.append(subprocess.Popen(arguments, start_new_session=True, **(pipes | streams)))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


def children_of(process):
    pids = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
    return {Path(f"/proc/{pid}/comm").read_text().strip(): int(pid) for pid in pids}
