"""The binding's ctypes declarations are those of errkb.h."""

from conftest import ROOT
from errkb import _declarations
from header_probe import disagreements

HEADER = (ROOT / "include/errkb.h").read_text()

# A change to the header, and all that it must put in dispute.
CHANGES = [
    ("const char* query, size_t limit", "const char* query, unsigned limit", ["errkb_db_search"]),
    ("errkb_db_forget(errkb_db* db,", "errkb_db_forget(errkb_matcher* db,", ["errkb_db_forget"]),
    ("const char* outcome,", "const char* outcome, int quietly,", ["errkb_db_withdraw_outcome"]),
    (
        "size_t errkb_report_match_count",
        "int errkb_report_match_count",
        ["errkb_report_match_count"],
    ),
    ("const char* errkb_hit_json", "char* errkb_hit_json", ["errkb_hit_json"]),
    ("errkb_db_remove(", "errkb_db_erase(", ["errkb_db_remove", "errkb_db_erase"]),
    ("double rate_low;", "uint64_t rate_low;", ["errkb_fix.rate_low"]),
    ("int redact;", "unsigned redact;", ["errkb_scanner_options.redact"]),
    # Into what was padding, so that no size or offset changes.
    ("int no_builtin;", "int no_builtin; int added;", ["errkb_db_options.added"]),
    (
        "} errkb_progress;",
        "int added; } errkb_progress;",
        ["errkb_progress", "errkb_progress.added"],
    ),
    (
        "const char* since;\n  const char* until;",
        "const char* until;\n  const char* since;",
        ["errkb_scanner_options.since", "errkb_scanner_options.until"],
    ),
    (
        "(const char* text, size_t length, void* user_data)",
        "(const char* text, int length, void* user_data)",
        ["errkb_scanner_options.on_output"],
    ),
    ("ERRKB_MODE_SCAN = 1", "ERRKB_MODE_SCAN = 7", ["errkb_mode.ERRKB_MODE_SCAN"]),
    ("ERRKB_OK = 0,", "ERRKB_OK = 0, ERRKB_ADDED = 77,", ["errkb_status.ERRKB_ADDED"]),
]


def test_every_function_struct_and_enum_agrees_with_the_header(tmp_path):
    found = disagreements(HEADER, _declarations, tmp_path)
    lines = [f'"{name.removeprefix("errkb_")}": {wanted},' for name, wanted in found.items()]
    assert not found, "errkb.h calls for these in _declarations.py:\n" + "\n".join(lines)


def test_each_kind_of_change_to_the_header_is_noticed(tmp_path):
    header = HEADER
    for old, new, _ in CHANGES:
        assert header.count(old) == 1, old
        header = header.replace(old, new)
    expected = {name for *_, names in CHANGES for name in names}
    assert set(disagreements(header, _declarations, tmp_path)) == expected
