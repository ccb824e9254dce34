"""Labels a column of messages in one call of the library."""

from __future__ import annotations

import ctypes
from collections.abc import Iterable
from typing import Any

import numpy
import pandas

from ._declarations import ScannerOptions
from ._frames import SEVERITY, column
from ._job import Job, Progress
from ._language import say
from ._library import Handle, make, report_json
from ._scanning import with_warnings
from ._sources import encoded, text_among_bytes, text_of
from ._values import Json

_NO_LABEL = -1
_COLUMNS = {"id": "category", "signature": "category", "severity": SEVERITY, "general": "boolean"}


def _as_series(messages: Any, lang: str) -> pandas.Series[Any]:
    if isinstance(messages, pandas.Series):
        return messages
    if isinstance(messages, (str, bytes, pandas.DataFrame)) or not isinstance(messages, Iterable):
        kind = type(messages).__name__
        raise TypeError(
            say(
                lang,
                f"expected one column of messages, not {kind}",
                f"应为一列消息，而不是 {kind}",
            )
        )
    return pandas.Series(messages if isinstance(messages, dict) else list(messages), dtype=object)


def _as_bytes(value: object, place: object, lang: str) -> bytes:
    if isinstance(value, (bytes, bytearray)):
        return bytes(value)
    if isinstance(value, (str, BaseException)):
        return encoded(value if isinstance(value, str) else text_of(value))
    kind = type(value).__name__
    raise TypeError(
        say(
            lang,
            f"row {place!r}: expected text, bytes or an exception, not {kind}",
            f"第 {place!r} 行：应为文本、字节或异常，而不是 {kind}",
        )
    )


def _label_all(
    matcher: Handle, messages: pandas.Series[Any], options: ScannerOptions, progress: Progress
) -> tuple[Any, Json]:
    """For each message an index into the report's matches, and that report."""
    lang = options.language.decode()
    values = messages.tolist()
    try:
        parts = list(map(str.encode, values))
        options.encoding = b"utf-8"
    except (TypeError, UnicodeEncodeError):
        if options.encoding and any(isinstance(value, (str, BaseException)) for value in values):
            raise text_among_bytes(lang) from None
        parts = [_as_bytes(value, place, lang) for place, value in zip(messages.index, values)]
    offsets = numpy.zeros(len(parts) + 1, numpy.uint64)
    numpy.cumsum(numpy.fromiter(map(len, parts), numpy.uint64, len(parts)), out=offsets[1:])
    labels = numpy.empty(len(parts), numpy.int32)
    job = Job(lang, progress)
    options.on_progress = job.progress_callback()
    arguments = (
        b"".join(parts),
        offsets.ctypes.data_as(ctypes.POINTER(ctypes.c_uint64)),
        len(parts),
        labels.ctypes.data_as(ctypes.POINTER(ctypes.c_int32)),
    )
    del values, parts
    report = job.result(
        lambda: make("matcher_label", matcher, options, *arguments, free="report_free", lang=lang)
    )
    return labels, with_warnings(report_json(report), lang)


def label(
    matcher: Handle, messages: Any, options: ScannerOptions, progress: Progress
) -> pandas.DataFrame:
    series = _as_series(messages, options.language.decode())
    is_present = series.notna().to_numpy()
    present = series[is_present]
    labels = numpy.full(len(series), _NO_LABEL, numpy.int32)
    if isinstance(present.dtype, pandas.CategoricalDtype):
        used = present.cat.remove_unused_categories().cat
        found, report = _label_all(matcher, used.categories.to_series(), options, progress)
        labels[is_present] = found[used.codes.to_numpy()]
    else:
        labels[is_present], report = _label_all(matcher, present, options, progress)

    def spread(key: str) -> Any:
        of_records: Any = column([match[key] for match in report["matches"]], _COLUMNS[key]).array
        return of_records.take(labels, allow_fill=True)

    return pandas.DataFrame({key: spread(key) for key in _COLUMNS}, index=series.index)
