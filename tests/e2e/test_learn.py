"""`learn` stores the successions that chance does not explain, and counts each log once."""

import gzip
import json
import os
import random

import pytest
from conftest import record
from scanning import DISK, QUEUE, SLOW, Running, full, mail_records, tar_of  # noqa: F401

VANISHED = b"spool a has vanished\n"
QUIET = b"sent a parcel\n"


def incidents(count, effect=None, name="a"):
    """The spool goes, and two lines later the queue fills."""
    incident = QUIET * 200 + VANISHED + QUIET + (full("mail") if effect is None else effect)
    return f"the log of {name}\n".encode() + incident * count


def edges(result):
    return [(e["from"], e["to"], e["count"], e["out_of"]) for e in result["edges"]]


def test_an_error_that_follows_another_becomes_an_edge_with_its_counts(errkb):
    errkb.write("logs/a.log", incidents(12))
    errkb.write("logs/b.tar", tar_of({"b": incidents(6, name="b"), "c": incidents(2, QUIET)}))
    errkb.write("logs/quiet.log", QUIET)
    result = errkb.json("learn", "logs")
    assert result["edges"] == [
        {"from": DISK, "to": QUEUE, "count": 18, "out_of": 20, "within_lines": 3}
    ]
    assert (result["logs"], result["logs_added"], result["logs_known"]) == (4, 3, 0)
    assert f"{DISK} -> {QUEUE}: 18 of 20 times, within 3 lines" in errkb("learn", "logs").out
    assert "20 次中有 18 次" in errkb("learn", "--lang", "zh", "logs").out


def test_the_same_log_again_changes_nothing_under_any_name_or_packing(errkb):
    first = errkb.json("learn", errkb.write("a.log", incidents(20)))
    errkb.write("a.log.1.gz", gzip.compress(incidents(20)))
    again = errkb.json("learn", "a.log", "a.log.1.gz", "-", stdin=incidents(20))
    assert (again["logs_added"], again["logs_known"]) == (0, 3)
    assert edges(again) == edges(first) == [(DISK, QUEUE, 20, 20)]


def test_a_log_that_has_grown_replaces_its_earlier_self(errkb):
    errkb("learn", errkb.write("a.log", incidents(20)))
    assert edges(errkb.json("learn", errkb.write("a.log", incidents(25)))) == [
        (DISK, QUEUE, 25, 25)
    ]


def test_evidence_adds_up_over_runs(errkb):
    results = [
        errkb.json("learn", errkb.write("a.log", incidents(2, name=day))) for day in range(5)
    ]
    assert (edges(results[0]), edges(results[-1])) == ([], [(DISK, QUEUE, 10, 10)])


@pytest.mark.parametrize("weights", [(1, 1, 1, 200), (30, 1, 5, 100), (1, 1, 1, 1)])
def test_errors_that_meet_by_chance_give_no_edge(errkb, weights):
    kinds = [VANISHED, full("mail"), b"mail is slow today\n", QUIET]
    errkb.write("a.log", b"".join(random.Random(1).choices(kinds, weights, k=30_000)))
    result = errkb.json("learn", "a.log")
    assert (result["logs_added"], result["edges"]) == (1, [])


def test_errors_of_one_bad_spell_in_either_order_give_no_edge(errkb):
    spells = QUIET * 200 + VANISHED + full("a") + QUIET * 200 + full("a") + VANISHED
    assert errkb.json("learn", errkb.write("a.log", spells * 30))["edges"] == []


def test_nothing_follows_from_one_log_into_the_next(errkb):
    for number in range(30):
        errkb.write(f"logs/{number:02}", full(number) + QUIET * 200 + VANISHED)
    assert errkb.json("learn", "logs")["edges"] == []


def test_general_records_and_context_are_left_out(errkb):
    errkb.add(record("app/any", "something has gone wrong", general=True))
    effects = b"something has gone wrong\nmailer has started\nmail is slow today\n"
    result = errkb.json("learn", errkb.write("a.log", incidents(20, effects)))
    assert edges(result) == [(DISK, SLOW, 20, 20)]


def test_graph_and_match_show_what_was_learned_until_it_is_forgotten(errkb):
    exported = errkb("export").out
    errkb("learn", errkb.write("a.log", incidents(20)))
    for name, relation, other in [(DISK, "leads_to", QUEUE), (QUEUE, "preceded_by", DISK)]:
        [edge] = errkb.json("graph", name)["edges"]
        assert (edge["from"], edge["relation"], edge["to"]) == (name, relation, other)
    tree = errkb("graph", DISK).out
    assert QUEUE in tree and "20 of 20" in tree
    assert [edge["id"] for edge in errkb.matches(VANISHED)[0]["leads_to"]] == [QUEUE]
    assert errkb("export").out == exported

    assert errkb.json("learn", "--forget") == {"logs_forgotten": 1}
    assert errkb.json("graph", DISK)["edges"] == []
    assert errkb("export").out == exported
    assert errkb.json("learn", "a.log")["logs_added"] == 1


def test_what_cannot_be_read_is_named_and_the_rest_is_learned(errkb):
    errkb.write("logs/a.log", incidents(20))
    errkb.write("logs/b.txt", incidents(5, name="b"))
    done = errkb("learn", "--json", "--include", "*.log", "missing", "logs", status=2)
    assert done.err == "errkb: missing: No such file or directory\n"
    assert edges(json.loads(done.out)) == [(DISK, QUEUE, 20, 20)]


def test_ctrl_c_stores_nothing(errkb):
    os.mkfifo("live")
    with Running(errkb, "learn", errkb.write("a.log", incidents(20)), "live") as learning:
        writer = os.open("live", os.O_WRONLY)  # Returns once the first log has been read.
        assert learning.interrupt() == 130
        os.close(writer)
    assert learning.err == b"errkb: interrupted: nothing was learned\n"
    assert errkb.json("learn", "--forget") == {"logs_forgotten": 0}


@pytest.mark.parametrize("arguments", [[], ["--forget", "a.log"]])
def test_learn_takes_paths_or_forget(errkb, arguments):
    assert "--forget" in errkb("learn", *arguments, status=2).err


def test_a_log_replaces_its_earlier_self_within_one_run(errkb):
    logs = [errkb.write("early.log", incidents(10)), errkb.write("late.log", incidents(20))]
    for _ in range(2):
        assert edges(errkb.json("learn", *logs)) == [(DISK, QUEUE, 20, 20)]
