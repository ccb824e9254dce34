import json
import subprocess

import pytest
from conftest import record
from storing import turn_into_first_format

NAME = "app/queue-full"
FIXES = [
    {"id": "first", "action": "a", "success_rate": 0.95},
    {"id": "second", "action": "b", "success_rate": 0.9},
    {"id": "last", "action": "c", "success_rate": 0.1, "kind": "mitigation"},
]


@pytest.fixture(autouse=True)
def _one_record(errkb):
    errkb.add(
        record(workarounds=FIXES, dead_ends=[{"id": "retry", "action": "d", "fail_rate": 0.8}])
    )


def report(errkb, fix, result, times=1, *arguments):
    return [errkb.json("report", NAME, fix, result, *arguments) for _ in range(times)][-1]


def fixes(errkb, *arguments, kind="workarounds"):
    return {fix["id"]: fix for fix in errkb.matches("queue a is full", *arguments)[0][kind]}


def test_twenty_successes_lift_the_last_fix_to_first(errkb):
    report(errkb, "last", "--worked", 20)
    ranked = fixes(errkb)
    assert list(ranked) == ["last", "first", "second"]
    last = ranked["last"]
    assert (last["success_rate"], last["basis"], last["reports"]) == (0.82, "reported", 20)
    assert last["interval"][0] < 0.82 < last["interval"][1]
    assert (ranked["first"]["basis"], ranked["first"]["interval"]) == ("estimate", None)
    shown = errkb("show", NAME).out
    assert "82% after 20 reports, likely" in shown and "est. 95%" in shown


def test_a_fix_moves_only_once_it_has_three_outcomes(errkb):
    report(errkb, "first", "--failed", 2)
    assert list(fixes(errkb))[0] == "first"
    report(errkb, "first", "--failed")
    assert list(fixes(errkb))[0] == "second"


def test_a_dead_end_that_worked_fails_less(errkb):
    assert report(errkb, "retry", "--worked", 3)["fail_rate"] == 0.5
    assert fixes(errkb, kind="dead_ends")["retry"]["fail_rate"] == 0.5


def test_an_outcome_keeps_its_environment_and_outlives_its_record(errkb):
    report(errkb, "second", "--worked", 1, "--env", "PyTorch=2.4.1")
    errkb("remove", NAME)
    errkb.add(record(workarounds=FIXES[::-1]))
    assert fixes(errkb)["second"]["reports"] == 1
    [outcome] = errkb.json("outcomes", NAME)["outcomes"]
    assert (outcome["worked"], outcome["environment"]) == (True, {"torch": "2.4.1"})


def test_outcomes_of_a_built_in_record_need_no_copy_of_it(errkb):
    last = errkb.matches("CUDA out of memory")[0]["workarounds"][-1]["id"]
    for _ in range(20):
        errkb("report", "cuda/out-of-memory", last, "--worked")
    assert errkb.matches("CUDA out of memory")[0]["workarounds"][0]["id"] == last
    assert "cuda/" not in errkb("export").out


def test_a_team_merges_with_nothing_counted_twice_and_withdrawals_hold(errkb):
    def merge(source, target):
        lines = (
            errkb("export", "--db", source).out + errkb("export", "--outcomes", "--db", source).out
        )
        return errkb.json("import", "-", "--db", target, stdin=lines)["outcomes_added"]

    mistake = report(errkb, "first", "--worked", 2)["outcome"]
    assert merge(errkb.store, "team.db") == 2
    report(errkb, "first", "--failed", 1, "--db", "team.db")
    errkb("withdraw", mistake)
    assert [merge("team.db", errkb.store), merge("team.db", errkb.store)] == [1, 0]
    assert merge(errkb.store, "team.db") == 0
    assert fixes(errkb) == fixes(errkb, "--db", "team.db")
    assert fixes(errkb)["first"]["reports"] == 2


def test_bad_outcomes_are_refused_whole(errkb):
    report(errkb, "first", "--worked")
    known = json.loads(errkb("export", "--outcomes").out)
    fresh = known | {"outcome": "fresh"}
    for change, cause in [
        ({"worked": False}, "same id"),
        ({"worked": "yes"}, "worked: expected"),
        ({"note": "x"}, "note"),
    ]:
        assert (
            cause in errkb("import", errkb.write("a.json", [fresh, known | change]), status=2).err
        )
    assert fixes(errkb)["first"]["reports"] == 1


def test_a_wrong_report_is_named(errkb):
    assert "first, second, last, retry" in errkb("report", NAME, "nope", "--worked", status=2).err
    assert "no record" in errkb("report", "no/such", "first", "--worked", status=2).err
    errkb("report", NAME, "first", status=2)
    errkb("report", NAME, "first", "--worked", "--failed", status=2)
    errkb("withdraw", "nope", status=1)
    assert errkb("outcomes", status=1).out == ""


def test_eight_processes_reporting_at_once_lose_none(errkb):
    script = 'for _ in 1 2 3 4 5 6 7 8 9 10; do "$0" report "$1" first --worked || exit; done'
    running = [subprocess.Popen(["sh", "-c", script, errkb.program, NAME]) for _ in range(8)]
    assert [process.wait() for process in running] == [0] * 8
    assert fixes(errkb)["first"]["reports"] == 80


def test_an_older_store_is_read_as_it_is_and_migrated_by_a_write(errkb):
    turn_into_first_format(errkb.store)
    before = errkb.store.read_bytes()
    assert fixes(errkb)["first"]["reports"] == 0
    assert errkb.store.read_bytes() == before
    assert report(errkb, "first", "--worked")["reports"] == 1


@pytest.mark.parametrize("command", [["outcomes"], ["export", "--outcomes"]])
def test_the_outcomes_of_a_mistyped_id_are_refused(errkb, command):
    assert 'no record has the id "cuda/out-of-memry"' in (
        errkb(*command, "cuda/out-of-memry", status=1).err
    )
