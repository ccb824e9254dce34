"""Lists files through fsspec as the command lists them, and reads them for the library."""

from __future__ import annotations

import ctypes
import errno
import os
import re
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from ._errors import FileError, MissingFileError
from ._extras import require
from ._language import say

fsspec = require("fsspec", extra="dask")

Info = Mapping[str, Any]
Excludes = Callable[[str, str], bool]
"""Of a name, and the folder that was asked for."""
_WILDCARD = re.compile(r"[*?[]")
# Each kind of file system has its own word for it.
_MODIFIED_KEYS = ("mtime", "LastModified", "last_modified", "updated")
_ERRNOS = {
    FileNotFoundError: errno.ENOENT,
    PermissionError: errno.EACCES,
    IsADirectoryError: errno.EISDIR,
    NotADirectoryError: errno.ENOTDIR,
}
# A remote file system reads this far ahead, also of the head that every part looks at.
_READ_AHEAD_BYTES = 8 << 20


@dataclass(frozen=True)
class File:
    system: Any
    path: str
    name: str
    """As the user spelt its start, which is how the command names it."""
    folder: str | None
    size: int = 0
    modified: int = 0
    failure: int = 0
    """The errno of one that could not be listed, for the library to report in its turn."""


def errno_of(error: OSError) -> int:
    """Raises what is not the file's own fault, so that the task fails and can be tried again."""
    known = (number for kind, number in _ERRNOS.items() if isinstance(error, kind))
    number = next(known, error.errno)
    if not number or isinstance(error, (ConnectionError, TimeoutError)):
        raise error
    return number


def files_of(
    typed: str, storage_options: Mapping[str, Any], is_excluded: Excludes, lang: str
) -> Iterator[File]:
    """Those that a path or glob names, and those below the folders that it names."""
    system, path = fsspec.core.url_to_fs(typed, **storage_options)
    if not _WILDCARD.search(path) or system.exists(path):
        try:
            info = system.info(path)
        except OSError as error:
            number = errno_of(error)
            kind = MissingFileError if number == errno.ENOENT else FileError
            raise kind(f"{typed}: {os.strerror(number)}") from error
        yield from _Walk(system, typed, is_excluded).visit(path, typed, info)
        return
    matches: Mapping[str, Info] = system.glob(path, detail=True)
    if not matches:
        raise MissingFileError(say(lang, f"{typed}: nothing matches", f"{typed}：没有匹配的文件"))
    for match in sorted(matches):
        # `**` also matches what is below a folder that it has matched.
        if not any(match[: slash.start()] in matches for slash in re.finditer("/", match)):
            name = _name_of(match, typed, system)
            yield from _Walk(system, name, is_excluded).visit(match, name, matches[match])


def _name_of(path: str, glob: str, system: Any) -> str:
    start = glob[: _WILDCARD.split(glob, 1)[0].rfind("/") + 1]
    root = system._strip_protocol(start or ".").rstrip("/") + "/"
    if "::" in glob or not (path + "/").startswith(root):
        return str(system.unstrip_protocol(path))
    return start + path[len(root) :] or "."


class _Walk:
    """Goes through one path in order of name, following links, and into each folder once."""

    def __init__(self, system: Any, typed: str, is_excluded: Excludes) -> None:
        self._system = system
        self._typed = typed
        self._is_excluded = is_excluded
        self._visited: set[str] = set()

    def visit(
        self, path: str, name: str, info: Info, above: tuple[str, ...] = ()
    ) -> Iterator[File]:
        folder = self._typed if above else None
        try:
            if info.get("islink") or info["type"] == "link":
                info = self._system.info(path)
            if info["type"] == "directory":
                if above and self._is_excluded(name, self._typed):
                    return
                children = self._enter(path, above)
            elif info["type"] == "file" or not above:
                size, modified = info.get("size") or 0, self._modified(path, info)
                yield File(self._system, path, name, folder, size, modified)
                return
            else:
                return
        except OSError as error:
            yield File(self._system, path, name, folder, failure=errno_of(error))
            return
        start = name if name.endswith("/") else name + "/"
        above = (*above, self._identity(path))
        for child in sorted(children, key=os.fsencode):
            yield from self.visit(child, start + child.rpartition("/")[2], children[child], above)

    def _identity(self, path: str) -> str:
        return str(Path(path).resolve()) if getattr(self._system, "local_file", False) else path

    def _enter(self, path: str, above: tuple[str, ...]) -> dict[str, Info]:
        identity = self._identity(path)
        if identity in above:
            raise OSError(errno.ELOOP, os.strerror(errno.ELOOP))
        if identity in self._visited:
            return {}
        self._visited.add(identity)
        children = {info["name"].rstrip("/"): info for info in self._system.ls(path, detail=True)}
        children.pop(path.rstrip("/"), None)  # An object store may list a folder's own marker.
        return children

    def _modified(self, path: str, info: Info) -> int:
        when = next((info[key] for key in _MODIFIED_KEYS if key in info), None)
        if not isinstance(when, (int, float, datetime)):
            try:
                when = self._system.modified(path)
            except NotImplementedError:
                when = time.time()
        return int(when.timestamp() if isinstance(when, datetime) else when)


class Reader:
    """Opens its file when it is first read: the library may not want it at all."""

    def __init__(self, file: File) -> None:
        self._file = file
        self._opened: Any = None
        self._offset = 0
        self.failure = 0
        """The errno of the last read."""

    def read(self, buffer: int, capacity: int, offset: int, length: Any, _: object) -> None:
        self.failure = self._file.failure
        try:
            length[0] = 0 if self.failure else self._read(buffer, capacity, offset)
        except OSError as error:
            self.failure = errno_of(error)

    def _read(self, buffer: int, capacity: int, offset: int) -> int:
        if self._opened is None:
            file = self._file
            self._opened = file.system.open(file.path, "rb", block_size=_READ_AHEAD_BYTES)
        if offset != self._offset:
            self._opened.seek(offset)
        self._offset = -1  # Not known after a failure.
        content: bytes = self._opened.read(capacity)[:capacity]
        ctypes.memmove(buffer, content, len(content))
        self._offset = offset + len(content)
        return len(content)

    def close(self) -> None:
        if self._opened is not None:
            self._opened.close()
