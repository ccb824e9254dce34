"""A careless pattern stalls no scan, is never dropped in silence, and hides no other record."""

import json
import random
import re

import pytest
from capping import MIB, cap
from conftest import ROOT, record
from serving import OUT_OF_MEMORY

pytestmark = pytest.mark.unsanitized
RUNAWAY = "(a+)+(?<!a)b"
SOUND = record("app/sound")
LINE = "queue mail is full\n"


@pytest.fixture(autouse=True)
def capped(errkb):
    cap(errkb, cpu_s=20)


def numbered(patterns):
    return [record(f"app/{number}", pattern) for number, pattern in enumerate(patterns)]


def summary_of(errkb, log, *options):
    summary = errkb.json("scan", "--no-builtin", "--summary", *options, errkb.write("x.log", log))
    counts = {found["id"]: found["count"] for found in summary["signatures"]}
    return counts, [(warning["record"], warning["line"]) for warning in summary["warnings"]]


@pytest.mark.parametrize(
    "pattern, line, gives_up",
    [
        (RUNAWAY, "a" * 60 + "b", True),
        (RUNAWAY, "a" * 65_000 + "b", True),
        (r"(a+)+\1b\d", "a" * 60 + "b", False),
        (r"^(\w+\s?)+(?<!x)$", "step " * 20 + "!", False),
        (r"^(\w+\s?)+$", "step " * 13_000 + "!", False),
        (r"\b(\w+\s?)+!x", "!x " + "步骤 " * 20, False),
        (r"\w++(?<!a)!", "a" * 65_000 + "!", True),
        (r"(?=.*a.*b)(?=.*c)\w", "cb" + "a" * 65_000, True),
        (r"(?-i).*x(?<!ax)", "a" * 65_000 + "x", True),
        (r"(.+).*\1!", "ab" * 1000 + "c!", True),
        (r"\w{5000}!", ("a" * 4999 + "! ") * 13, True),
        ("a" + ".{1000}" * 40 + "c", "a" * 20_000 + "b" * 40_001 + "c", True),
        ("q" * 8000 + "!", ("q" * 7999 + "! ") * 8, True),
        (
            "(?:" + "|".join(rf"(?P<g{n}>\w)x{n}" for n in range(400)) + ")+!",
            "ax9" * 20_000 + " ax!",
            False,
        ),
    ],
    ids=lambda value: str(value)[:24],
)
def test_hostile_lines_cost_little_and_hide_nothing(errkb, pattern, line, gives_up):
    errkb.add(SOUND, record("app/costly", pattern + "|never seen"))
    repeats = 2 * MIB // len(line)
    counts, warnings = summary_of(errkb, (line + "\n") * repeats + "queue a is full, never seen\n")
    assert counts == {"app/sound": 1, "app/costly": 1}
    assert warnings == ([("app/costly", 1)] if gives_up else [])


def test_no_pattern_of_the_catalog_gives_up_on_a_long_line_that_is_not_ascii(errkb):
    texts = []
    for path in sorted(ROOT.glob("signatures/*/*.json")):
        one = json.loads(path.read_text())
        if re.search(r"\\b|\(\?<?[=!]", " ".join([one.get("regex", ""), *one.get("patterns", [])])):
            lines = one.get("examples", []) + one.get("counter_examples", [])
            texts += [line if isinstance(line, str) else line["text"] for line in lines]
    assert len(texts) > 100
    chatter = (
        "训练 45%|████▌ | 2025-03-06 17:42:00 INFO step 450 loss=2.31 /data/shard-07.bin " * 100
    )
    log = "".join(f"{chatter}{text} {chatter}\né {'; '.join([text] * 20)}\n" for text in texts)
    done = errkb("scan", "--format", "jsonl", stdin=log)
    assert done.out and not done.err


def test_hundreds_of_runaway_patterns_are_each_named(errkb):
    records = numbered(RUNAWAY + rf"\d{{0,{number}}}" for number in range(1, 301))
    errkb.add(SOUND, *records)
    counts, warnings = summary_of(errkb, ("a" * 60 + "b " + LINE) * 100)
    assert counts == {"app/sound": 100}
    assert sorted(warnings) == sorted((each["id"], 1) for each in records)


def test_hundreds_of_patterns_without_fixed_words_compile_and_are_found(errkb):
    chance = random.Random(1)
    parts = [r"\w", r"\d+", ".*", r"\S{4,}", "[a-f]", r"(?:\s|\d\W)+", "."]
    tangles = ["".join(chance.choices(parts, k=12)) + r"[!-'][^ -~]" for _ in range(600)]
    errkb.add(*numbered(tangles + [r"^[a-z]{3}\d{5}$", r"\w.{9}" * 150]))
    counts, _ = summary_of(errkb, "abc12345\r\nno\n\nxyz54321\n" + "z" * 1500)
    assert counts == {"app/600": 2, "app/601": 1}


def test_hits_and_warnings_do_not_depend_on_threads_or_on_how_the_log_arrives(errkb):
    errkb.add(record(regex=r"(a+)+(?<!a)b|(a+)+(?<!b)c\d"))
    chance = random.Random(1)
    log = "".join(
        "a" * chance.randrange(1, 16) + chance.choice(["b ac1", "b"]) + "." * 400 + "\n"
        for _ in range(3000)
    )

    def outcome(*arguments, **options):
        done = errkb("scan", "--no-builtin", "--format", "jsonl", *arguments, **options)
        lines = [json.loads(hit)["line"] for hit in done.out.splitlines()]
        return lines, done.err.replace("x.log:", "-:")

    lines, warning = outcome(stdin=log)
    assert 0 < len(lines) < log.count("ac1") and "step limit" in warning
    for threads in ("-j1", "-j4"):
        assert outcome(threads, errkb.write("x.log", log)) == (lines, warning)


def test_a_diagnosis_names_the_pattern_that_gave_up(errkb):
    errkb.add(record(regex=RUNAWAY))
    verdict = errkb.json("diagnose", "-", stdin=("a" * 60 + "b\n") * 2 + OUT_OF_MEMORY)
    [warning] = verdict["warnings"]
    assert (warning["record"], warning["line"]) == ("app/queue-full", 1)
    assert verdict["sub_domain"] == "gpu_memory"


def test_a_capture_test_that_gives_up_rules_no_fix_out(errkb):
    fix = {"action": "Drain it", "when": {"captures": {"queue": RUNAWAY}}}
    errkb.add(record(workarounds=[fix]))
    assert not errkb.matches("queue mail is full")[0]["workarounds"]
    assert errkb.matches("queue " + "a" * 60 + "b is full")[0]["workarounds"]


@pytest.mark.parametrize(
    "error",
    [
        OUT_OF_MEMORY,
        "ValueError: the ledger is not balanced\n",
        "subprocess.CalledProcessError: Command 'make' returned non-zero exit status 2.\n",
    ],
)
def test_patterns_that_match_everything_change_nothing_for_other_records(errkb, error):
    log = "2025-03-06 17:42:00 starting\n" + error + "bye\n"
    matches, hits = errkb.matches(log), errkb.hits(stdin=log)
    verdict = errkb.json("diagnose", "-", stdin=log)
    assert matches and hits

    greedy = numbered([".+", r"\w", r"\S+\s", r"[\s\S]", "e"])
    errkb.add(*greedy)
    after = errkb.matches(log)
    assert after[: len(matches)] == matches and len(after) == len(matches) + len(greedy)
    assert [hit for hit in errkb.hits(stdin=log) if not hit["id"].startswith("app/")] == hits
    later = errkb.json("diagnose", "-", stdin=log)
    assert {warning["record"] for warning in later["warnings"]} == {one["id"] for one in greedy}
    assert {**later, "warnings": []} == verdict
