"""Ties relative paths to the folder that was current when a lazy scan was asked for."""

from __future__ import annotations

import os
from collections.abc import Sequence

from ._sources import Input, NamedPath
from ._values import Json


class Anchor:
    """The library reads absolute paths, and the caller sees them as they were given."""

    def __init__(self, inputs: Sequence[Input]) -> None:
        self.inputs = list(inputs)
        self._prefix = ""
        relative = [
            (index, found.path)
            for index, found in enumerate(inputs)
            if isinstance(found, NamedPath) and found.path[:1] not in ("", "/")
        ]
        # A folder may be in use though those above it are closed.
        if not relative or not os.access(folder := os.getcwd(), os.X_OK):  # noqa: PTH109
            return
        # A Path has no "." among its parts, so none that was absolute starts with this.
        prefix = folder.rstrip("/") + "/./"
        for index, path in relative:
            self.inputs[index] = NamedPath(prefix + path)
        self._prefix = os.fsencode(prefix).decode(errors="replace")

    def restore_hits(self, hits: list[Json]) -> list[Json]:
        if prefix := self._prefix:
            for hit in hits:
                if file := hit["file"]:
                    hit["file"] = file.removeprefix(prefix)
        return hits

    def restore_problems(self, problems: list[Json]) -> list[Json]:
        for problem in problems:
            for key in "file", "cause", "message":
                if problem[key]:
                    problem[key] = problem[key].replace(self._prefix, "")
        return problems
