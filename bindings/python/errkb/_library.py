"""Loads liberrkb and declares the part of errkb.h that this package uses."""

from __future__ import annotations

import ctypes
import functools
import os
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import POINTER, c_char_p, c_int, c_size_t, c_void_p
from pathlib import Path
from typing import Any

OK, STOPPED = 0, 1
MODE_MATCH, MODE_SCAN, MODE_DIAGNOSE = 0, 1, 2

HitCallback = ctypes.CFUNCTYPE(c_int, c_void_p, c_void_p)


class Error(Exception):
    """The library refused or failed; the message names the file, place and cause."""


class ScannerOptions(ctypes.Structure):
    _fields_ = (
        ("struct_size", c_size_t),
        ("mode", c_int),
        ("least_severity", c_int),
        ("language", c_char_p),
        ("encoding", c_char_p),
        ("on_hit", HitCallback),
        ("user_data", c_void_p),
        ("environment", POINTER(c_char_p)),
        ("environment_count", c_size_t),
        ("tried", POINTER(c_char_p)),
        ("tried_count", c_size_t),
        ("since", c_char_p),
        ("until", c_char_p),
        ("nodes", c_char_p),
    )


_OUT = POINTER(c_void_p)
_PROTOTYPES: dict[str, tuple[Any, list[Any]]] = {
    "errkb_error_message": (c_char_p, [c_void_p, c_char_p]),
    "errkb_error_free": (None, [c_void_p]),
    "errkb_db_open": (c_int, [c_char_p, c_void_p, _OUT, _OUT]),
    "errkb_db_close": (None, [c_void_p]),
    "errkb_matcher_new": (c_int, [c_void_p, c_void_p, _OUT, _OUT]),
    "errkb_matcher_free": (None, [c_void_p]),
    "errkb_hit_json": (c_char_p, [c_void_p]),
    "errkb_scanner_new": (c_int, [c_void_p, POINTER(ScannerOptions), _OUT, _OUT]),
    "errkb_scanner_free": (None, [c_void_p]),
    "errkb_scanner_feed": (c_int, [c_void_p, c_char_p, c_size_t, _OUT]),
    "errkb_scanner_feed_paths": (c_int, [c_void_p, POINTER(c_char_p), c_size_t, _OUT]),
    "errkb_scanner_finish": (c_int, [c_void_p, _OUT, _OUT]),
    "errkb_report_json": (c_char_p, [c_void_p]),
    "errkb_report_free": (None, [c_void_p]),
}


@functools.cache
def library() -> ctypes.CDLL:
    """$ERRKB_LIBRARY, else the checkout's build, else the installed library."""
    built = Path(__file__).resolve().parent.joinpath("../../../build/liberrkb.so")
    name = os.environ.get("ERRKB_LIBRARY") or (str(built) if built.exists() else "liberrkb.so.0")
    try:
        loaded = ctypes.CDLL(name)
    except OSError as error:
        raise Error(f"{error}; build it with scripts/run, or set ERRKB_LIBRARY") from error
    for function, (result, arguments) in _PROTOTYPES.items():
        getattr(loaded, function).restype = result
        getattr(loaded, function).argtypes = arguments
    return loaded


def call(function: str, *arguments: object) -> None:
    """Calls a function that can fail, with its error parameter added."""
    error = c_void_p()
    if getattr(library(), function)(*arguments, ctypes.byref(error)) in (OK, STOPPED):
        return
    if not error:
        raise MemoryError
    message = library().errkb_error_message(error, None).decode()
    library().errkb_error_free(error)
    raise Error(message)


@contextmanager
def handle(function: str, release: str, *arguments: object) -> Iterator[c_void_p]:
    made = c_void_p()
    call(function, *arguments, ctypes.byref(made))
    try:
        yield made
    finally:
        getattr(library(), release)(made)
