"""Rules, runbooks and decoder tables, built in and the user's."""

import json
import re

import jsonschema
import pytest
from conftest import ROOT, record

RULES = [
    rule for path in (ROOT / "kb/rules").glob("*.json") for rule in json.loads(path.read_text())
]


def rule(**changes):
    return {
        "id": "queue-stalls",
        "priority": 750,
        "why": "Our queue is full.",
        "when": {"full": {"seen": "app/queue-full", "captures": {"queue": "mail|news"}}},
        "root": "full",
        "sub_domain": "storage",
        "recovery": "retry",
        "tests": [{"files": {"a.log": ["queue mail is full"]}, "expect": {"recovery": "retry"}}],
    } | changes


def test_built_in_rules_fit_the_schema_and_check_runs_their_tests(errkb):
    schema = json.loads((ROOT / "schema/rule.schema.json").read_text())
    for each in RULES:
        jsonschema.validate(each, schema)
    assert len({each["id"] for each in RULES}) == len(RULES)
    assert errkb.json("check")["rule_tests"] == sum(len(each["tests"]) for each in RULES)


@pytest.mark.parametrize("folder", ["rules", "runbooks", "decoders"])
def test_every_text_has_its_chinese(folder):
    def look_at(item):
        for key in {"why", "action", "title", "summary", "if", "then", "meaning"} & set(item):
            assert re.search("[\u4e00-\u9fff]|Xid", item[key + "_zh"]), item[key]
        return item

    for path in (ROOT / "kb" / folder).glob("*.json"):
        json.loads(path.read_text(), object_hook=look_at)


def test_a_users_rule_decides(errkb):
    errkb.add(record())
    errkb.write("rules/mine.json", rule())
    verdict = errkb.json("diagnose", "--rules", "rules", stdin="queue news is full")
    assert (verdict["rule"], verdict["sub_domain"]) == ("queue-stalls", "storage")
    other = errkb.json("diagnose", "--rules", "rules", stdin="queue jobs is full")
    assert other["rule"] != "queue-stalls"


def test_a_rules_bounds_hold_for_numbers_of_any_size(errkb):
    errkb.add(record())
    cases = {"17179869184": True, "2147483648": False, "9" * 400: False, "info": False}
    tests = [
        {"files": {"a.log": [f"queue {size} is full"]}, "applies": applies, "expect": {}}
        for size, applies in cases.items()
    ]
    when = {"full": {"seen": "app/queue-full", "captures": {"queue": {"min": 2**32}}}}
    errkb.write("rules/mine.json", rule(when=when, tests=tests))
    verdict = errkb.json("diagnose", "--rules", "rules", stdin="queue 4294967296 is full")
    assert verdict["rule"] == "queue-stalls"


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"recovery": "fix_first"}, 'tests[0]: recovery: expected "retry", got "fix_first"'),
        ({"priority": 1}, "the rule does not apply"),
        ({"root": "empty"}, 'root: "empty" is named in neither'),
        ({"sub_domain": "cosmic"}, "sub_domain: expected"),
        ({"tests": []}, "tests: expected"),
        ({"when": {"full": {"saw": "x"}}}, "when.full.saw: no such key"),
        ({"when": {"full": {"captures": {"queue": "("}}}}, "captures:"),
        ({"advice": "app/absent"}, 'no record has the id "app/absent"'),
    ],
)
def test_a_faulty_rule_is_refused_with_its_place(errkb, changes, complaint):
    errkb.add(record())
    errkb.write("rules/mine.json", rule(**changes))
    for command in ("diagnose", "check"):
        error = errkb(command, "--rules", "rules", status=2).err
        assert "rules/mine.json" in error and complaint in error


def test_the_timeout_runbook_walks_hardware_then_network_then_desync(errkb):
    text = errkb("runbook", "nccl-timeout").out
    places = [text.index(word) for word in ("nvidia-smi", "ethtool -S", "TORCH_NCCL_DUMP_ON")]
    assert places == sorted(places)
    assert re.search("[\u4e00-\u9fff]", errkb("runbook", "nccl-timeout", "--lang", "zh").out)
    names = [each["name"] for each in errkb.json("runbook")["runbooks"]]
    assert names == ["nccl-timeout", "out-of-memory", "start-up"]
    assert "start-up" in errkb("runbook", "absent", status=1).err
