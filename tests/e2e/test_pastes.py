"""Errors as they come out of a chat, an issue, a mail or a narrow terminal."""

import json
import random

import pytest
from conftest import ROOT, record
from pastes import MARKS, WRAPS, catalog_lines, cut_at, mailed, prefixed, typeset

LONG = "ledger 'north-east' refused the entry --force because its period 2031 was sealed by audit"
RECORDS = [
    record(
        "app/sealed",
        r"^ledger '(?P<name>[\w-]+)' refused the entry --force because its period \d+ was sealed "
        r"by (?P<who>\w+)$",
    ),
    record("app/refused", r"refused the entry"),
    record("app/any", r"^ledger ", general=True),
    record("app/wild", r"the disk is slow.*gave up waiting"),
]
CHANGES = MARKS | WRAPS


@pytest.fixture
def ledger(errkb):
    errkb.add(*RECORDS)
    return lambda text: errkb.matches(text, "--no-builtin")


@pytest.fixture
def first_ids(errkb):
    """For many texts in one call."""
    import errkb as binding

    knowledge = binding.KnowledgeBase(errkb.store)
    return lambda texts: [
        found if isinstance(found, str) else None
        for found in knowledge.label(texts, threads=1, progress=False)["id"]
    ]


@pytest.mark.parametrize("change", CHANGES)
def test_a_paste_gives_the_clean_record_and_values(ledger, change):
    best = ledger(CHANGES[change](LONG))[0]
    assert (best["id"], best["captures"]) == ("app/sealed", {"name": "north-east", "who": "audit"})
    assert best["text"] == LONG and best["span"] == [0, len(LONG)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "gb18030"])
def test_places_are_those_of_the_callers_bytes(ledger, encoding):
    message = mailed(50, "&gt; ")(LONG).replace("\n", "\r\n")
    given = f"the 日志文件 says:\r\n\r\n{message}\r\nthanks\r\n".encode(encoding)
    best = ledger(given)[0]
    matched = given[best["byte_offset"] :][: best["byte_length"]].decode(encoding)
    assert (best["line"], matched) == (3, message.removeprefix("&gt; "))


def test_lines_after_a_joined_message_keep_their_numbers(ledger):
    found = ledger(cut_at(40)(LONG) + "\nWARNING it refused the entry again\n")
    assert [(one["id"], one["line"]) for one in found[:1]] == [("app/sealed", 1)]
    found = ledger(cut_at(40)(LONG) + "\nthe disk is slow and we gave up waiting\n")
    assert {one["id"]: one["line"] for one in found}["app/wild"] == 4


@pytest.mark.parametrize(
    "second",
    ["ERROR the peer gave up waiting", "[rank1] gave up waiting", "12:00:01 gave up waiting"],
)
def test_a_wildcard_does_not_reach_into_the_next_message(ledger, second):
    first = "the disk is slow, but the job goes on all the same"
    assert ledger(f"{first}\n{second}") == []
    assert ledger(f"{first}\n\nand gave up waiting") == []
    assert ledger("the disk is slow\nand gave up waiting") == []
    assert ledger(f"{first}\nand gave up waiting")[0]["id"] == "app/wild"


def test_marks_that_a_record_asks_for_are_kept(errkb):
    errkb.add(
        record("app/task", "^> Task (?P<name>\\S+) FAILED"), record("app/dash", "option \u2014")
    )
    assert errkb.matches("> Task :a FAILED", "--no-builtin")[0]["text"] == "> Task :a FAILED"
    assert errkb.ids("bad option \u2014force", "--no-builtin") == ["app/dash"]


def test_a_windows_path_is_no_string_with_escapes(errkb):
    errkb.add(record(regex=r"cannot open (?P<path>\S+)"))
    (found,) = errkb.matches(r"cannot open C:\new\notes", "--no-builtin")
    assert found["captures"] == {"path": r"C:\new\notes"}


def test_a_quoted_message_may_show_a_carriage_return(errkb):
    assert (
        errkb.ids("\"run.sh: line 3: $'\\r': command not found\"")[0]
        == "linux/bad-interpreter-crlf"
    )


def test_a_record_that_takes_any_quote_does_not_hide_a_more_exact_one(errkb):
    message = "ModuleNotFoundError: No module named 'pip'"
    assert errkb.ids(typeset(message)) == errkb.ids(message)
    assert errkb.ids(message)[0] == "pip/broken-pip"


def test_joining_ends_once_it_has_cost_too_much_and_matching_goes_on(ledger):
    choose = random.Random(1).choices
    words = ("".join(choose("abcdefgh", k=9)) for _ in range(6000))
    prose = mailed(200, "> ")("\u2019s ".join(words))
    assert len(prose.encode()) < 120 * 1024
    found = ledger(f"{prose}\n\n{cut_at(47)(LONG)}")
    assert [one["id"] for one in found] == ["app/refused"]


TRACEBACK = """Traceback (most recent call last):
  File "/home/someone/projects/vision/experiments/second_try/training/loop.py", line 9, in step
    report(model, optimizer, scheduler, "was it RuntimeError: CUDA out of memory again?", level)
  File "/home/someone/projects/vision/experiments/second_try/training/report.py", line 3, in report
    import cv2
ModuleNotFoundError: No module named 'cv2'"""


@pytest.mark.parametrize(
    "change", [cut_at(50), mailed(50, "> "), prefixed("| "), json.dumps, repr], ids=range(5)
)
def test_source_in_a_pasted_traceback_is_still_passed_over(errkb, change):
    assert errkb.ids(change(TRACEBACK)) == errkb.ids(TRACEBACK) == ["python/module-not-found"]


CAPTURING = [
    "ModuleNotFoundError: No module named 'transformers'",
    "ModuleNotFoundError: No module named 'google.protobuf.internal'",
    "ImportError: No module named sentence_transformers",
    "/usr/bin/ld: cannot find -lboost_program_options_mt",
    "ImportError: libcudnn_ops.so.8: cannot open shared object file: No such file or directory",
]


@pytest.mark.foreign_host
@pytest.mark.parametrize("lead", ["", TRACEBACK.rpartition("\n")[0] + "\n"], ids=["alone", "last"])
@pytest.mark.parametrize("message", CAPTURING)
def test_a_value_that_a_wrap_cuts_is_whole_or_left_out(errkb, message, lead):
    import errkb as binding

    knowledge = binding.KnowledgeBase(errkb.store)
    clean = knowledge.match(lead + message)[0]
    assert clean.captures
    for width in range(30, 61):
        found = knowledge.match(cut_at(width)(lead + message))
        (same,) = [match for match in found if match.id == clean.id]
        assert same.captures.items() <= clean.captures.items(), width
        if message == CAPTURING[0]:
            assert same.captures == clean.captures, width


@pytest.mark.parametrize(
    "after",
    ["make: *** [all] Error 1", "Any idea?", "$ ls", "    at home", "exit status 1", "me@pc:~$ ls"],
)
def test_a_value_at_the_end_of_the_longest_line_stays_before_another_start(errkb, after):
    best = errkb.matches(f"ImportError: No module named yaml\n{after}")[0]
    assert best["captures"] == {"module": "yaml"}


@pytest.mark.parametrize("around", ["{}\nhelp", "x" * 51 + "\n{}\nTo mend it, call us"])
def test_a_value_that_its_quotes_close_stays(errkb, around):
    assert errkb.matches(around.format(CAPTURING[0]))[0]["captures"] == {"module": "transformers"}


def test_a_quoted_traceback_is_diagnosed_after_more_lines_of_prose(errkb):
    prose = "".join(f"{word} is what I tried.\n" for word in "ABCDEFGHI")
    clean = errkb.json("diagnose", "-", stdin=prose + TRACEBACK)["root"]
    root = errkb.json("diagnose", "-", stdin=prose + prefixed("> ")(TRACEBACK))["root"]
    assert (root["id"], root["line"], root["text"]) == (clean["id"], 15, clean["text"])


def test_a_quoted_job_has_the_same_verdict(errkb):
    log = (
        "[rank0]: RuntimeError: Connection closed by peer [10.0.0.9]:41\n"
        "[rank3]: torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB\n"
    )
    clean = errkb.json("diagnose", "-", stdin=log)
    quoted = prefixed("> > ")(log).encode()
    verdict = errkb.json("diagnose", "-", stdin=quoted)
    assert (verdict["sub_domain"], verdict["ranks"]) == ("gpu_memory", [3])
    root, clean_root = verdict["root"], clean["root"]
    assert (root["line"], root["text"]) == (2, clean_root["text"])
    assert root["byte_offset"] == clean_root["byte_offset"] + 2 * len("> > ")


def test_gradles_own_marks_are_no_quotation(errkb):
    log = (
        "> Task :app:preBuild\n> Task :app:lint FAILED\n> Could not determine the inputs of lint\n"
    )
    assert errkb.json("diagnose", "-", stdin=log)["root"]["id"] == "gradle/error"


@pytest.mark.heavy
@pytest.mark.foreign_host
def test_the_catalogs_examples_survive_pasting(first_ids):
    examples = catalog_lines("examples")[::16]
    known = [pair for pair in zip(examples, first_ids(examples)) if pair[1]]
    assert len(known) > 200
    for name, change in CHANGES.items():
        found = first_ids([change(text) for text, _ in known])
        lost = [text for (text, clean), now in zip(known, found) if now != clean]
        assert len(lost) <= len(known) * (0.01 if name in MARKS else 0.03), (name, lost)


@pytest.mark.heavy
@pytest.mark.foreign_host
def test_unrelated_lines_are_not_joined_into_a_match(first_ids):
    lines = catalog_lines("examples") + catalog_lines("counter_examples")
    choose = random.Random(1).sample
    pairs = [choose(lines, 2) for _ in range(2000)]
    together = first_ids(["\n".join(pair) for pair in pairs])
    apart = first_ids(["\n\n".join(pair) for pair in pairs])
    changed = [pair for pair, one, other in zip(pairs, together, apart) if one != other]
    assert len(changed) <= 6, changed


@pytest.mark.heavy
@pytest.mark.foreign_host
def test_healthy_logs_stay_quiet_however_they_are_pasted(first_ids):
    logs = [path.read_text() for path in sorted(ROOT.glob("kb/healthy/*.log"))]
    clean = first_ids(logs)
    for change in (prefixed("> "), cut_at(80), mailed(72)):
        assert first_ids([change(log) for log in logs]) == clean
