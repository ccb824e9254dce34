"""Results as DataFrames, with the same types whether or not there are rows."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ._extras import require
from ._matches import in_characters
from ._values import Json

if TYPE_CHECKING:
    import numpy
    import pandas
else:
    pandas = require("pandas", extra="pandas")
    numpy = require("numpy", extra="pandas")

SEVERITY = pandas.CategoricalDtype(["info", "warning", "error"], ordered=True)
_TIME = "datetime64[s]"
_ROWS_AT_ONCE = 10_000

_HIT_COLUMNS: dict[str, Any] = {
    "file": "category",
    "line": "int64",
    "time": _TIME,
    "id": "category",
    "severity": SEVERITY,
    "text": "string",
    "captures": "object",
    "span_begin": "int64",
    "span_end": "int64",
    "byte_offset": "int64",
    "byte_length": "int64",
}
_ADVICE_COLUMNS: dict[str, Any] = {
    "id": "category",
    "signature": "string",
    "severity": SEVERITY,
    "general": "boolean",
    "root_cause": "string",
    "first_fix": "string",
    "count": "int64",
}
_MATCH_COLUMNS = _ADVICE_COLUMNS | {
    key: _HIT_COLUMNS[key] for key in ("file", "line", "text", "captures")
}
_SUMMARY_COLUMNS = _ADVICE_COLUMNS | {
    "template": "string",
    "files": "Int64",
    "first": _TIME,
    "last": _TIME,
    "sample": "string",
}


def column(values: Sequence[Any], kind: Any) -> pandas.Series[Any]:
    if kind == _TIME:
        return pandas.Series(numpy.array(values, dtype=_TIME))
    if isinstance(kind, str) and kind == "category":
        # Left to itself, pandas gives the categories of an empty column another type.
        names = pandas.Index(sorted(set(values) - {None}), dtype=str)
        kind = pandas.CategoricalDtype(names)
    series: pandas.Series[Any] = pandas.Series(values, dtype=kind)
    return series


def _frame(rows: Iterable[Json], kinds: Mapping[str, Any]) -> pandas.DataFrame:
    columns: dict[str, list[Any]] = {key: [] for key in kinds}
    remaining = iter(rows)
    while batch := list(itertools.islice(remaining, _ROWS_AT_ONCE)):
        for key, values in columns.items():
            values += [row.get(key) for row in batch]
    return pandas.DataFrame({key: column(columns.pop(key), kind) for key, kind in kinds.items()})


def hits_frame(rows: Iterable[Json]) -> pandas.DataFrame:
    """From the lines of `errkb scan --format jsonl`."""

    def with_span(row: Json) -> Json:
        begin, end = in_characters(row["span"], row["text"])
        return {**row, "span_begin": begin, "span_end": end}

    return _frame(map(with_span, rows), _HIT_COLUMNS)


def _with_first_fix(row: Json) -> Json:
    return row | {"first_fix": row["workarounds"][0]["action"] if row["workarounds"] else None}


def matches_frame(matches: Iterable[Json]) -> pandas.DataFrame:
    return _frame(map(_with_first_fix, matches), _MATCH_COLUMNS)


def summary_frame(summary: Json) -> pandas.DataFrame:
    known = [_with_first_fix(row) | {"sample": row["samples"][0]} for row in summary["signatures"]]
    rows = (row | {"sample": row["sample"]["text"]} for row in known + summary["unknown"])
    return _frame(rows, _SUMMARY_COLUMNS)
