"""Turns the wheel that scikit-build-core made into a self-contained one, with auditwheel.

auditwheel leaves libstdc++ to the system, but RHEL 8's is too old. A second copy under another
file name is not enough: the loader merges some of its symbols with those of the copy that numpy
or torch loaded, and the two then corrupt each other's locales. So the symbols of all bundled
libraries get names of their own first.
"""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

import licences
import symbol_versions

PLATFORM = "manylinux_2_28_x86_64"
SYSROOT = "x86_64-conda-linux-gnu/sysroot/lib64"
# The unwinder must be one for the whole process, and the system's is new enough.
LEFT_TO_SYSTEM = {"libgcc_s.so.1"}
# auditwheel bundles only what it does not know as a system library.
NEW_NAMES = {"libstdc++.so.6": "libstdc++-errkb.so.6", "libz.so.1": "libz-errkb.so.1"}
SYMBOL_PREFIX = "errkb."
# Under these names, auditwheel would take the versions for demands on the system's libstdc++.
BUNDLED_VERSIONS = ("GLIBCXX_", "CXXABI_")


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def needed_by(binary: Path) -> list[str]:
    return run("patchelf", "--print-needed", binary).split()


def libraries_of(binaries: Iterable[Path], toolchain: Path) -> list[Path]:
    """The toolchain's libraries that the binaries need, directly or not."""
    found: list[Path] = []
    waiting = list(binaries)
    while waiting:
        for name in needed_by(waiting.pop()):
            library = toolchain / "lib" / name
            if library.exists() and library not in found and name not in LEFT_TO_SYSTEM:
                found.append(library)
                waiting.append(library)
    return found


def symbols_of(libraries: Iterable[Path]) -> set[str]:
    listing = run("x86_64-conda-linux-gnu-nm", "--dynamic", "--defined-only", *libraries)
    rows = (line.split() for line in listing.splitlines())
    # Kind A is the name of a version.
    return {row[2].partition("@")[0] for row in rows if len(row) == 3 and row[1] != "A"}


def write_new_symbols(libraries: list[Path], toolchain: Path, path: Path) -> None:
    glibc = [toolchain / SYSROOT / name for name in ("libc.so.6", "libm.so.6", "libpthread.so.0")]
    symbols = sorted(symbols_of(libraries) - symbols_of(glibc))
    path.write_text("".join(f"{symbol} {SYMBOL_PREFIX}{symbol}\n" for symbol in symbols))


def make_private(binary: Path, new_symbols: Path) -> None:
    symbol_versions.lower_case(binary, BUNDLED_VERSIONS)
    run("patchelf", "--rename-dynamic-symbols", new_symbols, binary)
    for name in NEW_NAMES.keys() & needed_by(binary):
        run("patchelf", "--replace-needed", name, NEW_NAMES[name], binary)
    if binary.name in NEW_NAMES.values():
        run("patchelf", "--set-soname", binary.name, binary)


def bundle(toolchain: Path, wheel: Path, stages: Path) -> None:
    run(sys.executable, "-m", "wheel", "unpack", "--dest", stages / "unpacked", wheel)
    (tree,) = (stages / "unpacked").iterdir()
    (launcher,) = tree.glob("*.data/scripts/errkb")
    (information,) = tree.glob("*.dist-info")
    library, command = tree / "errkb/liberrkb.so", tree / "errkb/bin/errkb"
    libraries = libraries_of([library, command], toolchain)
    licences.write(toolchain, libraries, information / "licenses")

    copies = stages / "libraries"
    copies.mkdir()
    new_symbols = stages / "symbols.txt"
    write_new_symbols(libraries, toolchain, new_symbols)
    for original in libraries:
        copy = copies / NEW_NAMES.get(original.name, original.name)
        shutil.copy(original, copy)
        run("x86_64-conda-linux-gnu-strip", "--strip-debug", copy)
        make_private(copy, new_symbols)
    # The compiler wrote the toolchain's path into each.
    for binary in launcher, library:
        run("patchelf", "--remove-rpath", binary)
    run("patchelf", "--set-rpath", "$ORIGIN/..", command)
    for binary in library, command:
        make_private(binary, new_symbols)

    (stages / "private").mkdir()
    run(sys.executable, "-m", "wheel", "pack", "--dest-dir", stages / "private", tree)
    repair = [sys.executable, "-m", "auditwheel", "repair", "--plat", PLATFORM, "--only-plat"]
    subprocess.run(
        [*repair, "--wheel-dir", stages / "repaired", stages / "private" / wheel.name],
        env=os.environ | {"LD_LIBRARY_PATH": "", "AUDITWHEEL_LD_LIBRARY_PATH": str(copies)},
        check=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("toolchain", type=Path)
    parser.add_argument("wheel", type=Path)
    parser.add_argument("stages", type=Path, help="for the steps; the result is in repaired/")
    arguments = parser.parse_args()
    bundle(arguments.toolchain, arguments.wheel, arguments.stages)


if __name__ == "__main__":
    main()
