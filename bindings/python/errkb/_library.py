"""Finds liberrkb, calls it, and owns what it hands out."""

from __future__ import annotations

import ctypes
import functools
import json
import os
import sys
import weakref
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from . import _errors, _forking
from ._declarations import ERROR, FUNCTIONS, Chars, Format, Status
from ._language import say
from ._values import Json, views

_EXCEPTIONS: dict[int, type[_errors.Error]] = {
    Status.ERROR_ARGUMENT: _errors.ArgumentError,
    Status.ERROR_NOT_FOUND: _errors.NotFoundError,
    Status.ERROR_IO: _errors.FileError,
    Status.ERROR_RECORD: _errors.RecordError,
    Status.ERROR_STORE: _errors.StoreError,
    Status.ERROR_BUSY: _errors.BusyError,
}


def library_path() -> str:
    """$ERRKB_LIBRARY, else the package's own, else the checkout's build, else the system's."""
    if named := os.getenv("ERRKB_LIBRARY"):
        return named
    # An editable install spreads the package over several folders.
    folders = [Path(folder) for folder in sys.modules[__name__.partition(".")[0]].__path__]
    above = Path(__file__).resolve().parent.parent
    if above.parts[-2:] == ("bindings", "python"):
        folders.append(above.parent.parent / "build")
    found = (folder / "liberrkb.so" for folder in folders)
    return next((str(path) for path in found if path.exists()), "liberrkb.so.1")


@functools.cache
def _library() -> ctypes.CDLL:
    try:
        return ctypes.CDLL(library_path())
    except OSError as error:
        raise _errors.Error(
            say(
                None,
                f"{error}; build it with scripts/run, or set ERRKB_LIBRARY",
                f"{error}；请用 scripts/run 构建，或设置 ERRKB_LIBRARY",
            )
        ) from None


@functools.cache
def _function(name: str) -> Callable[..., Any]:
    try:
        function = _library()[f"errkb_{name}"]
    except AttributeError as error:
        raise _errors.Error(
            say(
                None,
                f"{error}; the library is of another version than this package",
                f"{error}；该库与此 Python 包的版本不一致",
            )
        ) from None
    function.restype, *parameters = FUNCTIONS[name]
    function.argtypes = parameters
    return function


def invoke(name: str, *arguments: object) -> Any:
    """Calls errkb_NAME. Other threads run meanwhile."""
    function = _function(name)
    with _forking.entry():
        return function(*arguments)


def _release(free: Callable[..., Any], pointer: Any, generation: int) -> None:
    if pointer and generation == _forking.generation:
        with _forking.own_lock():
            free(pointer)


class Handle:
    """Owns what arrives through an output parameter. ctypes takes it for the pointer itself.

    Close one that has a single user: Python drops a KeyboardInterrupt that lands in a finaliser.
    """

    def __init__(self, free: str) -> None:
        self.pointer = self._as_parameter_ = FUNCTIONS[free][1]()
        self._generation = _forking.generation
        self.close = weakref.finalize(
            self, _release, _function(free), self.pointer, self._generation
        )
        self.close.atexit = False  # Another thread may still be using it.

    @property
    def is_inherited(self) -> bool:
        """Of a parent process, whose threads may have been in the midst of using it."""
        return self._generation != _forking.generation

    def __enter__(self) -> Handle:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def call(name: str, *arguments: object, lang: str) -> bool:
    """Calls a function that can fail, less its error parameter. False if a callback stopped it."""
    error = ERROR()
    status: int = invoke(name, *arguments, ctypes.byref(error))
    if status <= Status.STOPPED:
        return status == Status.OK
    try:
        if status == Status.ERROR_MEMORY:
            raise MemoryError
        problems = json.loads(invoke("error_json", error, lang.encode()))["problems"]
        raise _EXCEPTIONS.get(status, _errors.Error)(
            invoke("error_message", error, lang.encode()).decode(),
            views(_errors.Problem, problems, lang),
        )
    finally:
        invoke("error_free", error)


def make(name: str, *arguments: object, free: str, lang: str) -> Handle:
    """Calls a function whose last output is released with `free`."""
    made = Handle(free)
    call(name, *arguments, ctypes.byref(made.pointer), lang=lang)
    return made


def text_from(name: str, *arguments: object, lang: str) -> str:
    with make(name, *arguments, free="string_free", lang=lang) as made:
        text: Chars = made.pointer
        return (text.value or b"").decode()


def json_from(name: str, *arguments: object, lang: str) -> Json:
    document: Json = json.loads(text_from(name, *arguments, lang=lang))
    return document


def report_json(report: Handle) -> Json:
    """Closes the report."""
    with report:
        text = invoke("report_json", report)
    if text is None:
        raise MemoryError
    document: Json = json.loads(text)
    return document


def render(document: str, format: Format, lang: str) -> str:
    return text_from("render", c_text(document), format, lang.encode(), lang=lang)


def c_text(text: str | os.PathLike[str]) -> bytes:
    if isinstance(text, str):
        encoded = text.encode(errors="surrogateescape")
    elif isinstance(text, os.PathLike):
        encoded = os.fsencode(text)
    else:
        kind = type(text).__name__
        raise TypeError(say(None, f"expected a str, not {kind}", f"应为 str，而不是 {kind}"))
    if b"\0" in encoded:
        raise _errors.ArgumentError(
            say(None, f"{text!r} holds a NUL character", f"{text!r} 含有 NUL 字符")
        )
    return encoded


def c_texts(texts: str | Iterable[str | os.PathLike[str]]) -> tuple[Any, int]:
    """An array and its length. A str is one text, not its characters."""
    encoded = [c_text(text) for text in ([texts] if isinstance(texts, str) else texts)]
    return (ctypes.c_char_p * len(encoded))(*encoded), len(encoded)


def c_count(number: int, name: str, least: int, lang: str) -> int:
    """For an unsigned parameter, which ctypes would wrap round without a word."""
    if number < least:
        raise _errors.ArgumentError(
            say(
                lang,
                f"`{name}` must be at least {least}, not {number}",
                f"`{name}` 至少应为 {least}，而不是 {number}",
            )
        )
    return min(number, 2**32 - 1)
