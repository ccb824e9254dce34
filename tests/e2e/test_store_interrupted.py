"""A write that is killed, or that the disk fails, is in the store whole or not at all."""

import os
import random
import re
import shutil
import signal
from collections import Counter

import pytest
from storing import (
    QUEUE,
    RECORDS,
    Faults,
    backup,
    bulky_records,
    documents,
    fill,
    incidents,
    outcome,
    turn_into_first_format,
)

pytestmark = pytest.mark.unsanitized


def state(errkb, *arguments):
    """All in the store, less what `report` makes up anew each time."""
    lines = documents(backup(errkb, *arguments))
    return [line | {"outcome": 0, "time": 0} if "outcome" in line else line for line in lines]


def some_write(errkb, kind, number, rng):
    if kind == "report":
        return ["report", QUEUE, "drain", "--worked", "--env", f"app={number}"]
    if kind == "learn":
        logs = [errkb.write(name, incidents(rng.randint(5, 15), (name, number))) for name in "ab"]
        return ["learn", *logs]
    batch = bulky_records(rng.randint(1, 12), f"cause {number} ", rng.randint(1, 800))
    return ["import", errkb.write("batch.json", [*batch, outcome(f"imported {number}")])]


@pytest.mark.parametrize("kills", [18, pytest.param(200, marks=pytest.mark.heavy)])
def test_a_kill_at_any_point_loses_no_acknowledged_write_and_leaves_no_half(errkb, kills):
    faults = Faults(errkb)
    rng = random.Random(kills)
    journal = errkb.store.with_name("store.db-journal")
    errkb.write("catalog/records.json", RECORDS)
    seen = Counter()
    for number in range(kills):
        kind = ("import", "report", "learn")[number % 3]
        start = ("new", "old", "used", "used", "used")[number % 5]
        if start != "used":
            shutil.rmtree(errkb.store.parent, ignore_errors=True)
        if start == "old":
            errkb("import", "--no-builtin", errkb.write("old.json", bulky_records(3)))
            turn_into_first_format(errkb.store)
        command = [*some_write(errkb, kind, number, rng), "--catalog", "catalog"]
        before = state(errkb)
        calls = faults.rehearse(command)
        after = state(errkb, "--db", faults.rehearsed)
        assert after != before

        # The commit is the journal's removal. Few calls follow it, so they get their own share.
        commit = calls.index(("unlink", journal.name)) + 1
        at = rng.randint(1, commit) if number % 4 else rng.randint(commit + 1, len(calls))
        killed = faults.run(command, rng.choice(["kill", "tear"]), at)
        assert killed.returncode == -signal.SIGKILL, killed.err
        was_changing = journal.exists() and ("write", "store.db") in calls[: at - 1]
        seen.update([kind, start])
        seen.update(journal=journal.exists(), half_written=was_changing, committed=at > commit)
        seen.update(acknowledged=bool(killed.out))
        if was_changing and rng.random() < 0.5:
            undoing = faults.run(["export", "--no-builtin"], "tear", rng.randint(1, 4))
            seen.update(killed_while_undoing=undoing.returncode == -signal.SIGKILL)
        assert state(errkb) == (after if killed.out or at > commit else before), (number, at)
    print(dict(seen))
    assert seen["journal"] > kills / 2 and seen["half_written"] and seen["acknowledged"]


def test_a_write_is_synced_with_its_folders_before_it_is_acknowledged(errkb):
    faults = Faults(errkb)
    calls = faults.rehearse(["import", "--no-builtin", errkb.write("a.json", RECORDS)])
    assert calls[0] == ("sync", errkb.folder.name)
    assert calls[-4:] == [
        ("sync", "store.db"),
        ("unlink", "store.db-journal"),
        ("sync", "rehearsal"),
        ("answer", "stdout"),
    ]


@pytest.mark.parametrize("fault", ["ENOSPC", "EIO"])
def test_a_disk_that_fails_at_any_call_leaves_the_store_as_it_was(errkb, fault):
    faults = Faults(errkb)
    fill(errkb)
    before, file = backup(errkb), errkb.store.read_bytes()
    command = ["import", "--no-builtin", errkb.write("a.json", bulky_records(2))]
    calls = faults.rehearse(command)
    refusals = 0
    for at in range(1, calls.index(("answer", "stdout")) + 1):
        done = faults.run(command, fault, at)
        if done.returncode == 0:
            assert backup(errkb) == backup(errkb, "--db", faults.rehearsed)
            errkb.store.write_bytes(file)
            continue
        refusals += 1
        assert (done.returncode, done.out) == (2, "") and str(errkb.store) in done.err
        assert re.search("the disk is full" if fault == "ENOSPC" else "I/O|write failed", done.err)
        assert backup(errkb) == before
    print(refusals, "of", at)
    assert refusals > len(calls) / 2


def test_zeros_left_by_a_power_cut_in_the_first_write_are_undone(errkb):
    faults = Faults(errkb)
    command = ["import", "--no-builtin", errkb.write("a.json", RECORDS)]
    faults.run(command, "kill", faults.rehearse(command).index(("sync", "store.db")) + 1)
    errkb.store.write_bytes(bytes(errkb.store.stat().st_size))
    assert backup(errkb) == ""
    errkb(*command)
    assert documents(backup(errkb)) == RECORDS


def test_readers_go_on_while_a_large_import_is_under_way(errkb):
    faults = Faults(errkb)
    # Twice SQLite's page cache. Each page is journalled as the import gets to it.
    errkb.add(*RECORDS, *bulky_records(40, "old ", 25_000))
    before = backup(errkb)
    batch = errkb.write("a.json", bulky_records(40, "new ", 25_000))
    command = ["import", "--no-builtin", batch]
    calls = faults.rehearse(command)
    journalled = [at for at, call in enumerate(calls, 1) if call == ("write", "store.db-journal")]
    near_the_end = journalled[len(journalled) * 9 // 10]
    with faults.start(command, IO_FAULT="stop", IO_FAULT_AT=str(near_the_end)) as writer:
        try:
            assert os.WIFSTOPPED(os.waitpid(writer.pid, os.WUNTRACED)[1])
            assert errkb.ids("queue a is full", "--no-builtin") == [QUEUE]
            assert backup(errkb) == before
        finally:
            os.kill(writer.pid, signal.SIGCONT)
    assert writer.returncode == 0
    assert backup(errkb) == before.replace("old ", "new ")
