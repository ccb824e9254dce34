"""All of errkb.h in ctypes' terms, and nothing else. A test holds the two to each other."""

from __future__ import annotations

from ctypes import (
    CFUNCTYPE,
    POINTER,
    Structure,
    c_char_p,
    c_double,
    c_int,
    c_int32,
    c_int64,
    c_size_t,
    c_uint,
    c_uint64,
    c_void_p,
)
from enum import IntEnum
from typing import Any


class Status(IntEnum):
    OK = 0
    STOPPED = 1
    ERROR_ARGUMENT = 2
    ERROR_NOT_FOUND = 3
    ERROR_IO = 4
    ERROR_RECORD = 5
    ERROR_STORE = 6
    ERROR_BUSY = 7
    ERROR_MEMORY = 8
    ERROR_INTERNAL = 9


class GraphFormat(IntEnum):
    JSON = 0
    TREE = 1
    DOT = 2
    MERMAID = 3
    SVG = 4


class Severity(IntEnum):
    DEFAULT = 0
    INFO = 1
    WARNING = 2
    ERROR = 3


class Mode(IntEnum):
    MATCH = 0
    SCAN = 1
    DIAGNOSE = 2
    SUMMARY = 3


class Format(IntEnum):
    JSONL = 0
    CSV = 1
    SARIF = 2
    HTML = 3
    HTML_FRAGMENT = 4
    MARKDOWN = 5
    HTML_BRIEF = 6


class FixKind(IntEnum):
    FIX = 0
    MITIGATION = 1
    DIAGNOSTIC = 2


class Db(Structure):
    """Opaque, as are the next four."""


class Matcher(Structure):
    pass


class Scanner(Structure):
    pass


class Report(Structure):
    pass


class Error(Structure):
    pass


class DbOptions(Structure):
    _fields_ = (
        ("struct_size", c_size_t),
        ("no_builtin", c_int),
        ("catalog_dir", c_char_p),
        ("cache_dir", c_char_p),
        ("rules_dir", c_char_p),
        ("lock_wait_ms", c_uint),
        ("best_effort", c_int),
    )


class Source(Structure):
    _fields_ = (("name", c_char_p), ("bytes", c_void_p), ("length", c_size_t))


class MatcherOptions(Structure):
    _fields_ = (("struct_size", c_size_t), ("test_builtin_rules", c_int))


class Hit(Structure):
    _fields_ = (
        ("id", c_char_p),
        ("severity", c_int),
        ("file", c_char_p),
        ("line", c_uint64),
        ("time", c_char_p),
        ("text", c_char_p),
        ("span_begin", c_size_t),
        ("span_end", c_size_t),
        ("byte_offset", c_uint64),
        ("byte_length", c_uint64),
        ("capture_count", c_size_t),
    )


class Progress(Structure):
    _fields_ = (("bytes_read", c_uint64), ("bytes_total", c_uint64))


class Chars(c_char_p):
    """A `char *` that ctypes leaves a pointer: it is to be freed, or comes with a length."""


HitCallback = CFUNCTYPE(c_int, POINTER(Hit), c_void_p)
OutputCallback = CFUNCTYPE(c_int, Chars, c_size_t, c_void_p)
ProgressCallback = CFUNCTYPE(c_int, POINTER(Progress), c_void_p)
ReadCallback = CFUNCTYPE(c_int, c_void_p, c_size_t, POINTER(c_size_t), c_void_p)
ReadAtCallback = CFUNCTYPE(c_int, c_void_p, c_size_t, c_uint64, POINTER(c_size_t), c_void_p)

TEXTS = POINTER(c_char_p)


class ScannerOptions(Structure):
    _fields_ = (
        ("struct_size", c_size_t),
        ("mode", c_int),
        ("least_severity", c_int),
        ("language", c_char_p),
        ("encoding", c_char_p),
        ("on_hit", HitCallback),
        ("user_data", c_void_p),
        ("environment", TEXTS),
        ("environment_count", c_size_t),
        ("tried", TEXTS),
        ("tried_count", c_size_t),
        ("since", c_char_p),
        ("until", c_char_p),
        ("nodes", c_char_p),
        ("include", TEXTS),
        ("include_count", c_size_t),
        ("exclude", TEXTS),
        ("exclude_count", c_size_t),
        ("on_progress", ProgressCallback),
        ("on_output", OutputCallback),
        ("output_format", c_int),
        ("threads", c_uint),
        ("redact", c_int),
        ("no_unknown", c_int),
        ("baseline", POINTER(Source)),
    )


class File(Structure):
    _fields_ = (
        ("struct_size", c_size_t),
        ("name", c_char_p),
        ("folder", c_char_p),
        ("size", c_uint64),
        ("modified", c_int64),
        ("read", ReadAtCallback),
        ("stream", c_void_p),
    )


class Fix(Structure):
    _fields_ = (
        ("id", c_char_p),
        ("action", c_char_p),
        ("detail", c_char_p),
        ("condition", c_char_p),
        ("risk", c_char_p),
        ("kind", c_int),
        ("rate", c_double),
        ("reports", c_uint64),
        ("rate_low", c_double),
        ("rate_high", c_double),
        ("applies", c_int),
        ("how_to_tell", c_char_p),
    )


class Match(Structure):
    _fields_ = (
        ("hit", POINTER(Hit)),
        ("count", c_uint64),
        ("signature", c_char_p),
        ("root_cause", c_char_p),
        ("general", c_int),
        ("workaround_count", c_size_t),
        ("dead_end_count", c_size_t),
        ("outside_versions", c_int),
    )


DB, MATCHER, SCANNER = POINTER(Db), POINTER(Matcher), POINTER(Scanner)
REPORT, ERROR, HIT, MATCH = POINTER(Report), POINTER(Error), POINTER(Hit), POINTER(Match)
SOURCES, OPTIONS, TEXT, TEXT_OUT = (
    POINTER(Source),
    POINTER(ScannerOptions),
    c_char_p,
    POINTER(Chars),
)


def fallible(*parameters: Any) -> tuple[Any, ...]:
    return (c_int, *parameters, POINTER(ERROR))


# By name without "errkb_": the result, then the parameters.
FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "version": (TEXT,),
    "string_free": (None, Chars),
    "error_message": (TEXT, ERROR, TEXT),
    "error_json": (TEXT, ERROR, TEXT),
    "error_free": (None, ERROR),
    "db_open": fallible(TEXT, POINTER(DbOptions), POINTER(DB)),
    "db_close": (None, DB),
    "db_import": fallible(DB, SOURCES, c_size_t, TEXT_OUT),
    "db_check": fallible(DB, SOURCES, c_size_t, TEXT, TEXT_OUT),
    "db_export": fallible(DB, TEXTS, c_size_t, TEXT_OUT),
    "db_export_all": fallible(DB, TEXT_OUT),
    "db_remove": fallible(DB, TEXT),
    "db_list": fallible(DB, TEXT, TEXT_OUT),
    "db_describe": fallible(DB, TEXT, TEXT, TEXT_OUT),
    "db_search": fallible(DB, TEXT, c_size_t, TEXT, TEXT_OUT),
    "db_graph": fallible(DB, TEXT, c_uint, c_int, TEXT, TEXT_OUT),
    "db_about": fallible(DB, TEXT, TEXT, TEXT_OUT),
    "db_runbook": fallible(DB, TEXT, TEXT, TEXT_OUT),
    "record_draft": fallible(c_void_p, c_size_t, TEXT, TEXT_OUT),
    "db_add_outcome": fallible(DB, TEXT, TEXT, c_int, TEXTS, c_size_t, TEXT_OUT),
    "db_withdraw_outcome": fallible(DB, TEXT),
    "db_export_outcomes": fallible(DB, TEXT, TEXT_OUT),
    "matcher_new": fallible(DB, POINTER(MatcherOptions), POINTER(MATCHER)),
    "matcher_free": (None, MATCHER),
    "matcher_is_current": (c_int, MATCHER),
    "hit_capture_name": (TEXT, HIT, c_size_t),
    "hit_capture_value": (TEXT, HIT, c_size_t),
    "hit_json": (TEXT, HIT),
    "hit_explain": fallible(HIT, POINTER(REPORT)),
    "scanner_new": fallible(MATCHER, OPTIONS, POINTER(SCANNER)),
    "scanner_free": (None, SCANNER),
    "scanner_feed": fallible(SCANNER, c_void_p, c_size_t),
    "scanner_start_input": fallible(SCANNER, TEXT),
    "scanner_feed_paths": fallible(SCANNER, TEXTS, c_size_t),
    "scanner_feed_stream": fallible(SCANNER, TEXT, ReadCallback, c_void_p),
    "scanner_follow": fallible(SCANNER, TEXTS, c_size_t),
    "scanner_add_summary": fallible(SCANNER, SOURCES),
    "scanner_peek": fallible(SCANNER, POINTER(REPORT)),
    "scanner_peek_hits": fallible(SCANNER, HitCallback, c_void_p),
    "scanner_finish": fallible(SCANNER, POINTER(REPORT)),
    "scanner_search_part": fallible(SCANNER, POINTER(File), c_uint64, c_uint64, TEXT_OUT),
    "scanner_add_part": fallible(SCANNER, TEXT),
    "part_skip": fallible(TEXT, TEXT, TEXT_OUT),
    "matcher_label": fallible(
        MATCHER, OPTIONS, c_void_p, POINTER(c_uint64), c_size_t, POINTER(c_int32), POINTER(REPORT)
    ),
    "db_learn": fallible(DB, TEXTS, c_size_t, OPTIONS, TEXT_OUT),
    "db_forget": fallible(DB, TEXT_OUT),
    "report_match_count": (c_size_t, REPORT),
    "report_match": (MATCH, REPORT, c_size_t),
    "match_workaround": (POINTER(Fix), MATCH, c_size_t),
    "match_dead_end": (POINTER(Fix), MATCH, c_size_t),
    "report_problem_count": (c_size_t, REPORT),
    "report_problem": (TEXT, REPORT, c_size_t),
    "report_json": (TEXT, REPORT),
    "report_free": (None, REPORT),
    "render": fallible(TEXT, c_int, TEXT, TEXT_OUT),
    "reports_recurring": fallible(POINTER(REPORT), c_size_t, TEXT_OUT),
}
