"""Records, outcomes, rules and summaries as editors, shells and chats leave them."""

import json

import pytest
from conftest import ROOT, record

FIRST = record("a/1", root_cause="队列已满 \u201cfull\u201d\u00a0now")
LINES = "".join(json.dumps(one, ensure_ascii=False) + "\n" for one in (FIRST, record("a/2")))
PRETTY = json.dumps(FIRST, indent=2, ensure_ascii=False) + "\n"

SAVES = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "powershell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: text.encode("utf-16-be"),
    "blank lines": lambda text: ("\n \n" + text.replace("\n", "\n\t\n")).encode(),
    "joined": lambda text: ("\ufeff\ufeff\n" + text.replace("\n", "\n\ufeff")).encode(),
}


@pytest.mark.parametrize("save", SAVES.values(), ids=SAVES)
def test_records_and_summaries_are_read_alike(errkb, save):
    assert errkb.json("import", errkb.write("one.json", save(PRETTY)))["added"] == 1
    assert errkb.json("import", "-", stdin=save(LINES))["added"] == 1
    assert json.loads(errkb("export", "a/1").out)["root_cause"] == FIRST["root_cause"]
    summary = errkb("scan", "--summary", "--json", "--no-builtin", stdin="queue a is full\n").out
    merged = errkb.json("merge", errkb.write("summary.json", save(summary)))
    assert [(one["id"], one["count"]) for one in merged["signatures"]] == [("a/1", 1), ("a/2", 1)]


@pytest.mark.parametrize("save", SAVES.values(), ids=SAVES)
def test_outcomes_and_rules_are_read_alike(errkb, save):
    errkb("report", "cuda/out-of-memory", "reduce-batch-size", "--worked", "--db", "theirs.db")
    outcomes = errkb("export", "--outcomes", "--db", "theirs.db").out
    errkb("import", errkb.write("theirs.jsonl", save(outcomes)))
    assert errkb("export", "--outcomes").out == outcomes != ""

    rules = json.loads((ROOT / "kb/rules/scheduler.json").read_bytes())
    (rule,) = (one for one in rules if one["id"] == "time-limit")
    errkb.write("rules.json", save(json.dumps(rule | {"why": "our own words"}, indent=2)))
    log = (
        "slurmstepd: error: *** JOB 7 ON n1 CANCELLED AT 2025-03-06T17:42:19 DUE TO TIME LIMIT ***"
    )
    assert (
        "our own words" in errkb("diagnose", "--json", "--rules", "rules.json", "-", stdin=log).out
    )


SLIPS = [
    (PRETTY.encode("gb18030"), 5, "not UTF-8, but perhaps GBK"),
    (PRETTY.replace('"signature"', "\u201csignature\u201d"), 3, "\u201c stands where JSON needs"),
    (PRETTY.replace('"a/1",', '"a/1\u201d,'), 2, "\u201d stands where JSON needs"),
    (PRETTY.replace('"id"', "'id'"), 2, "' stands where JSON needs"),
    (PRETTY.replace('  "regex"', '\u00a0 "regex"'), 4, "invisible space (U+00A0)"),
    (PRETTY.replace('"id":', '"id":\u200b'), 2, "invisible space (U+200B)"),
    (PRETTY.replace('"id":', '"id"\uff1a'), 2, "full-width \uff1a"),
    (PRETTY.replace('"a/1"', "NaN"), 2, "NaN is no JSON value"),
    (f"```json\n{PRETTY}```\n", 1, "code fence"),
    (PRETTY.replace("\n}", ",\n}"), 6, "trailing comma"),
    (PRETTY.replace("\n}", ",\n}").replace("\n", "\r"), 6, "trailing comma"),
    (PRETTY.replace("{\n", "{\n  // mine\n"), 2, "comment"),
    (PRETTY + "\ufeff" + PRETTY, 7, "more follows a complete value"),
    (LINES.replace("\n", "\ufeff", 1), 1, "two files were joined"),
    (LINES.encode() + LINES.encode("utf-16-le"), 3, "UTF-16 was added"),
    (PRETTY.encode("utf-16")[:-1], None, "cut short or mixed"),
    (PRETTY.replace("队", "\ud800").encode("utf-16", "surrogatepass"), None, "cut short or mixed"),
]


@pytest.mark.parametrize(("content", "line", "cause"), SLIPS, ids=range(len(SLIPS)))
def test_a_slip_is_named_with_its_line(errkb, content, line, cause):
    problem = errkb.json("import", errkb.write("mine.json", content), status=2)["problems"][0]
    assert cause in problem["message"]
    assert (problem["file"], problem.get("line")) == ("mine.json", line)
    assert not errkb.store.exists()


@pytest.mark.parametrize("space", ["\u00a0", "\u2007", "\u202f", "\u200b ", " \u2060", "\ufeff "])
def test_a_pattern_copied_from_a_web_page_matches_its_line(errkb, space):
    errkb.add(record(regex=f"queue{space}is full"))
    for line in ("queue is full", f"queue{space}is full"):
        assert len(errkb.hits("--no-builtin", stdin=line)) == 1


def test_check_names_a_mistyped_system(errkb):
    fix = {"action": "drain it", "when": {"os": ["Ubuntu 22.04", "lnux"]}}
    warnings = errkb("check", errkb.write("mine.json", record(workarounds=[fix]))).err
    assert 'the os "lnux" is none of' in warnings and "Ubuntu" not in warnings


def test_a_column_counts_characters(errkb):
    assert "(column 12)" in errkb("import", "-", stdin='{"队列": "满",}', status=2).err
