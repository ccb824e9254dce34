"""Runs the command under caps, so that a runaway fails its test rather than the machine."""

import shlex

from conftest import BUILD

MIB = 2**20


def cap(errkb, memory_mib=400, cpu_s=30):
    """CPU time, unlike the clock, does not run while the machine is busy with other things."""
    errkb.program = errkb.folder / "capped-errkb"
    errkb.program.write_text(
        f"#!/bin/sh\nulimit -d {memory_mib * 1024} && ulimit -t {cpu_s} &&\n"
        f'exec {shlex.quote(str(BUILD / "errkb"))} "$@"\n'
    )
    errkb.program.chmod(0o755)
