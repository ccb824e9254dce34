import json
import sqlite3
import subprocess
from contextlib import closing

import pytest
from conftest import record
from storing import files_in, sql


def newer(path):
    sql(path, "PRAGMA user_version = 999")


def foreign(path):
    path.unlink()
    sql(
        path, "PRAGMA journal_mode = WAL; CREATE TABLE records (id); INSERT INTO records VALUES (1)"
    )


def text(path):
    path.write_text("my notes\n" * 50)


def cut_short(path):
    path.write_bytes(path.read_bytes()[:6000])


def overwritten(path):
    content = path.read_bytes()
    path.write_bytes(content[:4096] + b"\xa5" * 8192 + content[4096 + 8192 :])


def without_a_table(path):
    sql(path, "DROP TABLE patterns")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (newer, "newer errkb"),
        (foreign, "another program's"),
        (text, "not an errkb store"),
        (cut_short, "damaged"),
        (overwritten, "damaged"),
        (without_a_table, "damaged"),
    ],
)
def test_a_store_that_is_not_usable_is_refused_untouched(errkb, spoil, cause):
    errkb.add(record())
    spoil(errkb.store)
    before = files_in(errkb.store.parent)
    for command in (
        ["match", "x"],
        ["list"],
        ["export"],
        ["import", errkb.write("a.json", record("a/new"))],
    ):
        message = errkb(*command, status=2).err
        assert cause in message and str(errkb.store) in message
    assert files_in(errkb.store.parent) == before


def test_a_read_never_creates_or_writes_the_store(errkb):
    errkb("match", "CUDA out of memory")
    errkb("list")
    errkb("export")
    assert not errkb.store.parent.exists()
    errkb.write("data/store.db", "")
    errkb("list")
    assert errkb.store.read_bytes() == b""
    errkb.add(record())
    assert errkb.ids("queue a is full") == ["app/queue-full"]


def test_the_option_then_the_variable_then_the_data_folder(errkb, monkeypatch):
    source = errkb.write("a.json", record())
    assert errkb.json("--db", ":memory:", "import", source)["store"] == ":memory:"
    assert errkb.ids("queue a is full", "--db", ":memory:") == ["app/queue-full"]
    assert errkb.json("import", source)["store"] == str(errkb.store)
    monkeypatch.delenv("ERRKB_DB")
    monkeypatch.setenv("XDG_DATA_HOME", str(errkb.folder / "xdg"))
    assert errkb.json("import", source)["store"] == str(errkb.folder / "xdg/errkb/store.db")


def test_the_tables_hold_the_values(errkb):
    fixes = [{"action": "Drain it", "success_rate": 0.7}]
    graph = {"leads_to": ["a/next"]}
    errkb.add(record(workarounds=fixes, versions=[{"version": "app 2"}], transition_graph=graph))
    query = """SELECT text, version, action, success_rate, error_id FROM patterns
               JOIN versions USING (record_id) JOIN fixes USING (record_id)
               JOIN edges USING (record_id)"""
    with closing(sqlite3.connect(errkb.store)) as connection:
        assert connection.execute(query).fetchall() == [
            (record()["regex"], "app 2", "Drain it", 0.7, "a/next")
        ]
        assert connection.execute("PRAGMA journal_mode").fetchone() == ("delete",)
        errkb("remove", "app/queue-full")
        assert connection.execute("SELECT count(*) FROM fixes").fetchone() == (0,)


def test_imports_at_once_into_a_new_store_lose_nothing(errkb):
    sources = [errkb.write(f"{number}.json", record(f"a/{number}")) for number in range(8)]
    running = [subprocess.Popen([errkb.program, "import", source]) for source in sources]
    assert [process.wait() for process in running] == [0] * 8
    assert len(json.loads(errkb("export", "--json").out)) == 8


def test_the_cache_is_reused_and_is_disposable(errkb, monkeypatch):
    errkb.add(record())
    cached = {path: path.stat().st_ino for path in (errkb.folder / "cache/errkb").iterdir()}
    assert errkb.ids("queue a is full") == ["app/queue-full"]
    assert cached and {path: path.stat().st_ino for path in cached} == cached
    for path in cached:
        path.write_bytes(path.read_bytes()[:-9] + b"scribbled")
    assert errkb.ids("queue a is full") == ["app/queue-full"]
    monkeypatch.setenv("XDG_CACHE_HOME", str(errkb.store / "not a folder"))
    assert errkb.ids("queue a is full") == ["app/queue-full"]
