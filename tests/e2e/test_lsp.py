"""What the language server shows, and what its commands do."""

import json

import pytest
from conftest import record
from lsp_client import (
    ERROR,
    INFORMATION,
    URI,
    WARNING,
    line_of,
    server_fixture,  # noqa: F401
    span,
)

JOB = """\
[rank1]: Traceback (most recent call last):
[rank1]:   File "/srv/train.py", line 88, in main
[rank1]:     loss.backward()
[rank1]: torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB
[rank0]: RuntimeError: [pair.cc:534] Connection closed by peer [10.0.0.2]:4711
[rank2]: RuntimeError: [pair.cc:534] Connection closed by peer [10.0.0.2]:4711
torch.distributed.elastic.multiprocessing.errors.ChildFailedError:
"""
BUILD_LOG = """\
a.c:3:5: error: 'count' undeclared (first use in this function)
b.c:1:10: fatal error: zlib.h: No such file or directory
c.c:9:5: error: 'total' undeclared (first use in this function)
make: *** [Makefile:4: all] Error 1
"""
QUEUE = record(
    root_cause="Nobody reads {{queue}}.",
    root_cause_zh="没有人读取 {{queue}}。",
    workarounds=[{"id": "drain", "action": "Drain it", "how": "drain {{queue}}"}],
    dead_ends=[{"id": "retry", "action": "Retry", "why_fails": "It stays full."}],
)


def severities(diagnostics):
    return {line_of(one): one["severity"] for one in diagnostics}


def linked_lines(diagnostic):
    return [line_of(link["location"]) for link in diagnostic["relatedInformation"]]


def test_the_root_is_the_error_and_its_symptoms_are_linked_to_it(errkb, server):
    client = server().initialize()
    root, *symptoms = diagnostics = client.open(JOB)
    verdict = errkb.json("diagnose", stdin=JOB)
    assert severities(diagnostics) == {3: ERROR, 4: INFORMATION, 5: INFORMATION, 6: INFORMATION}
    assert root["code"] == verdict["root"]["id"]
    assert root["message"] == "Root cause: " + verdict["root"]["root_cause"]
    assert sorted(linked_lines(root)) == [4, 6]
    for symptom in symptoms:
        assert symptom["message"].startswith("Symptom of line 4: ")
        assert symptom["relatedInformation"][0]["location"] == {"uri": URI, "range": root["range"]}
    assert client.hover(5).startswith("**Symptom of line 4.**")


def test_the_independent_errors_of_a_build_stay_errors(server):
    diagnostics = server().initialize().open(BUILD_LOG)
    assert severities(diagnostics) == {0: ERROR, 1: ERROR, 2: ERROR, 3: INFORMATION}
    assert sum(one["message"].startswith("Root cause") for one in diagnostics) == 1


def test_an_unknown_root_is_marked_without_advice(server):
    client = server().initialize()
    (root,) = client.open(
        'Traceback (most recent call last):\n  File "/a.py", line 1, in f\n'
        '    raise Odd("CUDA")\nshop.FrobError: the frob is askew\n'
    )
    assert (root["range"], root["severity"]) == (span(3, 0, 3, 33), ERROR)
    assert "code" not in root
    assert "No record knows" in root["message"]
    assert "No record knows" in client.hover(3)
    assert client.actions(3) == []


def test_source_code_in_a_traceback_is_no_error(server):
    log = JOB.replace("loss.backward()", 'check(path, "No space left on device")')
    assert severities(server().initialize().open(log))[2] == WARNING


def test_an_error_that_the_job_survived_is_set_aside(server):
    steps = "".join(f"step {step} loss=1.5\n" for step in range(5))
    (aside,) = server().initialize().open("OSError: [Errno 28] No space left on device\n" + steps)
    assert aside["severity"] == INFORMATION
    assert aside["message"].startswith("Set aside (the job went on after it): ")


@pytest.mark.parametrize("text", ["", "\n", "all is well\n0 errors\n"])
def test_a_healthy_log_has_no_marks(server, text):
    client = server().initialize()
    assert client.open(text) == []
    assert (client.hover(0), client.actions(0), client.about("documentSymbol")) == (None, [], [])


def test_each_line_gets_the_advice_for_its_own_captures(errkb, server):
    errkb.add(QUEUE)
    client = server().initialize()
    diagnostics = client.open("queue mail is full\nfine\nqueue print is full\nqueue fax is full")
    assert [one["message"] for one in diagnostics] == [
        "Root cause: Nobody reads mail.",
        "Nobody reads print.",
        "Nobody reads fax.",
    ]
    for line, name in [(0, "mail"), (2, "print"), (3, "fax")]:
        for words in (f"Nobody reads {name}.", f"drain {name}", "It stays full."):
            assert words in client.hover(line)
    assert "interrupted" not in client.hover(0).lower()
    assert client.hover(1) is None
    assert client.hover(99) is None


def test_past_a_great_many_causes_a_mark_names_its_record_and_no_wrong_cause(errkb, server):
    errkb.add(QUEUE, record("app/late", r"(?P<job>\S+) is late", root_cause="A job hangs."))
    log = "".join(f"queue q{number} is full\nj{number} is late\n" for number in range(2100))
    client = server("--no-builtin").initialize()
    *_, last_full, last_late, _ = client.open("job is late\n" + log)
    assert (last_full["message"], last_late["message"]) == (
        "signature of app/queue-full",
        "A job hangs.",
    )
    assert "Nobody reads q2099." in client.hover(line_of(last_full))


@pytest.mark.parametrize(
    "options, locale, system, is_chinese",
    [
        ([], "zh-cn", "C.UTF-8", True),
        ([], "en", "zh_CN.UTF-8", False),
        ([], None, "zh_CN.UTF-8", True),
        (["--lang", "zh"], "en", "C.UTF-8", True),
        (["--lang=en"], "zh-cn", "C.UTF-8", False),
    ],
)
def test_the_language(errkb, server, monkeypatch, options, locale, system, is_chinese):
    errkb.add(QUEUE)
    monkeypatch.setenv("LANG", system)
    client = server(*options).initialize(locale=locale)
    (root,) = client.open("queue mail is full\n")
    assert (root["message"] == "根因：没有人读取 mail。") == is_chinese
    assert ("没有人读取" in client.hover(0)) == is_chinese
    assert client.actions(0)[0]["title"].startswith("有效：") == is_chinese


def test_symbols_outline_the_errors(server):
    flat = server().initialize()
    diagnostics = flat.open(JOB)
    assert [(one["name"], one["location"]["range"]) for one in flat.about("documentSymbol")] == [
        (one["code"], one["range"]) for one in diagnostics
    ]
    abilities = {"documentSymbol": {"hierarchicalDocumentSymbolSupport": True}}
    nested = server().initialize(capabilities={"textDocument": abilities})
    nested.open(JOB)
    root = nested.about("documentSymbol")[0]
    assert (root["detail"], root["selectionRange"]) == ("Root cause", diagnostics[0]["range"])
    assert root["range"] == span(3, 0, 3, len(JOB.splitlines()[3]))


def test_the_limit_keeps_the_root_and_each_kind_and_counts_the_rest(errkb, server):
    errkb.add(record("app/slow", "is slow", severity="warning", root_cause="Busy."), QUEUE)
    log = "disk is slow\n" * 3000 + "queue mail is full\n" + "disk is slow\n" * 3000
    client = server("--limit", "4").initialize()
    *marks, rest = client.open(log)
    assert severities(marks) == {0: WARNING, 1: WARNING, 3000: ERROR, 6000: WARNING}
    assert rest["message"].startswith("5997 more lines ")
    assert "Busy." in client.hover(4000)
    root, rest = server("--limit", "1").initialize().open(log)
    assert (line_of(root), rest["message"][:5]) == (3000, "6000 ")
    assert len(server().initialize().open(log)) == 201


def test_code_actions_report_outcomes_and_take_them_back(errkb, server):
    errkb.add(QUEUE)
    client = server().initialize()
    client.open("queue mail is full\n")
    actions = client.actions(0)
    assert [action["title"] for action in actions] == [
        "This worked: Drain it",
        "This did not work: Drain it",
        "This worked: Retry (a dead end)",
        "This did not work: Retry (a dead end)",
    ]
    assert client.actions(0, only=["refactor"]) == []

    def stored():
        outcomes = errkb.json("outcomes")["outcomes"]
        return sorted((one["fix"], one["worked"], one["withdrawn"]) for one in outcomes)

    outcome = client.execute(actions[0])["outcome"]
    assert outcome in client.notices[-1]["params"]["message"]
    assert "after 1 report" in client.hover(0)
    client.execute(actions[3])
    assert stored() == [("drain", True, False), ("retry", False, False)]
    take_back, _ = client.actions(0)
    assert take_back["title"] == 'Take back "This worked: Drain it"'
    client.execute(take_back)
    assert stored() == [("drain", True, True), ("retry", False, False)]
    assert client.actions(0)[:2] == actions[:2]


def test_an_outcome_has_the_versions_that_are_known(errkb, server):
    errkb.add(
        QUEUE, record("app/up", r"app (?P<v>\S+) up", severity="info", reveals={"app": "{{v}}"})
    )
    client = server("--env", "torch=2.4.1").initialize()
    client.open("app 3.1 up\nqueue mail is full\n")
    assert client.execute(client.actions(1)[0])["environment"] == {"app": "3.1", "torch": "2.4.1"}


def test_changes_to_the_store_show_without_a_further_message(errkb, server):
    def codes():
        diagnostics = client.next_notice("textDocument/publishDiagnostics")["diagnostics"]
        return [one["code"] for one in diagnostics]

    client = server().initialize()
    assert client.open("queue mail is full\n") == []
    assert not errkb.store.exists()
    errkb.add(QUEUE)
    while codes() != ["app/queue-full"]:
        pass
    errkb("remove", "app/queue-full")
    while codes():
        pass


def test_a_damaged_store_is_told_once_and_the_old_records_stay(errkb, server):
    errkb.add(QUEUE)
    client = server().initialize()
    errkb.write("sound.db", errkb.store.read_bytes())
    (errkb.folder / errkb.write("damaged.db", "no database")).rename(errkb.store)
    assert str(errkb.store) in client.next_notice("window/showMessage")["message"]
    assert client.open("fine\nqueue mail is full\n")[0]["code"] == "app/queue-full"
    assert str(errkb.store) in server().ask("initialize", {})["error"]["message"]
    (errkb.folder / "sound.db").rename(errkb.store)
    errkb.add(record("app/fine", "^fine$"))
    while "app/fine" not in json.dumps(client.next_notice("textDocument/publishDiagnostics")):
        pass
    assert [one["method"] for one in client.notices].count("window/showMessage") == 1


def test_explaining_a_selection_answers_as_match(errkb, server):
    client = server().initialize()
    answer = client.result("errkb/explain", {"text": JOB})
    assert answer["matches"][0]["id"] in answer.pop("markdown")
    assert answer == errkb.json("match", stdin=JOB)
    assert "No known error" in client.result("errkb/explain", {"text": "zzz"})["markdown"]


def test_closing_clears_that_document_alone(server):
    client = server().initialize()
    client.open(JOB)
    other = client.open(BUILD_LOG, "untitled:1")
    client.notify("textDocument/didClose", {"textDocument": {"uri": URI}})
    assert (client.diagnostics(), client.hover(3)) == ([], None)
    assert client.diagnostics("untitled:1") == other
