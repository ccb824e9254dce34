import random
import re

import pytest
from conftest import record


def test_a_specific_record_outranks_a_general_one_on_any_line(errkb):
    errkb.add(record("a/general", "broker error", general=True), record("z/specific"))
    assert errkb.ids("broker error\nqueue a is full") == ["z/specific", "a/general"]


def test_cause_then_symptom_then_wrapper_then_warning(errkb):
    errkb.add(
        record("a/warning", "first line", severity="warning"),
        record("b/wrapper", "second line", role="wrapper"),
        record("c/symptom", "third line", role="symptom"),
        record("d/cause", "fourth line"),
    )
    log = "first line\nsecond line\nthird line\nfourth line"
    assert errkb.ids(log) == ["d/cause", "c/symptom", "b/wrapper", "a/warning"]


def test_on_one_line_more_fixed_words_win(errkb):
    errkb.add(record("a/loose", "broker.*full"), record("b/exact", "oops|broker: queue . is full"))
    assert errkb.ids("broker: queue a is full") == ["b/exact", "a/loose"]
    assert [hit["id"] for hit in errkb.hits(stdin="broker: queue a is full")] == [
        "b/exact",
        "a/loose",
    ]


def test_the_real_error_outranks_its_wrappers(errkb):
    traceback = """\
subprocess.CalledProcessError: Command '['python', 'fit.py']' returned non-zero exit status 1.
Traceback (most recent call last):
  File "fit.py", line 9, in <module>
    raise ImportError("No module named 'placeholder'")
ModuleNotFoundError: No module named 'fastparquet'
torch.distributed.elastic.multiprocessing.errors.ChildFailedError:
"""
    first = errkb.matches(traceback)[0]
    assert (first["id"], first["line"]) == ("python/module-not-found", 5)
    assert first["captures"] == {"module": "fastparquet"}


def test_a_quoted_raise_is_not_the_message(errkb):
    errkb.add(record())
    [match] = errkb.matches('  raise Full(f"queue {name} is full")\nFull: queue mail is full')
    assert (match["line"], match["count"], match["captures"]) == (2, 2, {"queue": "mail"})


@pytest.mark.parametrize("prefix", ["", "[rank1]: "])
def test_a_handled_exception_gives_way_and_a_direct_cause_does_not(errkb, prefix):
    def first_module(link):
        lines = [
            "Traceback (most recent call last):",
            '  File "a.py", line 2, in <module>',
            "    import fast_json",
            "ModuleNotFoundError: No module named 'fast_json'",
            "",
            link,
            "",
            "Traceback (most recent call last):",
            '  File "a.py", line 4, in <module>',
            "    import slow_json",
            "ModuleNotFoundError: No module named 'slow_json'",
        ]
        return errkb.matches("\n".join(prefix + line for line in lines))[0]["captures"]["module"]

    assert (
        first_module("During handling of the above exception, another exception occurred:")
        == "slow_json"
    )
    assert (
        first_module("The above exception was the direct cause of the following exception:")
        == "fast_json"
    )


def test_quoted_source_is_not_an_error(errkb):
    python = '  File "a.py", line 9, in run\n    if "CUDA out of memory" in e.args[1]:\nOddError: 1'
    gcc = """a.c:1:52: error: 'y' undeclared (first use in this function)
    1 | int main() { puts("Too many open files"); return y; }"""
    assert errkb.ids(python) == []
    assert errkb.ids(gcc) == ["cpp/undeclared-identifier"]
    assert errkb.json("scan", stdin=gcc)["matches"][0]["id"] == "cpp/undeclared-identifier"


def test_the_last_caused_by_is_the_root(errkb):
    errkb.add(*(record(f"j/{name}", f"{name}Exception") for name in ("Outer", "Middle", "Inner")))
    trace = "OuterException\nCaused by: MiddleException\nCaused by: InnerException"
    assert errkb.ids(trace) == ["j/Inner", "j/Middle", "j/Outer"]


def test_info_records_show_only_when_asked_for(errkb):
    errkb.add(record(severity="info"))
    assert errkb.ids("queue a is full") == []
    assert errkb.hits(stdin="queue a is full", status=1) == []
    assert errkb.hits("--severity", "info", stdin="queue a is full")[0]["severity"] == "info"


def test_match_knows_wordings_and_scan_does_not(errkb):
    errkb.add(record(signature_zh="队列 3 在写入 500 条消息后已满。", aliases=["QFULL"]))
    for text in ("qfull", "错误：队列 12 在写入 7 条消息后已满"):
        assert errkb.ids(text) == ["app/queue-full"]
        assert errkb.hits(stdin=text, status=1) == []


def test_fixes_go_by_rate_but_a_mitigation_does_not_pass_a_real_fix(errkb):
    fixes = [
        {"action": "hide", "success_rate": 0.95, "kind": "mitigation"},
        {"action": "fair", "success_rate": 0.6},
        {"action": "good", "success_rate": 0.8},
    ]
    errkb.add(record(workarounds=fixes))
    ranked = errkb.matches("queue a is full")[0]["workarounds"]
    assert [fix["action"] for fix in ranked] == ["good", "fair", "hide"]
    assert {(fix["basis"], fix["reports"]) for fix in ranked} == {("estimate", 0)}


def test_a_step_limit_is_reported(errkb):
    errkb.add(record(regex=r"(a+)+(?<!a)b"))
    done = errkb("scan", stdin="ok\n" + "a" * 200 + "b\n", status=1)
    assert "-:2: app/queue-full: a pattern reached its step limit" in done.err


def test_hits_spans_and_captures_are_those_of_pythons_re(errkb):
    chance = random.Random(1)
    words = ["disk", "ERROR", "a", "b", "42", " ", " ", ":", "错误", "É", "é", "７"]
    classes = [".", r"\w", r"\d", r"\s", r"\S", r"\W", "[^a]", "[ab错]", r"[^\W\d]", "(?:a|disk)"]
    others = ["^", "$", r"\b", "(?<!a)", "(?=.*42)", "(?!b)", r"\u9519", r"(?P<value>\w+)"]
    counts = ["", "", "?", "*", "+", "+?", "{2}", "{,2}"]

    def piece():
        repeated = chance.choice(classes) + chance.choice(counts)
        return chance.choice([chance.choice(words), repeated, chance.choice(others)])

    patterns = {}
    while len(patterns) < 300:
        source = "".join(piece() for _ in range(chance.randint(2, 5)))
        if source.count("<value>") < 2 and not re.search(source, ""):
            patterns[f"random/{len(patterns)}"] = re.compile(source, re.IGNORECASE)
    lines = ["".join(chance.choices(words, k=chance.randint(1, 8))) for _ in range(300)]
    errkb.add(*(record(name, pattern.pattern) for name, pattern in patterns.items()))

    expected = {
        (number, name): ([len(line[:end].encode()) for end in found.span()], found.groupdict())
        for number, line in enumerate(lines, 1)
        for name, pattern in patterns.items()
        if (found := pattern.search(line))
    }
    hits = errkb.hits("--no-builtin", stdin="\n".join(lines))
    assert len(expected) > 1000
    assert {(hit["line"], hit["id"]): (hit["span"], hit["captures"]) for hit in hits} == expected


def test_a_catch_all_yields_on_a_line_that_a_specific_record_explains(errkb):
    errkb.add(
        record("app/any", "app error: ", general=True),
        record("app/peer", "peer went away", role="symptom"),
    )
    assert errkb.ids("app error: peer went away") == ["app/peer"]
    assert errkb.ids("app error: peer went away\napp error: odd") == ["app/any", "app/peer"]
