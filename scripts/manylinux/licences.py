"""The licences of the toolchain's packages.

As a program, it copies them from micromamba's cache into the toolchain, which outlives the cache.
"""

from __future__ import annotations

import json
import shutil
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

# Code that is compiled or linked into errkb's own files, so that no library stands for it.
COMPILED_IN = {"cli11", "libarchive", "libboost-headers", "nlohmann_json"}
# SQLite is in the public domain, and has no licence to carry.
WITHOUT_TEXT = {"libsqlite"}
# Their licences are in the toolchain's host-licences; the second is errkb's own one line.
FROM_HOST = {"lib/libhs.so.5", "lib/libsingle_threaded.so"}
INTRODUCTION = """\
This wheel holds the software listed below. The folders here have the licences, which apply to
that software and not to errkb. The libraries' file and symbol names were changed, to keep them
apart from other copies in the same process.

"""
DEBIAN_TEXTS = Path("/usr/share/common-licenses")


def packages(toolchain: Path) -> Iterator[dict[str, Any]]:
    for record in sorted(toolchain.glob("conda-meta/*.json")):
        yield json.loads(record.read_text(encoding="utf-8"))


def keep(toolchain: Path) -> None:
    for package in packages(toolchain):
        texts = Path(package["extracted_package_dir"], "info/licenses")
        if texts.is_dir():
            shutil.copytree(texts, toolchain / "conda-licences" / package["name"])


def copy_texts(toolchain: Path, name: str, folder: Path) -> None:
    kept = toolchain / "conda-licences" / name
    if name == "libstdcxx":
        # The package has only the exception to the GPL.
        shutil.copytree(toolchain / "share/licenses/libstdc++", folder)
        shutil.copy(DEBIAN_TEXTS / "GPL-3", folder)
    elif kept.is_dir():
        shutil.copytree(kept, folder)
    elif name not in WITHOUT_TEXT:
        sys.exit(f"errkb: the wheel would bundle {name}, whose package has no licence text")


def write(toolchain: Path, libraries: Iterable[Path], folder: Path) -> None:
    """Fills the folder with the licences of the libraries and of what is compiled in."""
    unowned = {f"lib/{library.resolve().name}" for library in libraries} - FROM_HOST
    shutil.copytree(toolchain / "host-licences", folder)
    lines = [f"{path.name}, from Debian" for path in folder.iterdir()]
    for package in packages(toolchain):
        if package["name"] in COMPILED_IN or unowned.intersection(package["files"]):
            unowned.difference_update(package["files"])
            copy_texts(toolchain, package["name"], folder / package["name"])
            lines.append("{name} {version}, from conda-forge: {license}".format_map(package))
    if unowned:
        sys.exit(f"errkb: the licence of {', '.join(sorted(unowned))} is not known")
    (folder / "README.txt").write_text(INTRODUCTION + "".join(f"{x}\n" for x in sorted(lines)))


if __name__ == "__main__":
    keep(Path(sys.argv[1]))
