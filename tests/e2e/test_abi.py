"""A program built against any release links and runs with today's library."""

import subprocess

import abi
import pytest
from conftest import BUILD, ROOT

pytestmark = pytest.mark.foreign_host

HEADER = (ROOT / "include/errkb.h").read_text()
RELEASES = sorted(path.name for path in (ROOT / "tests/released").glob("[0-9]*"))
HIT_END = "} errkb_hit;"
NEW_FUNCTION = "ERRKB_API int errkb_later(void);\nERRKB_API void errkb_db_close("


@pytest.fixture(scope="module")
def today():
    return abi.record(HEADER)


def changed(old, new):
    assert HEADER.count(old) == 1
    return HEADER.replace(old, new)


@pytest.mark.parametrize("release", RELEASES)
def test_the_abi_of_a_release_still_holds(release):
    recorded = (ROOT / "tests/released" / release / "abi.xml").read_text()
    assert "errkb_scanner_feed" in recorded
    assert abi.breaks(recorded, HEADER) == ""


def test_the_soname_is_that_of_the_first_release():
    assert RELEASES[0] == "1.0"
    dynamic = subprocess.check_output(["readelf", "--dynamic", BUILD / "liberrkb.so"], text=True)
    assert "[liberrkb.so.1]" in dynamic


@pytest.mark.parametrize(
    "old, new",
    [
        ("ERRKB_API void errkb_db_close(", NEW_FUNCTION),
        (HIT_END, "const char* later;" + HIT_END),
        ("} errkb_matcher_options;", "size_t later; } errkb_matcher_options;"),
        ("ERRKB_MODE_MATCH = 0,", "ERRKB_MODE_MATCH = 0, ERRKB_MODE_LATER = 99,"),
        ("size_t limit", "size_t most"),
    ],
)
def test_growth_is_no_break(today, old, new):
    assert abi.breaks(today, changed(old, new)) == ""


@pytest.mark.parametrize(
    "old, new, named",
    [
        ("errkb_db_remove(", "errkb_db_erase(", "errkb_db_remove"),
        ("size_t limit", "unsigned limit", "errkb_db_search"),
        ("size_t limit", "size_t limit, int more", "errkb_db_search"),
        ("size_t span_end;", "size_t later; size_t span_end;", "span_end"),
        ("size_t span_end;", "size_t span_stop;", "span_end"),
        ("size_t span_end;", "double span_end;", "span_end"),
        ("size_t capture_count;", "", "capture_count"),
        ("size_t capture_count;", "int capture_count; size_t later;", "capture_count"),
        ("} errkb_source;", "size_t later; } errkb_source;", "errkb_source"),
        ("} errkb_matcher_options;", "int in_padding; } errkb_matcher_options;", "in_padding"),
        ("ERRKB_MODE_SCAN = 1", "ERRKB_MODE_SCAN = 7", "ERRKB_MODE_SCAN"),
        ("ERRKB_MODE_SCAN = 1", "ERRKB_MODE_LOGS = 1", "ERRKB_MODE_SCAN"),
        ("(const errkb_progress* progress,", "(int more, const errkb_progress* p,", "progress"),
    ],
)
def test_a_break_is_found(today, old, new, named):
    assert named in abi.breaks(today, changed(old, new))
