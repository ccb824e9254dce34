"""The binding's KnowledgeBase: records, outcomes and learning."""

import enum
import io
import json
import os
import pickle
from pathlib import Path

import errkb as binding
import pytest
from conftest import record

pytestmark = [pytest.mark.foreign_host, pytest.mark.filterwarnings("error")]

FIXES = [{"id": "drain", "action": "Drain it"}]


@pytest.fixture
def base(errkb):
    return binding.KnowledgeBase()


def ids(matches):
    return [match.id for match in matches]


def test_the_default_matcher_is_kept_until_the_store_changes(errkb, monkeypatch):
    def matcher():
        return binding._knowledge.default_knowledge_base()._matcher("en")

    assert binding.match("queue a is full") == []
    assert matcher() is matcher()
    assert not errkb.store.exists()
    errkb.add(record(workarounds=FIXES))
    assert ids(binding.match("queue a is full")) == ["app/queue-full"]
    errkb("report", "app/queue-full", "drain", "--worked")
    assert binding.match("queue a is full")[0].workarounds[0].reports == 1
    assert matcher() is matcher()
    monkeypatch.setenv("ERRKB_DB", "other.db")
    assert binding.match("queue a is full") == []


def test_records_come_from_every_kind_of_source(errkb, base):
    errkb.write("folder/a.json", record("a/path"))
    text, raw, opened = (json.dumps(record(f"a/{name}")) for name in ("text", "bytes", "file"))
    imported = base.import_records(
        Path("folder"), text, raw.encode(), io.StringIO(opened), [record("a/one"), record("a/two")]
    )
    assert (imported.added, imported.replaced, imported.store) == (6, 0, str(errkb.store))
    assert base.import_records(record("a/one")).replaced == 1
    assert base.export() == errkb("export").out
    base.remove("a/one")
    assert "a/one" not in base and "a/two" in base
    assert len(base.match("queue a is full")) == 5


def test_a_record_goes_in_and_out_intact(base):
    written = record(root_cause_zh="队列\u2028已满", unknown_key={"kept": [1, 0.25, None]})
    base.import_records(written)
    assert json.loads(base.export()) == written


def test_a_bad_import_stores_nothing_and_lists_every_problem(base):
    records = [record("a/fine"), record("a/regex", regex="("), record("a/kind", severity="bad")]
    with pytest.raises(binding.RecordError, match="nothing was imported") as raised:
        base.import_records(records)
    found = [(problem.file, problem.record, problem.field) for problem in raised.value.problems]
    assert found == [("<input 2>", "a/regex", "regex"), ("<input 3>", "a/kind", "severity")]
    assert base.export() == ""
    assert base.check(records).problems == raised.value.problems
    assert base.check([]).records == 0


def test_browsing_gives_what_the_commands_give(errkb, base):
    name = "cuda/out-of-memory"
    assert [it.to_dict() for it in base.records()] == errkb.json("list")["records"]
    found = errkb.json("search", "显存不足", "--lang", "zh")["records"]
    assert [it.to_dict() for it in base.search("显存不足", 2, lang="zh")] == found[:2]
    described = base.record(name)
    assert (described.origin, described.workarounds[0].id) == ("catalog", "reduce-batch-size")
    graph = pickle.loads(pickle.dumps(base.graph(name)))
    assert graph.to_dict() == errkb.json("graph", name)
    assert graph.to_dot() == errkb("graph", name, "--format", "dot").out
    assert graph.to_mermaid() == errkb("graph", name, "--format", "mermaid").out
    assert name in graph.to_tree() and "<svg" in graph.to_svg()
    assert base.about("nccl").to_dict() == errkb.json("about", "nccl")
    assert "nccl" in ids(base.components())
    runbook = base.runbooks()[0].name
    assert base.runbook(runbook).to_dict() == errkb.json("runbook", runbook)
    for call in base.record, base.graph, base.about, base.runbook, base.export, base.remove:
        with pytest.raises(LookupError, match="nothing-here"):
            call("nothing-here")
    with pytest.raises(binding.ArgumentError, match="limit"):
        base.search("memory", 0)


def test_a_draft_imports_and_matches(base):
    lines = ["ledger shard 12 refused the write", "ledger shard 7 refused the write"]
    base.import_records(base.draft(lines, id="app/shard"))
    assert ids(base.match("ledger shard 99 refused the write")) == ["app/shard"]


def test_outcomes_are_kept_shared_and_withdrawn(errkb, base):
    base.import_records(record(workarounds=FIXES))
    outcome = base.report("app/queue-full", "drain", worked=True, env={"app": 2})
    assert (outcome.reports, outcome.environment, outcome.time.tzname()) == (1, {"app": "2"}, "UTC")
    other = binding.KnowledgeBase("other.db", builtin=False)
    assert other.import_records(base.export() + base.export_outcomes()).outcomes_added == 1
    assert other.match("queue a is full")[0].workarounds[0].success_rate == outcome.success_rate
    base.withdraw(outcome)
    assert [it.withdrawn for it in base.outcomes("app/queue-full")] == [True]


def test_learning_adds_edges_until_they_are_forgotten(errkb, base):
    base.import_records(record(), record("app/dropped", "a message was dropped"))
    for number in range(12):
        quiet = f"step {number}\n" * 2000
        errkb.write(f"logs/{number}.log", f"{quiet}queue a is full\na message was dropped\n{quiet}")
    learned = base.learn(Path("logs"))
    assert [(edge.from_, edge.to) for edge in learned.edges] == [("app/queue-full", "app/dropped")]
    assert base.match("queue a is full")[0].leads_to[0].learned.count == 12
    restored = binding.KnowledgeBase("restored.db")
    assert restored.import_records(base.export_all()).logs_added == 12
    assert restored.match("queue a is full")[0].leads_to[0].learned.count == 12
    assert base.forget() == 12
    assert base.match("queue a is full")[0].leads_to == []
    with pytest.raises(TypeError, match="pathlib.Path"):
        base.learn("logs")


def test_settings_survive_pickling_closing_and_a_change_of_folder(errkb):
    errkb.write("catalog/a.json", record(signature_zh="队列已满"))
    base = binding.KnowledgeBase("own.db", catalog="catalog", cache=False, lang="zh")
    base.import_records(record("app/own", "own words here"))
    os.chdir("catalog")
    base.close()
    for each in base, pickle.loads(pickle.dumps(base)):
        assert ids(each.records()) == ["app/own", "app/queue-full"]
        assert each.match("queue a is full")[0].signature == "队列已满"
    assert not (errkb.folder / "cache").exists()


def test_another_programs_file_is_not_a_store(errkb):
    with pytest.raises(binding.StoreError, match="notes.txt"):
        binding.KnowledgeBase(errkb.write("notes.txt", "my notes, not a store\n" * 20))


def test_only_a_bool_says_whether_a_fix_worked(base):
    numpy = pytest.importorskip("numpy")
    base.import_records(record(workarounds=FIXES))
    for worked in ("failed", "", None, 0, 1, numpy.int8(1)):
        with pytest.raises(TypeError, match="`worked`: expected True or False"):
            base.report("app/queue-full", "drain", worked=worked)
    assert not base.outcomes()
    for worked in (True, False, numpy.True_, numpy.False_):
        assert base.report("app/queue-full", "drain", worked=worked).worked is bool(worked)


@pytest.mark.parametrize("version", [2.10, None, True, b"2.10", (2, 10)], ids=repr)
def test_a_version_that_would_be_misread_is_refused(base, version):
    base.import_records(record(workarounds=FIXES))
    with pytest.raises(TypeError, match=r"env\['app'\].*expected a str"):
        base.match("queue a is full", env={"app": version})
    with pytest.raises(TypeError, match=r"env\['app'\].*expected a str"):
        base.report("app/queue-full", "drain", worked=True, env={"app": version})


def test_a_version_may_be_of_a_class_derived_from_str(base):
    release = enum.Enum("Release", {"NEW": "2.10"}, type=str)
    base.import_records(record(workarounds=FIXES))
    outcome = base.report("app/queue-full", "drain", worked=True, env={"app": release.NEW})
    assert outcome.environment == {"app": "2.10"}
