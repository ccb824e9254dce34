"""Today's errkb offers all that each release did, as tests/released/ lists it."""

import json
import subprocess
import sys

import errkb as binding
import pytest
from conftest import ROOT

RELEASED = ROOT / "tests/released"
RELEASES = sorted(path.name for path in RELEASED.glob("[0-9]*"))


def test_nothing_that_was_released_is_gone(errkb):
    subprocess.run([sys.executable, "-B", RELEASED / "write_lists.py", "today"], check=True)
    version = errkb("--version").out.split()[1]
    assert version.rpartition(".")[0] in RELEASES, "run tests/released/write_lists.py"
    gone = []
    for today in sorted(errkb.folder.glob("today/*.txt")):
        offered = set(today.read_text().splitlines())
        for release in RELEASES:
            promised = (RELEASED / release / today.name).read_text().splitlines()
            assert promised
            gone += [f"{release}/{today.name}: {line}" for line in promised if line not in offered]
    assert not gone, "\n".join(gone)


@pytest.mark.parametrize("release", RELEASES)
def test_a_summary_that_a_release_saved_still_merges_and_compares(errkb, release):
    path = RELEASED / release / "summary.json"
    saved = json.loads(path.read_text())
    twice = errkb.json("merge", path, path, "--baseline", path)
    for kind, key in ("signatures", "id"), ("unknown", "template"):
        expected = [(row[key], 2 * row["count"], row["first"], row["last"]) for row in saved[kind]]
        found = [(row[key], row["count"], row["first"], row["last"]) for row in twice[kind]]
        assert found == expected != []
    assert len(twice["baseline"]["growing"]) == len(saved["signatures"]) + len(saved["unknown"])


def test_the_package_has_no_public_name_by_accident():
    names = {name for name in vars(binding) if not name.startswith("_")} - {"dask"}
    assert names == {*binding.__all__, "load_ipython_extension", "unload_ipython_extension"}
