"""What callers hand in, as paths and streams. Its type alone says what a value is."""

from __future__ import annotations

import ctypes
import io
import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple, Protocol, Union

from . import _declarations
from ._errors import ArgumentError, warn
from ._language import say
from ._library import c_text
from ._values import Result

CHUNK_SIZE = 1 << 20
_LONGEST_PATH = 4096
_LOG_NAME = re.compile(r"\S+\.(log|out|err|txt|jsonl?|gz|zst|xz|bz2|zip|tar|tgz)")


class Readable(Protocol):
    def read(self, size: int, /) -> str | bytes: ...


PathLike = Union[os.PathLike[str], os.PathLike[bytes]]
OneSource = Union[str, bytes, bytearray, memoryview, PathLike, Readable, BaseException]
Source = Union[OneSource, Iterable[OneSource]]
"""A str is always text, and only an os.PathLike is a path."""
Document = Union[str, bytes, PathLike, Readable, Mapping[str, Any], Result]


class NamedPath(NamedTuple):
    path: str

    def __fspath__(self) -> str:
        return self.path


class Stream(NamedTuple):
    name: str | None
    open: Callable[[], Callable[[], bytes]]
    """Gives a function for the next chunk. Text comes as UTF-8."""
    is_text: bool
    size: int | None = None
    """Known for what is in memory, which alone can be read twice."""


Input = Union[NamedPath, Stream]


def encoded(text: str) -> bytes:
    """The library reads a lone surrogate as U+FFFD."""
    return text.encode(errors="surrogatepass")


def text_of(exception: BaseException) -> str:
    """As Python prints it: with its traceback, its notes and the exceptions that led to it."""
    import traceback  # Slow to import, and seldom needed.

    return "".join(traceback.format_exception(type(exception), exception, exception.__traceback__))


def _in_memory(content: str | bytes | memoryview) -> Stream:
    def open_it() -> Callable[[], bytes]:
        parts = (content[at : at + CHUNK_SIZE] for at in range(0, len(content), CHUNK_SIZE))
        return lambda: _as_bytes(next(parts, b""))

    return Stream(None, open_it, isinstance(content, str), len(content))


def _as_bytes(chunk: str | bytes | memoryview) -> bytes:
    # Not bytes(chunk), which takes a number too.
    return encoded(chunk) if isinstance(chunk, str) else b"".join([chunk])


def _bytes_below(file: Any) -> Any:
    """The binary file under an unread UTF-8 text file, else the file itself.

    Python's text layer fails on broken bytes, and turns a progress bar's CRs into lines.
    """
    if not isinstance(file, io.TextIOWrapper) or file.encoding.lower() not in ("utf-8", "utf8"):
        return file
    try:
        # This changes nothing, and is refused once the text layer has read ahead.
        file.reconfigure(encoding=file.encoding, errors=file.errors)
    except io.UnsupportedOperation:
        return file
    return file.buffer


def _from_file(file: Any) -> Stream:
    name = getattr(file, "name", None)

    def open_it() -> Callable[[], bytes]:
        below = _bytes_below(file)
        # Unlike read, read1 does not wait for a pipe to fill the chunk.
        has_read1 = getattr(type(below), "read1", None) not in (None, io.BufferedIOBase.read1)
        read = below.read1 if has_read1 else below.read
        return lambda: _as_bytes(read(CHUNK_SIZE))

    return Stream(
        os.fsdecode(name) if isinstance(name, (str, bytes, os.PathLike)) else None,
        open_it,
        isinstance(file, io.TextIOBase) and _bytes_below(file) is file,
    )


def _warn_if_meant_as_path(text: str, lang: str) -> None:
    if len(text) > _LONGEST_PATH or "\n" in text:
        return
    # Path.exists raises for a text that is too long a name.
    if _LOG_NAME.fullmatch(text) or os.path.exists(text):  # noqa: PTH110
        warn(
            say(
                lang,
                f"a str is read as text; to read the file, pass pathlib.Path({text!r})",
                f"str 会被当作文本；要读取文件，请传入 pathlib.Path({text!r})",
            )
        )


def _input(source: object, lang: str) -> Input | None:
    if isinstance(source, str):
        _warn_if_meant_as_path(source, lang)
        return _in_memory(source)
    if isinstance(source, BaseException):
        return _in_memory(text_of(source))
    if isinstance(source, (bytes, bytearray, memoryview)):
        return _in_memory(source if isinstance(source, bytes) else bytes(source))
    # Before paths, since an open file of fsspec is both.
    if isinstance(source, io.IOBase):
        return _from_file(source)
    if isinstance(source, os.PathLike):
        return NamedPath(os.fsdecode(source))
    return _from_file(source) if hasattr(source, "read") else None


def _required_input(source: object, lang: str) -> Input:
    if found := _input(source, lang):
        return found
    kind = type(source).__name__
    raise TypeError(
        say(
            lang,
            f"expected text, bytes, a path, an open file or an exception, not {kind}",
            f"应为文本、字节、路径、已打开的文件或异常，而不是 {kind}",
        )
    )


def inputs_of(source: Source, lang: str, name: str | None = None) -> list[Input]:
    if found := _input(source, lang):
        inputs = [found]
    elif isinstance(source, Iterable) and not isinstance(source, Mapping):
        inputs = [_required_input(item, lang) for item in source]
    else:
        inputs = [_required_input(source, lang)]
    if name is None:
        return inputs
    if len(inputs) != 1 or not isinstance(only := inputs[0], Stream):
        raise ArgumentError(
            say(
                lang,
                "`name` is for one text, bytes or open file",
                "`name` 只适用于单个文本、字节串或已打开的文件",
            )
        )
    return [only._replace(name=name)]


def paths_of(source: Source, call: str, lang: str) -> list[NamedPath]:
    """For a call that takes nothing else."""
    inputs = [] if isinstance(source, str) else inputs_of(source, lang)
    paths = [found for found in inputs if isinstance(found, NamedPath)]
    if isinstance(source, str) or len(paths) < len(inputs):
        raise TypeError(
            say(
                lang,
                f"{call} takes only paths, as pathlib.Path; a str is text",
                f"{call} 只接受 pathlib.Path 形式的路径；str 会被当作文本",
            )
        )
    return paths


def encoding_for(inputs: Iterable[Input], encoding: str | None, lang: str) -> str | None:
    """Text is decoded already, whatever it looks like once it is encoded."""
    are_text = {isinstance(found, Stream) and found.is_text for found in inputs}
    if are_text == {True}:
        return "utf-8"
    if True in are_text and encoding is not None:
        raise text_among_bytes(lang)
    return encoding


def text_among_bytes(lang: str) -> ArgumentError:
    return ArgumentError(
        say(
            lang,
            "`encoding` is for bytes and paths, so text cannot be among them",
            "`encoding` 用于字节和路径，不能与文本混用",
        )
    )


def whole(stream: Stream) -> bytes:
    return b"".join(iter(stream.open(), b""))


def documents_of(given: object) -> Iterator[Any]:
    is_one = isinstance(given, (str, bytes, bytearray, memoryview, Mapping, os.PathLike))
    if not is_one and isinstance(given, Iterable) and not hasattr(given, "read"):
        yield from given
    else:
        yield given


def c_sources(documents: Iterable[Document], lang: str, first_number: int = 1) -> tuple[Any, int]:
    """An array of errkb_source, which keeps their bytes alive, and its length."""
    sources = []
    for number, document in enumerate(documents, first_number):
        if isinstance(document, Result):
            document = document.to_json()
        elif isinstance(document, Mapping):
            document = json.dumps(dict(document))
        found = _required_input(document, lang)
        if isinstance(found, NamedPath):
            sources.append(_declarations.Source(c_text(found)))
        else:
            content = whole(found)
            name = found.name or say(lang, f"<input {number}>", f"<输入 {number}>")
            pointer = ctypes.cast(ctypes.c_char_p(content), ctypes.c_void_p)
            sources.append(_declarations.Source(c_text(name), pointer, len(content)))
    return (_declarations.Source * len(sources))(*sources), len(sources)
