"""The example viewer, built against the installed package alone and driven by keys."""

import contextlib
import gzip
import os
import shutil
import sqlite3
import subprocess
from pathlib import Path

import pytest
from conftest import BUILD, ROOT, record
from emulated_terminal import EmulatedTerminal

pytestmark = pytest.mark.foreign_host

NO_SPACE = "No space left on device"
GUTTER = 10


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    folder = tmp_path_factory.mktemp("viewer")
    subprocess.run(["cmake", "--install", BUILD, "--prefix", folder / "prefix"], check=True)
    source = shutil.copytree(ROOT / "examples/viewer", folder / "source")
    libraries = next(folder.rglob("liberrkb.so")).parent
    flags = ["CFLAGS=-O1 -Wall -Wextra -pedantic -Werror", f"LDFLAGS=-Wl,-rpath,{libraries}"]
    variables = os.environ | {"PKG_CONFIG_PATH": str(libraries / "pkgconfig")}
    subprocess.run(["make", "-B", "-C", source, *flags], env=variables, check=True)
    return source / "errkb-view"


@pytest.fixture
def view(errkb, program):
    with contextlib.ExitStack() as terminals:

        def view(content=None, name="job.log", **options):
            if content is not None:
                errkb.write(name, content)
            return terminals.enter_context(EmulatedTerminal(program, name, **options))

        yield view


def filler(count):
    return "".join(f"copied file {number}\n" for number in range(count))


def append(text):
    with Path("job.log").open("a") as log:
        log.write(text)


def highlighted(terminal):
    """What is red, row by row."""
    terminal.read()
    rows = (terminal.screen.buffer[row] for row in range(terminal.screen.lines))
    columns = range(GUTTER, terminal.screen.columns)
    texts = ("".join(row[at].data for at in columns if row[at].fg == "red") for row in rows)
    return [text for text in texts if text]


def test_keys_jump_between_hits_and_show_their_fixes(errkb, view):
    fix = {"id": "drain", "action": "Drain the queue", "how": "qctl drain", "success_rate": 0.8}
    dead_end = {"id": "wait", "action": "Wait longer", "why_fails": "Nothing reads it"}
    errkb.add(record(root_cause="The reader is gone", workarounds=[fix], dead_ends=[dead_end]))
    terminal = view(f"{filler(99)}E queue 7 is full!\n{filler(9000)}cp: {NO_SPACE}\n{filler(50)}")
    terminal.expect("hits: 2 |", "       1  copied file 0")
    terminal.press("n")
    terminal.expect("hit 1 of 2", "     100> E queue 7 is full!", "The reader is gone")
    terminal.expect("1. Drain the queue (works: est. 80%)", "qctl drain", "Nothing reads it")
    assert highlighted(terminal) == ["queue 7 is full"]
    terminal.press("n")
    terminal.expect("hit 2 of 2", "    9101> cp:", "linux/no-space-left")
    terminal.press("n")
    terminal.expect("No more hits")
    terminal.press("N")
    terminal.expect("hit 1 of 2", "Drain the queue")
    terminal.press("\n")
    terminal.wait_until(lambda: "Drain the queue" not in terminal.text)
    terminal.press("q")
    assert terminal.wait() == 0 and terminal.is_line_buffered()


def test_paging_and_resizing(view):
    terminal = view(filler(100))
    terminal.expect("hits: 0 |")
    for keys, first in [("jjk", 2), (" ", 25), ("b", 2), ("G", 78), ("j ", 78), ("gk\x1b[B", 2)]:
        terminal.press(keys)
        terminal.wait_until(lambda first=first: terminal.rows[0].startswith(f"{first:8}  "))
    terminal.resize(10, 40)
    terminal.wait_until(lambda: terminal.rows[9].startswith("hits: 0"))


def test_each_hit_has_its_own_advice_and_a_long_one_scrolls(errkb, view):
    steps = "\n".join(f"step {number}." for number in range(30))
    errkb.add(record(workarounds=[{"id": "a", "action": "Drain {{queue}}", "how": steps}]))
    terminal = view("queue red is full\nqueue blue is full\n")
    terminal.expect("hits: 2 |")
    terminal.press("n")
    terminal.expect("Drain red", "[ ] scroll")
    terminal.press("n")
    terminal.expect("Drain blue")
    terminal.press("]" * 9)
    terminal.expect("step 29.")


def test_advice_goes_by_the_head_of_a_long_log(errkb, view):
    fixes = [
        {"id": "old", "action": "For old ones", "when": {"versions": "torch<2.0"}},
        {"id": "new", "action": "For new ones", "when": {"versions": "torch>=2.0"}},
    ]
    errkb.add(record(workarounds=fixes))
    terminal = view(f"PyTorch version: 2.4.1\n{filler(200_000)}queue 7 is full\n")
    terminal.expect("hits: 1 |")
    terminal.press("n")
    terminal.expect("For new ones")
    assert "For old ones" not in terminal.text


def test_wide_characters_tabs_and_colours_keep_the_highlight_in_place(view):
    terminal = view("写入\t🚀 e\u0301 \x1b[32mcp: No space \x1b[1mleft on device\x1b[0m 完\r\n")
    terminal.wait_until(lambda: highlighted(terminal) == [NO_SPACE])
    terminal.expect(f"写入    🚀 é cp: {NO_SPACE} 完")


def test_nothing_in_a_log_a_record_or_a_name_controls_the_terminal(errkb, view):
    errkb.add(record(root_cause="cause \x1b]0;title\x07 %s"))
    log = b"a\x1b]0;title\x07\x1b[2J\x00\x08\xff\xc2\x9b\xe2\x80\xaez %s\n10%\rqueue 7 is full\n"
    terminal = view(log, name="\x1b]0;title\x07.log")
    terminal.expect("hits: 1 |", "a^[]0;title^G^[[2J^@^H<FF><U+009B><U+202E>z %s", "^G.log")
    terminal.press("n")
    terminal.expect("cause ^[]0;title^G %s", "       2  10%\n        > queue 7 is full")
    assert b"\x1b]0" not in terminal.received


def test_a_hit_in_an_endless_line_is_brought_into_view(view):
    terminal = view("字 word " * 1_000_000 + f"cp: {NO_SPACE} " + "字 word " * 20_000)
    terminal.expect("hits: 1 |")
    terminal.press("n")
    terminal.wait_until(lambda: highlighted(terminal) == [NO_SPACE])
    terminal.expect("linux/no-space-left")
    terminal.press("g")
    terminal.expect("       1  字 word")
    assert "<E5>" not in terminal.text and "<AD>" not in terminal.text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "gb18030"])
def test_hits_are_found_while_the_encoding_is_in_doubt(view, encoding):
    terminal = view(f"\ncp: {NO_SPACE}\nmv: 设备上没有空间\n".encode(encoding))
    terminal.expect("hits: 2 |")
    terminal.press("nn")
    terminal.expect("hit 2 of 2", "linux/no-space-left")


def test_it_speaks_chinese(view):
    terminal = view(f"cp: {NO_SPACE}\n", variables={"LANG": "zh_CN.UTF-8"})
    terminal.expect("命中 1 处")
    terminal.press("n")
    terminal.expect("原因", "建议尝试", "估计成功率")


def test_a_growing_file_is_followed_with_its_unfinished_line(view):
    terminal = view("")
    terminal.expect("hits: 0 |")
    terminal.press("G")
    append(f"{filler(100)}cp: {NO_SPACE}")
    terminal.expect("hits: 1 |", "     101* cp:")
    append(f" again\nmv: {NO_SPACE}\nend\n")
    terminal.expect("hits: 2 |", "     103  end")
    assert highlighted(terminal) == [NO_SPACE, NO_SPACE]


@pytest.mark.parametrize("lines", [0, 200])
@pytest.mark.parametrize("is_rotated", [False, True])
def test_a_file_that_is_written_anew_is_scanned_anew(errkb, view, lines, is_rotated):
    terminal = view(f"cp: {NO_SPACE}\n" * 50)
    terminal.expect("hits: 50 |")
    terminal.press("Gn")
    terminal.expect("linux/no-space-left")
    if is_rotated:
        Path("job.log").rename("job.log.1")
    errkb.write("job.log", f"fresh\nmv: {NO_SPACE}\n{filler(lines)}")
    terminal.expect("hits: 1 |", "       1  fresh", "       2* mv:")


def test_new_records_and_outcomes_appear_by_themselves(errkb, view):
    terminal = view("queue 7 is full\n")
    terminal.expect("hits: 0 |")
    errkb.add(record(workarounds=[{"id": "drain", "action": "Drain it"}]))
    terminal.expect("hits: 1 |")
    terminal.press("n")
    terminal.expect("Drain it (works: est.")
    errkb("report", "app/queue-full", "drain", "--worked")
    terminal.expect("reports: 1)", "hit 1 of 1")
    errkb("remove", "app/queue-full")
    terminal.wait_until(lambda: "hits: 0 |" in terminal.text and "Drain" not in terminal.text)


def test_a_broken_store_is_named_and_the_log_still_shown(errkb, view):
    errkb.write("data/store.db", "not a database" * 100)
    terminal = view(f"cp: {NO_SPACE}\n", columns=250)
    terminal.expect("Not scanned", "store.db", NO_SPACE)
    errkb.store.unlink()
    terminal.press("r")
    terminal.expect("hits: 1 |")


def test_a_compressed_file_is_not_passed_off_as_clean(view):
    view(gzip.compress(filler(999).encode()), name="job.gz").expect("Not scanned", "job.gz: gzip")


def test_keys_work_during_a_scan_and_quitting_cancels_it(errkb, view):
    errkb.write("job.log", f"cp: {NO_SPACE}\n{filler(9000)}")
    os.truncate("job.log", 1 << 40)  # A hole, which would take hours to scan.
    terminal = view()
    terminal.expect("hits: 1, scanning")
    terminal.press("n")
    terminal.expect("linux/no-space-left")
    terminal.press("G")
    terminal.expect("^@^@")
    terminal.press("rq")
    assert terminal.wait() == 0


def test_quitting_does_not_wait_for_a_locked_store(errkb, view, monkeypatch):
    errkb.add(record())
    monkeypatch.setattr("emulated_terminal.PATIENCE_S", 20)  # The library would wait for 30.
    with contextlib.closing(sqlite3.connect(errkb.store, isolation_level=None)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        terminal = view("shown\n")
        terminal.expect("shown", "scanning 0%")
        terminal.press("q")
        assert terminal.wait() == 0


@pytest.mark.parametrize(
    ("name", "cause"),
    [("absent", "No such file"), (".", "not a regular file"), ("job.log", "it takes a terminal")],
)
def test_what_cannot_be_viewed_is_refused(errkb, program, name, cause):
    errkb.write("job.log", "text\n")
    done = subprocess.run([program, name], capture_output=True, text=True)
    assert done.returncode == 2 and done.stderr.startswith(f"errkb-view: {name}: {cause}")
