"""The binding's lookups, scans, diagnoses and summaries, held to the command's."""

import copy
import gzip
import inspect
import io
import json
import os
import pickle
import pydoc
import re
import shutil
import subprocess
import sys
from datetime import datetime
from pathlib import Path

import errkb as binding
import pytest
from conftest import BUILD, ROOT, record
from errkb._values import Result

pytestmark = [pytest.mark.foreign_host, pytest.mark.filterwarnings("error")]

OOM = "RuntimeError: CUDA out of memory"
LOG = f"2025-03-06 17:42:19 start\n10%\r20%\r\n错误 {OOM}\nERROR the frobnicator jammed on 7\n"


def job(errkb, folder="job"):
    peer = "[rank0]: RuntimeError: Connection closed by peer [10.0.0.9]:41"
    errkb.write(f"{folder}/node-01.log", peer)
    errkb.write(f"{folder}/node-02.log", f"[rank1]: {OOM}")
    return Path(folder)


def places(hits):
    return [(hit.file, hit.line, hit.id) for hit in hits]


def assert_shows_its_json(value):
    """Every key is an attribute, at any depth."""
    if isinstance(value, Result):
        for key in value.to_dict().keys() - {"shapes"}:  # That is for merging alone.
            assert_shows_its_json(getattr(value, key + "_" * (key in ("from", "if", "class"))))
        assert repr(value).startswith(type(value).__name__)
    elif isinstance(value, (list, dict)):
        assert type(value) not in (list, dict)
        for item in value.values() if isinstance(value, dict) else value:
            assert_shows_its_json(item)


def test_match_gives_what_the_command_gives(errkb):
    text = "启动\n错误 ModuleNotFoundError: No module named 'ledger'"
    matches = binding.match(text, lang="zh")
    assert matches.to_dict() == errkb.json("match", text, "--lang", "zh")
    [match] = matches
    assert (match.line, match.captures, match.lang) == (2, {"module": "ledger"}, "zh")
    assert match.text[slice(*match.span)].startswith("ModuleNotFoundError")
    assert binding.match(text.encode("utf-16"))[0].line == 2
    assert binding.match("all is well") == binding.match("") == []
    assert binding.match(f"\0\udcff {OOM}")[0].id == "cuda/out-of-memory"


def test_guesses_are_not_matches(errkb):
    errkb.add(record(signature="the frobnicator jammed badly", regex="never seen here"))
    matches = binding.match("error: jammed frobnicator, badly")
    assert (matches, matches.similar[0].id) == ([], "app/queue-full")


def test_the_language_follows_the_locale(errkb, monkeypatch):
    monkeypatch.setenv("LANG", "zh_CN.UTF-8")
    assert binding.match(OOM)[0].root_cause == errkb.matches(OOM)[0]["root_cause"]
    assert binding.match(OOM, lang="en")[0].root_cause.isascii()
    with pytest.raises(binding.NotFoundError, match="没有"):
        binding.KnowledgeBase().record("no/such")


def test_match_takes_versions_and_tried_fixes(errkb):
    fixes = [{"id": name, "action": name, "when": {"versions": f"app {name}"}} for name in "122"]
    fixes[2]["id"] = "other"
    errkb.add(record(workarounds=fixes))
    [match] = binding.match("queue a is full", env={"app": "2.0"}, tried="other")
    assert [(fix.id, fix.applies) for fix in match.workarounds] == [("2", True)]
    assert (match.environment["app"].value, match.ruled_out[0].id) == ("2.0", "1")


def test_an_exception_is_read_with_its_chain_and_traceback(errkb):
    try:
        try:
            __import__("ledger_of_nobody")
        except ImportError as error:
            raise LookupError("no plugin") from error
    except LookupError as error:
        caught = error
    [match] = binding.match(caught)
    assert match.captures == {"module": "ledger_of_nobody"}
    assert match.line > 2
    assert binding.diagnose(caught).root.id == match.id
    assert binding.match(RuntimeError("CUDA out of memory"))[0].text == OOM


class OnlyRead:
    def __init__(self, content):
        self.file = io.BytesIO(content)

    def read(self, size):
        return self.file.read(3)


@pytest.mark.parametrize(
    "source",
    [
        lambda: LOG,
        lambda: LOG.encode(),
        lambda: bytearray(LOG.encode()),
        lambda: memoryview(LOG.encode()),
        lambda: gzip.compress(LOG.encode()),
        lambda: io.StringIO(LOG),
        lambda: io.BytesIO(LOG.encode("gb18030")),
        lambda: gzip.open(io.BytesIO(gzip.compress(LOG.encode())), "rt", encoding="utf-8"),  # noqa: SIM115
        lambda: OnlyRead(LOG.encode()),
    ],
)
def test_every_kind_of_source_reads_alike(errkb, source):
    expected = (3, f"错误 {OOM}")
    [hit] = binding.scan(source(), name="given")
    assert (hit.line, hit.text, hit.file) == (*expected, "given")
    assert hit.time == datetime(2025, 3, 6, 17, 42, 19)
    for found in binding.match(source())[0], binding.diagnose(source()).root:
        assert (found.line, found.text) == expected


def test_a_text_file_is_read_from_where_it_stands_and_in_its_encoding(errkb):
    path = Path(errkb.write("a.log", b"\xfd broken\n" + LOG.encode()))
    with path.open(encoding="utf-8") as file:
        assert list(binding.scan(file)) == list(binding.scan(path))
    path.write_text(f"header\nошибка {OOM}\n", encoding="cp1251")
    with path.open(encoding="cp1251") as file:
        assert [hit.text for hit in binding.scan(file)] == [f"ошибка {OOM}"]
    path.write_text(f"header\n{OOM}\n")
    with path.open(encoding="utf-8") as file:
        file.readline()
        scan = binding.scan(file)
        assert places(scan) == [("a.log", 1, "cuda/out-of-memory")]
        with pytest.raises(binding.ArgumentError, match="only once"):
            list(scan)


def test_text_longer_than_a_chunk_is_whole(errkb):
    text = ("错" * 99 + "\n") * 20_000 + OOM
    assert [(hit.line, hit.text) for hit in binding.scan(text)] == [(20_001, OOM)]
    assert binding.match(text)[0].line == 20_001


def test_a_str_is_text_even_where_it_names_a_file(errkb):
    errkb.write("output", OOM)
    for call in binding.match, binding.scan:
        for name in "output", "logs/*.log":
            with pytest.warns(binding.InputWarning, match=re.escape(f"Path('{name}')")) as warned:
                assert list(call(name)) == []
            assert warned[0].filename == __file__
    assert len(binding.match(Path("output"))) == 1


def test_scan_gives_the_commands_hits(errkb):
    errkb.add(record())
    errkb.write("logs/a.log", LOG + "queue a is full\n")
    errkb.write("logs/b.log.gz", gzip.compress(LOG.encode()))
    errkb.write(os.fsdecode(b"logs/\xff.txt"), "password=hunter2222 queue b is full")
    scan = binding.scan(Path("logs"))
    assert [hit.to_dict() for hit in scan] == list(scan.rows()) == errkb.hits("logs")
    assert len(list(scan)) == 4
    assert list(binding.scan(sorted(Path("logs").iterdir()))) == list(scan)
    chosen = binding.scan(Path("logs"), exclude="*.log*", redact=True, severity="error", threads=1)
    assert [hit.to_dict() for hit in chosen] == errkb.hits("logs", "--exclude=*.log*", "--redact")
    mixed = binding.scan([OOM, Path("logs/a.log"), io.BytesIO(b"\nqueue c is full")])
    assert [(hit.file, hit.line) for hit in mixed] == [
        (None, 1),
        ("logs/a.log", 3),
        ("logs/a.log", 5),
        (None, 2),
    ]


def test_one_bad_file_loses_no_hits(errkb):
    errkb.write("logs/a.gz", b"\x1f\x8b\x08")
    errkb.write("logs/b.log", OOM)
    scan = binding.scan(Path("logs"))
    with pytest.warns(binding.InputWarning, match="a.gz"):
        assert len(list(scan)) == 1
    assert [problem.file for problem in scan.problems] == ["logs/a.gz"]


@pytest.mark.parametrize("call", ["match", "scan", "diagnose", "summarize"])
def test_failures_are_exceptions_with_the_librarys_message(errkb, call):
    call = getattr(binding, call)
    with pytest.raises(FileNotFoundError, match="^absent.log: No such file") as raised:
        call(Path("absent.log"))
    again = pickle.loads(pickle.dumps(raised.value))
    assert isinstance(again, binding.Error)
    assert (str(again), again.problems[0].file) == (str(raised.value), "absent.log")
    with pytest.raises(ValueError, match="unknown encoding"):
        call(b"x", encoding="klingon")
    with pytest.raises(binding.ArgumentError, match="NUL"):
        call(Path("a\0b"))
    with pytest.raises(binding.ArgumentError, match="text cannot be among them"):
        call([OOM, b"x"], encoding="gbk")
    for wrong in None, 3, {"a": 1}, [[OOM]]:
        with pytest.raises(TypeError, match="expected text"):
            call(wrong)


def test_wrong_options_are_refused(errkb):
    for option in {"severity": "fatal"}, {"threads": -1}, {"name": "a"}:
        with pytest.raises(binding.ArgumentError, match=next(iter(option))):
            binding.scan(Path(), **option)
    with pytest.raises(TypeError, match="only paths"):
        binding.scan("a", follow=True)


def test_diagnose_gives_the_commands_verdict(errkb):
    folder = job(errkb)
    verdict = binding.diagnose(folder)
    assert verdict.to_dict() == errkb.json("diagnose", "job")
    assert (verdict.sub_domain, verdict.ranks, verdict.nodes) == ("gpu_memory", [1], ["node-02"])
    assert verdict.root.workarounds[0].id == "reduce-batch-size"
    assert binding.diagnose(folder, nodes=["node-01"]).ranks == []
    assert binding.diagnose(LOG, since=datetime(2026, 1, 1)).root is None
    unknown = binding.diagnose("OddError: no").root
    assert (unknown.id, unknown.text, unknown.workarounds) == (None, "OddError: no", [])


def test_diagnose_each_finds_what_keeps_being_blamed(errkb):
    xid = "NVRM: Xid (PCI:0000:3b:00): 79, pid=1, GPU has fallen off the bus."
    for name in "ac":
        errkb.write(f"{name}/node-07.log", xid)
    job(errkb, "b")
    diagnoses = binding.KnowledgeBase().diagnose_each(map(Path, "abc"))
    assert [verdict.sub_domain for verdict in diagnoses.jobs] == [
        "hardware",
        "gpu_memory",
        "hardware",
    ]
    assert [(node.name, node.jobs) for node in diagnoses.recurring.nodes] == [("node-07", [0, 2])]
    assert_shows_its_json(diagnoses)


def test_summaries_merge_and_compare_as_the_commands_do(errkb):
    errkb.write("logs/a.log", LOG)
    errkb.write("logs/b.log", LOG * 2 + "No space left on device\n")
    first, second = (binding.summarize(Path(f"logs/{name}.log")) for name in "ab")
    Path("first.json").write_text(first.to_json())
    whole = binding.summarize(Path("logs"), baseline=first)
    command = ("scan", "logs", "--baseline", "first.json")
    assert whole.to_dict() == errkb.json(*command)
    assert whole.to_csv() == errkb(*command, "--format", "csv").out
    assert whole.to_html() == errkb(*command, "--format", "html").out
    assert (whole.signatures[0].count, whole.unknown[0].count, whole.first.year) == (3, 3, 2025)
    assert whole.baseline.growing[0].id == "cuda/out-of-memory"
    assert binding.merge([Path("first.json"), second], baseline=Path("first.json")) == whole
    assert binding.merge([first.to_dict(), second.to_json()], baseline=first) == whole
    assert binding.summarize(Path("logs"), unknown=False).unknown_lines is None
    with pytest.raises(binding.ArgumentError, match="<input 2>"):
        binding.merge([first, "{}"])
    assert_shows_its_json(whole)


def test_a_summarys_page_masks_secrets_unless_told_not_to(errkb):
    summary = binding.summarize(f"password=hunter2222 {OOM}")
    for each in summary, pickle.loads(pickle.dumps(summary)), summary.from_dict(summary.to_dict()):
        assert "hunter2222" not in each.to_html()
        assert "hunter2222" in each.to_html(redact=False)


def test_results_are_values_that_outlive_their_handles(errkb):
    with binding.KnowledgeBase() as base:
        matches = base.match(LOG)
        results = [matches, matches[0], *base.scan(LOG), base.diagnose(job(errkb))]
        results += [base.summarize(LOG), base.record(matches[0].id), base.graph(matches[0].id)]
        results += [base.about("nccl"), base.runbook("nccl-timeout"), base.search("memory")[0]]
    for result in results:
        assert_shows_its_json(result)
        for other in pickle.loads(pickle.dumps(result)), copy.deepcopy(result):
            assert (type(other), other, hash(other)) == (type(result), result, hash(result))
        assert json.loads(result.to_json()) == result.to_dict()
        for name in "id", "lang", "anything":
            with pytest.raises(AttributeError):
                setattr(result, name, "x")
    match = matches[0]
    for change in matches.clear, match.captures.clear, match.workarounds.pop, match.notes.sort:
        with pytest.raises(TypeError, match="read-only"):
            change()
    match.to_dict()["workarounds"].clear()
    assert match.workarounds[0].action in match.to_markdown()


@pytest.mark.parametrize("folder", ["plain", "日志", os.fsdecode(b"broken-\xff\xe4\xb8")])
def test_a_scan_keeps_to_the_folder_that_it_was_made_in(errkb, monkeypatch, folder):
    for name in "logs/a.log", "logs/b.log", "fixed.log":
        errkb.write(f"{folder}/{name}", OOM)
    errkb.write(f"{folder}/logs/cut.gz", gzip.compress(b"all is well\n" * 9)[:-9])
    errkb.write("other/logs/a.log", "No space left on device")
    monkeypatch.chdir(folder)
    fixed = Path("fixed.log").absolute()
    scan = binding.scan([Path("logs"), fixed])
    monkeypatch.chdir(errkb.folder / "other")
    with pytest.warns(binding.InputWarning, match="^logs/cut.gz"):
        found = [(hit.file, hit.id) for hit in scan]
    files = "logs/a.log", "logs/b.log", os.fsencode(fixed).decode(errors="replace")
    assert found == [(file, "cuda/out-of-memory") for file in files]
    assert [problem.file for problem in scan.problems] == ["logs/cut.gz"]


def test_help_shows_the_functions_own_parameters():
    assert next(iter(inspect.signature(binding.match).parameters)) == "source"
    assert "best first" in pydoc.render_doc(binding.match)


def test_the_library_is_found_in_order_and_its_absence_explained(errkb, tmp_path):
    package = tmp_path / "checkout/bindings/python/errkb"
    shutil.copytree(ROOT / "bindings/python/errkb", package)

    def run(code, **variables):
        variables = {**os.environ, "ERRKB_LIBRARY": "", "PYTHONPATH": package.parent, **variables}
        command = [sys.executable, "-c", f"import errkb, sys; print({code})"]
        done = subprocess.run(command, env=variables, capture_output=True, text=True)
        return done.stdout.strip() or done.stderr

    assert run("errkb._library.library_path()") == "liberrkb.so.1"
    for folder in tmp_path / "checkout/build", package:
        folder.mkdir(exist_ok=True)
        (folder / "liberrkb.so").symlink_to(BUILD / "liberrkb.so")
        assert run("errkb._library.library_path()") == str(folder / "liberrkb.so")
    assert run("errkb.__version__") in errkb("--version").out
    assert "errkb.Error: absent.so: " in run("errkb.match('x')", ERRKB_LIBRARY="absent.so")
    assert run("{'pandas', 'numpy', 'IPython', 'matplotlib'} & set(sys.modules)") == "set()"
    without_pandas = "sys.modules.update(pandas=None) or errkb.scan('x').to_pandas()"
    assert "pip install pandas" in run(without_pandas)


def test_a_masked_summary_does_not_carry_its_baselines_secrets(errkb):
    log = f"{OOM} password=Zq7hunter2Xy9"
    baseline = binding.summarize(log)
    assert b"hunter2" in pickle.dumps(baseline)
    assert b"hunter2" not in pickle.dumps(binding.summarize(log, baseline=baseline, redact=True))


def test_matches_come_back_from_their_dict(errkb):
    matches = binding.match(OOM)
    assert binding.Matches.from_dict(matches.to_dict()) == matches != []
