"""`python -m errkb` is the `errkb` command, for where its folder is not on the PATH."""

from __future__ import annotations

import os
import signal
import sys
from pathlib import Path

import errkb


def main() -> int:
    # An editable install has two folders; a checkout that is not installed has its build.
    programs = [Path(folder, "bin/errkb") for folder in errkb.__path__]
    programs.append(Path(__file__).resolve().parent / "../../../build/errkb")
    program = next((path for path in programs if path.exists()), programs[0])
    # Python ignores this signal, which the command and its children would inherit.
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    try:
        os.execv(program, ["errkb", *sys.argv[1:]])
    except OSError as error:
        print(f"errkb: {program}: {error.strerror}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
