import json
import random

import pytest
from conftest import ROOT


@pytest.mark.parametrize(
    ("samples", "others", "near_miss"),
    [
        (
            ["2031-04-05T10:00:01Z ERROR [p] ledger 12 at /a/b lost 10.0.0.1:80 (0x1f)"],
            ["Apr  5 10:00:02 web1 app[9]: ledger 7 at C:\\b lost 10.2.1.20:5432 (0xA0)"],
            "ledger 7 at /srv/a.db found 10.0.0.1:80 (0x1f)",
        ),
        (
            [
                "topic mail has no leader since 5s",
                "topic billing has no leader since 70s",
                "账本 3 已损坏",
            ],
            ["topic audit-log has no leader since 1.5s", "错误：账本 44 已损坏"],
            "topic mail has a leader since 5s",
        ),
        (
            ["E0501 10:00:01.5 77 a.cc:9] device 0000:3b:00.0 lease ended at 2031-05-01T10:00:00Z"],
            ["E0611 11:00:01.5 78 a.cc:9] device 0000:86:00.0 lease ended at 2031-06-11T23:10:00Z"],
            "device 0000:86:00.0 lease began at 2031-06-11T23:10:00Z",
        ),
        (
            ["E0412: I/O on 'main disk' [v1.2.3] isn't done (a+b)"],
            ["E0412: I/O on 'spare' [v1.2.3] isn't done (a+b)"],
            "E0413: I/O on 'spare' [v1.2.3] isn't done (a+b)",
        ),
    ],
)
def test_a_draft_generalises_values_and_keeps_words(errkb, samples, others, near_miss):
    draft = errkb("new", "--id", "app/drafted", *samples).out
    assert [item["text"] for item in json.loads(draft)["examples"]] == samples
    errkb("import", "-", stdin=draft)
    hits = errkb.hits("--no-builtin", stdin="\n".join([*others, near_miss]))
    assert [hit["text"] for hit in hits] == others


def test_check_says_what_a_draft_lacks(errkb):
    draft = errkb("new", stdin="\x1b[31mledger 12 is sealed\r\n".encode("utf-16")).out
    assert json.loads(draft)["id"] == "local/ledger-is-sealed"
    lacking = errkb("check", "-", stdin=draft).err
    assert "still lacks root_cause, workarounds, counter_examples, sources" in lacking


def test_every_draft_matches_its_own_samples(errkb):
    records = [
        json.loads(path.read_text()) for path in sorted((ROOT / "signatures").rglob("*.json"))
    ]
    records = [record for record in records if record.get("severity") != "info"]
    for record in random.Random(1).sample(records, 30):
        texts = [item if isinstance(item, str) else item["text"] for item in record["examples"]]
        errkb("check", "--no-builtin", "-", stdin=errkb("new", stdin="\n".join(texts)).out)


@pytest.mark.parametrize("samples", ["", "12345", "<*>", "x" * 2000])
def test_nothing_to_go_by_is_an_error(errkb, samples):
    assert errkb("new", stdin=samples, status=2).out == ""


@pytest.mark.parametrize(
    ("template", "lines", "near_miss"),
    [
        (
            "books[<*>]: ledger '<*>' lost <*> after <*>",
            [
                "Apr  5 10:00:02 web1 books[9]: ledger 'main' lost 10.0.0.1:80 after 5 s",
                "Apr  5 10:00:03 web2 books[71]: ledger 'a b'  lost 3, 4, 5 after 20ms",
            ],
            "books[9]: ledger 'main' found 3 after 5 s",
        ),
        (
            'msg="cannot seal ledger" token=[redacted] tries=<*>',
            ['level=error msg="cannot seal ledger" token=a1b2c3 tries=4'],
            'level=error msg="cannot open ledger" token=a1b2c3 tries=4',
        ),
        ('msg="ledger is sealed"', ['level=error msg="ledger is sealed"'], 'msg="ledger is open"'),
        ("<*>号账本校验失败：<*>", ["错误 17号账本校验失败：/a/b"], "17号账本校验通过：/a/b"),
    ],
)
def test_a_summarys_template_becomes_a_record_for_its_lines(errkb, template, lines, near_miss):
    draft = errkb("new", template).out
    errkb("check", "--no-builtin", "-", stdin=draft)
    errkb("import", "-", stdin=draft)
    hits = errkb.hits("--no-builtin", stdin="\n".join([*lines, near_miss]))
    assert [hit["text"] for hit in hits] == lines
