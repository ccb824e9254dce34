"""search, the similar records of match, and about."""

import json
import re

import pytest
from conftest import ROOT, record


def found(errkb, *query):
    done = errkb("search", "--json", "--", *query, status=None)
    records = json.loads(done.out)["records"]
    assert done.returncode == (0 if records else 1)
    return [item["id"] for item in records]


def test_nine_in_ten_queries_find_their_record_in_the_top_three(errkb):
    cases = [
        json.loads(line) for line in (ROOT / "tests/search/queries.jsonl").read_text().splitlines()
    ]
    missed = [case for case in cases if not set(found(errkb, case["query"])[:3]) & set(case["ids"])]
    assert len(missed) * 10 <= len(cases), missed


@pytest.mark.parametrize(
    "query", ["显存不足", "显卡内存不够", "VRAM insufficient", "ＣＵＤＡ ｏｏｍ"]
)
def test_synonyms_and_forms_join_both_languages(errkb, query):
    assert "cuda/out-of-memory" in found(errkb, query)[:3]


def test_a_users_record_is_found_by_each_of_its_names(errkb):
    names = {"error_code": "ZQ-507", "tags": ["mailroom"], "aliases": ["MailboxOverflow"]}
    errkb.add(record(root_cause_zh="消费者线程停止后邮件不断堆积。", **names))
    for query in (
        "zq-507",
        "MAILROOM",
        "mailbox overflows",
        "mailboxoverflow",
        "邮件堆积",
        "mailroom xyzzy",
        "mailr",
    ):
        assert found(errkb, query)[0] == "app/queue-full", query
    errkb.add(record(tags=["postroom"]))
    assert (found(errkb, "mailroom"), found(errkb, "postroom")) == ([], ["app/queue-full"])


def test_a_hidden_record_is_not_found_by_its_old_words(errkb):
    errkb.add(record("git/dubious-ownership"))
    assert "git/dubious-ownership" not in found(errkb, "safe.directory")


@pytest.mark.parametrize(
    "query",
    [
        "",
        '"',
        "a OR (",
        "NEAR(x y)",
        "names: *",
        "-x",
        "'; DROP TABLE ids",
        "😀",
        b"\xff",
        "词 " * 30_000,
    ],
    ids=range(10),
)
def test_any_text_is_a_valid_query(errkb, query):
    assert errkb("search", "--", query, status=None).returncode in (0, 1)
    assert "linux/no-space-left" in found(errkb, "ENOSPC", query)


def test_a_guess_is_only_ever_similar(errkb):
    text = "RuntimeError: GPU memory exhausted while allocating a tensor"
    result = errkb.json("match", text, status=1)
    similar = {each["id"] for each in result["similar"]}
    assert result["matches"] == []
    assert similar == {f"{domain}/out-of-memory" for domain in ("cuda", "jax", "tensorflow")}
    assert re.search("Not known.*Merely similar", errkb("match", text, status=1).out, re.S)


def test_prose_and_healthy_lines_are_not_known(errkb):
    for line in (ROOT / "kb/healthy/prose-and-routine.log").read_text().splitlines():
        result = errkb.json("match", stdin=line, status=None)
        assert (result["matches"], result["similar"]) == ([], []), line


def test_about_gives_facts_a_timeline_and_records_in_both_languages(errkb):
    names = [component["id"] for component in errkb.json("about")["components"]]
    assert set(names) >= {"nccl", "cuda", "pytorch-distributed", "nvidia-driver", "slurm"}
    for name in names:
        about = errkb.json("about", name, "--lang", "zh")
        assert about["facts"] and about["timeline"] and set(about["related"]) <= set(names)
        assert all(0 < fact["confidence"] < 1 for fact in about["facts"])
        for claim in about["facts"] + about["timeline"]:
            assert re.search("[\u4e00-\u9fff]", claim.get("text") or claim["change"])
            assert claim["source"] or claim["verified"] is False
        assert errkb.json("about", name)["summary"] in errkb("about", name).out
    assert "nccl/duplicate-gpu" in errkb("about", "NCCL").out
    assert errkb.json("about", "PyTorch", "distributed")["id"] == "pytorch-distributed"
    assert "slurm" in errkb("about", "cobol", status=1).err


@pytest.mark.parametrize("command", ["search", "match"])
def test_text_that_looks_like_an_option_gets_a_way_to_give_it(errkb, command):
    assert "write: -- -lssl" in errkb(command, "-lssl", status=2).err
    assert errkb(command, "--", "-lssl", status=None).returncode in (0, 1)
    assert "write: --" not in errkb(command, "--lang", status=2).err
