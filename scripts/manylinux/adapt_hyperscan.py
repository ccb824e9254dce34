"""Makes a copy of the host's Hyperscan load with glibc 2.28.

conda-forge's Vectorscan is compiled for its builder's CPU, AVX-512 included, and building it
from source takes longer than all of errkb. Debian's picks its code for the CPU at run time, and
needs just two symbols of a newer glibc, both of which it can do without.
"""

from __future__ import annotations

import argparse
import subprocess
import sys
from pathlib import Path

import symbol_versions

NEWEST_GLIBC = (2, 28)
OLDEST_VERSION = "GLIBC_2.2.5"
# Version 2.29 of pow differs only in having dropped SVID error handling.
HAS_OLDER_VERSION = {"pow"}
# A hint that lets C++ skip atomic operations; 0 is always right.
HINT = "__libc_single_threaded"


def is_too_new(version: str) -> bool:
    family, _, number = version.partition("_")
    if family != "GLIBC":
        return False
    return not number[0].isdigit() or tuple(map(int, number.split("."))) > NEWEST_GLIBC


def supply_hint(library: Path, compiler: str) -> None:
    name = "libsingle_threaded.so"
    subprocess.run(
        [compiler, "-shared", "-fPIC", f"-Wl,-soname,{name}", "-xc", "-", "-o", name],
        input=f"char {HINT} = 0;".encode(),
        cwd=library.parent,
        check=True,
    )
    for change in (
        ("--clear-symbol-version", HINT),
        ("--add-needed", name),
        ("--set-rpath", "$ORIGIN"),
    ):
        subprocess.run(["patchelf", *change, library], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, help="the copy, which is changed in place")
    parser.add_argument("compiler", help="a C compiler for glibc 2.28")
    arguments = parser.parse_args()
    affected = symbol_versions.replace(arguments.library, is_too_new, OLDEST_VERSION)
    if unknown := affected - HAS_OLDER_VERSION - {HINT}:
        sys.exit(
            f"errkb: this system's Hyperscan needs {', '.join(sorted(unknown))} of a glibc newer "
            "than 2.28; build the wheel on Debian 12"
        )
    if HINT in affected:
        supply_hint(arguments.library, arguments.compiler)


if __name__ == "__main__":
    main()
