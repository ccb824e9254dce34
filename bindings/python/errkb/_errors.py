"""Failures and warnings."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Sequence
from types import FrameType

from ._values import FrozenList, Result


class Problem(Result):
    """Something wrong with one input or record."""

    __slots__ = ()
    _shown = ("message",)
    file: str | None
    line: int | None
    record: str | None
    field: str | None
    cause: str
    message: str
    """All of the above."""


class Error(Exception):
    """errkb refused or failed; the message names the file, the place and the cause."""

    def __init__(self, message: str, problems: Sequence[Problem] = ()) -> None:
        super().__init__(message)
        self.problems: Sequence[Problem] = FrozenList(problems)


class ArgumentError(Error, ValueError):
    """The call itself is wrong."""


class NotFoundError(Error, LookupError):
    """There is no such record, fix, outcome, component or runbook."""


class FileError(Error, OSError):
    """A file could not be read or written."""


class MissingFileError(FileError, FileNotFoundError):
    """A path that was named does not exist."""


class RecordError(Error, ValueError):
    """Records or rules are invalid; `problems` has every fault."""


class StoreError(Error):
    """The store is damaged, too new or another program's."""


class BusyError(StoreError):
    """Another process kept the store locked."""


class InputWarning(UserWarning):
    """Some of the input was not searched, or is probably not what was meant."""


def warn(message: str) -> None:
    """Points at the caller's own line, however deep in the package this is."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, InputWarning, stacklevel=level)
