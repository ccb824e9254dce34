"""The example notebook and the magics, in a real kernel."""

import json
from html.parser import HTMLParser

import pytest
from conftest import ROOT, record

pytestmark = [pytest.mark.heavy, pytest.mark.foreign_host]

TOUR = ROOT / "examples/tour.ipynb"
LOAD = "%load_ext errkb"
FAIL = "raise OSError('queue mail is full')"
HOSTILE = "</pre><script>alert(1)</script><img src=x.png> {print('ran')} $ran $$x$$"
QUEUE = record(
    regex=r"queue (?P<queue>.+) is full",
    root_cause="Nobody reads it.",
    root_cause_zh="没有人读取。",
    workarounds=[
        {"action": action, "how": "drain {{queue}}", "success_rate": rate}
        for action, rate in [("Drain it", 0.9), ("Grow it", 0.6), ("Drop it", 0.3)]
    ],
    dead_ends=[{"action": "Wait", "why_fails": "It stays full."}],
)


class Shown(HTMLParser):
    """An output's elements and text, and the part of the text that is not folded away."""

    def __init__(self, output):
        super().__init__()
        self.elements, self.text, self.in_view, self.folds = set(), "", "", 0
        self.feed(output["data"]["text/html"].split("</style>", 1)[-1])

    def handle_starttag(self, tag, attrs):
        self.elements.add(tag)
        self.folds += tag == "details"

    def handle_endtag(self, tag):
        self.folds -= tag == "details"

    def handle_data(self, data):
        self.text += data
        self.in_view += "" if self.folds else data


@pytest.fixture
def execute(errkb, monkeypatch):
    from nbclient import NotebookClient

    monkeypatch.setenv("PYTHONPATH", str(ROOT / "bindings/python"))
    for name in ("IPYTHONDIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(name, str(errkb.folder / name))
    monkeypatch.delenv("MPLBACKEND", raising=False)

    def outputs_of(notebook, **options):
        NotebookClient(notebook, timeout=300, startup_timeout=300, **options).execute()
        return [cell.outputs for cell in notebook.cells if cell.cell_type == "code"]

    return outputs_of


@pytest.fixture
def run(errkb, execute):
    from nbformat.v4 import new_code_cell, new_notebook

    errkb.add(QUEUE)
    return lambda *cells: execute(
        new_notebook(cells=[new_code_cell(cell) for cell in cells]), allow_errors=True
    )


def kinds(outputs):
    return [output.output_type for output in outputs]


def value(outputs):
    assert kinds(outputs) == ["execute_result"], outputs
    return outputs[0].data["text/plain"]


def test_the_tour_goes_from_an_error_to_a_job_to_an_archive(execute):
    import nbformat

    notebook = nbformat.read(TOUR, 4)
    assert not any(cell.get("outputs") for cell in notebook.cells), "commit it without outputs"
    outputs = [
        [output for output in cell if output.get("data", {}).get("text/plain") != ""]
        for cell in execute(notebook)
    ]
    start, (error, advice), [pasted], [verdict], facts, [graph], [summary], plot, [table], end = (
        outputs
    )
    assert start == end == []
    assert error.ename == "JSONDecodeError"
    assert "python/json-decode-error" in Shown(advice).in_view and "est. " in Shown(advice).in_view
    assert "cuda/out-of-memory" in Shown(pasted).in_view
    for part in ("Cause: hardware", "node gpu03", "retry on other nodes", "16× pytorch/nccl-watch"):
        assert part in Shown(verdict).in_view
    assert "<mark>" in verdict.data["text/html"]
    assert value(facts) == "('hardware', ['gpu03'], 'retry_elsewhere')"
    assert "svg" in Shown(graph).elements and "cuda/fallen-off-bus" in Shown(graph).text
    for part in ("4 known errors", "5,040 lines", "No space left", "ledger sync failed for shard"):
        assert part in Shown(summary).text
    assert ["image/png" in output.data for output in plot if "data" in output] == [True]
    assert "2025-03-07" in Shown(table).text and "cuda/out-of-memory" in Shown(table).text


def test_advice_follows_an_unchanged_traceback_until_it_is_unloaded(run):
    before, _, after, kept, _, reloaded, _, chinese, _, unloaded, gone = run(
        f"{FAIL}  # 1",
        LOAD,
        f"{FAIL}  # 1",
        "import sys; sys.last_value",
        "%reload_ext errkb",
        FAIL,
        "%config Errkb.lang = 'zh'",
        FAIL,
        "%unload_ext errkb",
        FAIL,
        "%errkb",
    )
    assert kinds(after) == kinds(reloaded) == ["error", "display_data"]
    assert json.dumps(after[0]) == json.dumps(before[0]).replace("In[1]", "In[3]")
    assert value(kept) == "OSError('queue mail is full')"
    advice = Shown(after[1])
    for part in ("Nobody reads it.", "Drain it", "drain mail", "est. 90%", "Grow it"):
        assert part in advice.in_view and part in after[1].data["text/plain"]
    for part in ("Drop it", "It stays full."):
        assert part in advice.text and part not in advice.in_view
    assert "没有人读取。" in Shown(chinese[1]).in_view
    assert kinds(unloaded) == ["error"]
    assert "`%errkb` not found" in json.dumps(gone)


def test_it_is_silent_unless_it_knows_the_error(run):
    _, passing, *failing, syntax, missing, key = run(
        LOAD,
        "x = 'queue mail is full'",
        "raise ValueError('the flux capacitor is sad')",
        "raise RuntimeError",
        "raise KeyboardInterrupt('queue mail is full')",
        "class Odd(Exception):\n  def __str__(self): raise LookupError\nraise Odd",
        "# queue mail is full\nraise Exception(len('queue mail is full'))",
        "print 'hello'",
        "open('missing.csv')",
        "{}['batch_size']",
    )
    assert passing == []
    assert [set(kinds(outputs)) for outputs in failing] == [{"error"}] * 5
    assert kinds(syntax) == kinds(missing) == kinds(key) == ["error", "display_data"]
    assert "general advice" in Shown(key[1]).in_view


def test_its_own_failure_is_told_once_and_hides_nothing(errkb, run):
    errkb.store.write_bytes(b"not a store" * 100)
    _, first, second, kept = run(LOAD, FAIL, FAIL, "import sys; sys.last_value")
    assert kinds(first) == ["error", "stream"] and first[0].evalue == "queue mail is full"
    assert "errkb could not look this up" in first[1].text and "store.db" in first[1].text
    assert kinds(second) == ["error"]
    assert value(kept) == "OSError('queue mail is full')"


def test_the_magics_look_up_text_or_the_last_exception_and_run_none_of_it(run):
    line = f"queue {HOSTILE} is full"
    _, too_early, _, one, many, failed, last, found, unknown = run(
        LOAD,
        "%errkb",
        "ran = 'expanded'",
        f"%errkb {line}",
        f"%%errkb\nall is well\n{line}",
        f"raise OSError({line!r})",
        "%errkb",
        "found = %errkb\nfound[0].captures['queue']",
        "%errkb zzqx",
    )
    assert "no exception has been raised yet" in json.dumps(too_early)
    assert kinds(one) == kinds(many) == kinds(last) == ["execute_result"]
    for output in (one[0], many[0], failed[1], last[0]):
        assert line in Shown(output).text
        assert not Shown(output).elements & {"script", "img"}
    assert value(found) == repr(HOSTILE)
    assert "No known error matches." in Shown(unknown[0]).text


def test_a_long_scan_shows_a_bar_that_goes_when_it_ends(run):
    _, slow, published = run(
        """
import io, time, errkb
publisher, published = get_ipython().display_pub, []
publish = publisher.publish
publisher.publish = lambda data, **rest: (published.append(data), publish(data, **rest))

class UntilShown(io.RawIOBase):
    def readable(self):
        return True

    def readinto(self, buffer):
        if len(published) >= 2:
            return 0
        time.sleep(0.02)
        buffer[:4] = b"ok.\\n"
        return 4
""",
        "summary = errkb.summarize(UntilShown())",
        "published[0]['text/html']",
    )
    assert value(published).startswith("'<progress></progress> errkb has read ")
    assert [output.data["text/html"] for output in slow] == [""]


def test_a_script_under_run_gets_advice_once_and_its_line_is_not_quoted_again(errkb, run):
    errkb.write("script.py", "import not_there_at_all\n")
    _, failed, after = run(LOAD, "%run script.py", "pass")
    assert kinds(failed) == ["error", "display_data"] and after == []
    assert errkb.hits(stdin=failed[1]["data"]["text/plain"], status=1) == []
