"""Looks errors up in errkb, through its C API."""

from __future__ import annotations

import ctypes
import json
import os
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ._library import (
    MODE_DIAGNOSE,
    MODE_MATCH,
    MODE_SCAN,
    Error,
    HitCallback,
    ScannerOptions,
    call,
    handle,
    library,
)
from ._results import DeadEnd, Hit, Match, Workaround, from_json
from ._verdict import Evidence, Step, Symptom, UnknownError, Verdict, verdict_from_json

__all__ = [
    "DeadEnd",
    "Error",
    "Evidence",
    "Hit",
    "Match",
    "Step",
    "Symptom",
    "UnknownError",
    "Verdict",
    "Workaround",
    "diagnose",
    "match",
    "scan",
]


def match(
    text: str | bytes,
    *,
    lang: str = "en",
    env: Mapping[str, str] | None = None,
    tried: Sequence[str] = (),
    encoding: str | None = None,
) -> list[Match]:
    """The records found in a pasted error, best first.

    `env` is such as {"torch": "2.4.1"}, `tried` the ids of fixes to leave out, and `encoding` that
    of bytes.
    """
    if isinstance(text, str):
        text, encoding = text.encode(errors="replace"), "utf-8"
    options = _options(MODE_MATCH, encoding, language=lang.encode())
    options.environment, options.environment_count = _settings(env)
    options.tried, options.tried_count = _array([tried] if isinstance(tried, str) else tried)
    report = _run(options, "errkb_scanner_feed", text, len(text))
    return [from_json(Match, found) for found in report["matches"]]


def scan(path: str | os.PathLike[str], *, encoding: str | None = None) -> list[Hit]:
    """Every hit in a file, or in the files below a folder, in input order.

    A file in the folder that cannot be scanned gives a warning.
    """
    lines: list[bytes] = []
    hit_json = library().errkb_hit_json

    def keep(hit: int, _: int | None) -> int:
        lines.append(hit_json(hit))
        return 0

    options = _options(MODE_SCAN, encoding, on_hit=HitCallback(keep))
    _run(options, "errkb_scanner_feed_paths", _one_path(path), 1, lenient=Path(path).is_dir())
    return [from_json(Hit, json.loads(line)) for line in lines]


def diagnose(
    path: str | os.PathLike[str],
    *,
    lang: str = "en",
    env: Mapping[str, str] | None = None,
    since: str = "",
    until: str = "",
    nodes: str = "",
    encoding: str | None = None,
) -> Verdict:
    """The verdict on one job, from a file or a folder of its evidence.

    `since`, `until` ("2025-03-06T17:42") and `nodes` ("gpu[01-04]") override what is inferred.
    """
    options = _options(MODE_DIAGNOSE, encoding, language=lang.encode())
    options.since, options.until, options.nodes = since.encode(), until.encode(), nodes.encode()
    options.environment, options.environment_count = _settings(env)
    return verdict_from_json(_run(options, "errkb_scanner_feed_paths", _one_path(path), 1))


def _one_path(path: str | os.PathLike[str]) -> ctypes.Array[ctypes.c_char_p]:
    name = os.fsencode(path)
    if b"\0" in name:
        raise ValueError("embedded null byte")
    return (ctypes.c_char_p * 1)(name)


def _settings(env: Mapping[str, str] | None) -> tuple[ctypes.Array[ctypes.c_char_p], int]:
    return _array([f"{name}={value}" for name, value in (env or {}).items()])


def _array(texts: Sequence[str]) -> tuple[ctypes.Array[ctypes.c_char_p], int]:
    return (ctypes.c_char_p * len(texts))(*(text.encode() for text in texts)), len(texts)


def _options(mode: int, encoding: str | None, **others: object) -> ScannerOptions:
    return ScannerOptions(
        struct_size=ctypes.sizeof(ScannerOptions),
        mode=mode,
        encoding=encoding.encode() if encoding else None,
        **others,
    )


def _run(options: ScannerOptions, feed: str, *arguments: object, lenient: bool = False) -> Any:
    with (
        handle("errkb_db_open", "errkb_db_close", None, None) as db,
        handle("errkb_matcher_new", "errkb_matcher_free", db, None) as matcher,
        handle("errkb_scanner_new", "errkb_scanner_free", matcher, options) as scanner,
    ):
        call(feed, scanner, *arguments)
        with handle("errkb_scanner_finish", "errkb_report_free", scanner) as finished:
            report = json.loads(library().errkb_report_json(finished))
    if report["problems"] and not lenient:
        raise Error("\n".join(problem["message"] for problem in report["problems"]))
    for warning in report["problems"] + report["warnings"]:
        warnings.warn(warning["message"], stacklevel=3)
    return report
