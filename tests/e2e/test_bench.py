"""The benchmark loads all its parts, and runs the one that is quick and times nothing."""

import subprocess
import sys

import pytest
from conftest import ROOT

pytestmark = [pytest.mark.heavy, pytest.mark.foreign_host]


def test_the_benchmark_measures_a_folder_of_logs(errkb):
    errkb.write("loghub/app_2k.log", "ERROR courier 7 refused the parcel\n" * 2)
    errkb.write("loghub/app_2k.log_structured.csv", "EventId\nE1\nE1\n")
    bench = [sys.executable, ROOT / "bench/main.py", "--errkb", errkb.program]
    output = subprocess.check_output([*bench, "loghub", "--only", "grouping"], text=True)
    assert "grouped correctly: 2 of 2" in output
