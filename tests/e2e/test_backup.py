"""`export --all`, then `import`, restores everything."""

import json

import pytest
from conftest import record
from storing import QUEUE, RECORDS, SPOOL, backup, documents, fill, incidents, outcome


def edges(errkb, *arguments):
    learned = errkb.json("learn", errkb.write("empty.log", ""), *arguments)
    return [(e["from"], e["to"], e["count"], e["out_of"]) for e in learned["edges"]]


def restore(errkb, lines, *arguments):
    result = errkb.json("import", "-", *arguments, stdin=lines)
    return [result[key] for key in ("added", "outcomes_added", "logs_added", "logs_known")]


def test_a_restored_store_answers_as_the_original(errkb):
    fill(errkb)
    errkb.add(record("app/odd", "an odd thing", learned_log=1, outcome="kept"))
    errkb("report", QUEUE, "drain", "--failed", "--env", "torch=2.4.1")
    errkb("learn", errkb.write("grown.log", incidents(25)), errkb.write("b", incidents(3, "b")))
    saved, copy = backup(errkb), ("--db", "copy.db")
    assert restore(errkb, saved, *copy) == [3, 3, 3, 0]
    assert restore(errkb, saved, *copy) == [0, 0, 0, 3]
    assert errkb.json("learn", "filled.log", "grown.log", "b", *copy)["logs_added"] == 0
    assert edges(errkb, *copy) == [(SPOOL, QUEUE, 28, 28)]
    for command in (["export", "--all"], ["graph", SPOOL], ["outcomes"], ["show", QUEUE]):
        assert errkb(*command, *copy).out == errkb(*command).out
    errkb("learn", errkb.write("grown.log", incidents(30)), *copy)
    assert edges(errkb, *copy) == [(SPOOL, QUEUE, 33, 33)]


def test_the_json_form_restores_too(errkb):
    fill(errkb)
    errkb.write("all.json", errkb("export", "--all", "--json").out)
    assert "Learned logs: 1 new, 0 known" in errkb("import", "all.json", "--db", "copy.db").out
    assert backup(errkb, "--db", "copy.db") == backup(errkb)


def test_an_older_backup_does_not_bring_back_a_log_that_has_grown(errkb):
    fill(errkb)
    older = backup(errkb)
    errkb("learn", errkb.write("grown.log", incidents(25)))
    newer = backup(errkb)
    for name, order in (("a.db", (older, newer)), ("b.db", (newer, older))):
        for lines in order:
            restore(errkb, lines, "--db", name)
        assert edges(errkb, "--db", name) == [(SPOOL, QUEUE, 25, 25)]


def test_learning_the_longer_log_again_drops_a_shorter_copy(errkb):
    fill(errkb)
    errkb("learn", errkb.write("shorter.log", incidents(10)))
    errkb("learn", "filled.log")
    assert edges(errkb) == [(SPOOL, QUEUE, 20, 20)]


def test_a_plain_export_says_when_it_leaves_something_out(errkb):
    errkb.add(*RECORDS)
    assert errkb("export").err == ""
    errkb("learn", errkb.write("a.log", incidents(20)))
    assert "export --all" in errkb("export").err
    errkb("learn", "--forget")
    errkb.add(outcome("kept"))
    done = errkb("export")
    assert documents(done.out) == RECORDS and "export --all" in done.err
    assert [errkb("export", other).err for other in ("--all", "--outcomes", QUEUE)] == [""] * 3
    assert "takes no ID" in errkb("export", "--all", QUEUE, status=2).err
    errkb("export", "--all", "--outcomes", status=2)


@pytest.mark.parametrize(
    "time", ["soon", "Z", "2025-03-06Z", "2025-02-30T00:00:00Z", "2025-03-06T17:42:19+08:00", 5, ""]
)
def test_an_outcome_needs_a_real_time(errkb, time):
    source = errkb.write("a.json", outcome("new", time=time))
    assert [p["field"] for p in errkb.json("import", source, status=2)["problems"]] == ["time"]


def test_a_learned_log_that_cannot_be_true_is_refused(errkb):
    fill(errkb)
    before = backup(errkb)
    line = before.splitlines()[-1]
    run, pair = '"within_lines":3,"count":20', '"within_lines":3,"after":20'
    for old, new, field in [
        ('"head":"', '"head":"00', "head"),
        (json.loads(line)["learned_log"], "not hex", "learned_log"),
        ('"bytes":', '"bytes":-', "bytes"),
        ('"bytes":', '"bytes":10000000000000', "bytes"),
        ('"counts":{', '"counts":{"note":1,', "counts.note"),
        (run, run + ".5", "counts.runs[0].count"),
        (run, run.replace("3", "5000000000"), "counts.runs[0].within_lines"),
        (run, run.replace("3", "10"), "counts.runs[1]"),
        (pair, pair + "0", "counts.pairs[4]"),
    ]:
        lines = json.dumps(outcome("new")) + "\n" + line.replace(old, new, 1)
        problem = errkb.json("import", "-", stdin=lines, status=2)["problems"][0]
        assert (problem["line"], problem["field"]) == (2, field)
    assert backup(errkb) == before


@pytest.mark.parametrize("options", [[], ["--all"], ["--all", "--json"]])
def test_a_backup_of_nothing_says_so(errkb, options):
    done = errkb("export", *options, "--db", "typo.db")
    assert done.out.strip() in ("", "[]")
    assert "typo.db: there is nothing to back up" in done.err
