"""Edits the symbol versions of an ELF file, which patchelf cannot."""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from elftools.elf.elffile import ELFFile
from elftools.elf.gnuversions import GNUVerDefSection, GNUVerNeedSection, GNUVerSymSection
from elftools.elf.hash import ELFHashTable

WORD = struct.Struct("<I")


@dataclass(frozen=True)
class Version:
    """One that the file needs or defines, with the places of its fields in the file."""

    name: str
    number: int
    hash_at: int
    name_offset_at: int
    name_at: int


def versions_of(elf: ELFFile) -> Iterator[Version]:
    for section in elf.iter_sections():
        if not isinstance(section, (GNUVerNeedSection, GNUVerDefSection)):
            continue
        strings, entry_at = section.stringtable["sh_offset"], section["sh_offset"]
        for entry, names in section.iter_versions():
            if isinstance(section, GNUVerDefSection):
                own, at = next(names), entry_at + entry["vd_aux"]
                yield Version(
                    own.name, entry["vd_ndx"], entry_at + 8, at, strings + own["vda_name"]
                )
                entry_at += entry["vd_next"]
                continue
            at = entry_at + entry["vn_aux"]
            for need in names:
                yield Version(need.name, need["vna_other"], at, at + 8, strings + need["vna_name"])
                at += need["vna_next"]
            entry_at += entry["vn_next"]


def replace(binary: Path, is_chosen: Callable[[str], bool], other: str) -> set[str]:
    """Makes the chosen versions into another one of the file's. Returns the symbols affected."""
    with binary.open("r+b") as file:
        elf = ELFFile(file)
        versions = list(versions_of(elf))
        chosen = [version for version in versions if is_chosen(version.name)]
        numbers = {version.number for version in chosen}
        symbols = elf.get_section_by_name(".gnu.version")
        assert isinstance(symbols, GNUVerSymSection)
        affected = {symbol.name for symbol in symbols.iter_symbols() if symbol["ndx"] in numbers}
        file.seek(next(version for version in versions if version.name == other).name_offset_at)
        name_offset = file.read(WORD.size)
        for version in chosen:
            file.seek(version.name_offset_at)
            file.write(name_offset)
            file.seek(version.hash_at)
            file.write(WORD.pack(ELFHashTable.elf_hash(other)))
    return affected


def lower_case(binary: Path, prefixes: tuple[str, ...]) -> None:
    """Gives versions new names of the same length, so that nothing in the file moves."""
    with binary.open("r+b") as file:
        for version in list(versions_of(ELFFile(file))):
            if version.name.startswith(prefixes):
                file.seek(version.name_at)
                file.write(version.name.lower().encode())
                file.seek(version.hash_at)
                file.write(WORD.pack(ELFHashTable.elf_hash(version.name.lower())))
