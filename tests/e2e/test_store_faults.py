"""A full disk, a read-only home, a lock and damage: each is named, and costs the least it can."""

import json
import os
import random
import resource
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from storing import (
    QUEUE,
    RECORDS,
    Faults,
    backup,
    bulky_records,
    files_in,
    fill,
    incidents,
    sql,
)

BUILT_IN, ITS_LINE = "cuda/out-of-memory", "CUDA out of memory"
# Root without its capabilities is held to permissions as anyone is.
UNPRIVILEGED = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []


def run(errkb, *arguments, under=(), **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
    return subprocess.run([*under, errkb.program, *arguments], **options)


def writes(errkb):
    return [
        ["import", errkb.write("more.json", bulky_records(8))],
        ["report", QUEUE, "drain", "--worked"],
        ["learn", errkb.write("more.log", incidents(9, "more"))],
        ["withdraw", "kept"],
        ["remove", QUEUE],
        ["learn", "--forget"],
    ]


def assert_refused(done, *words):
    assert (done.returncode, done.stdout) == (2, ""), done.stderr
    assert all(word in done.stderr for word in words), done.stderr


def assert_matches(done, name):
    assert done.returncode == 0 and name in done.stdout, done.stderr


@pytest.fixture
def small_disk(errkb):
    """A tmpfs of 512 KiB on `disk`: the prefix for commands to see it, and its path from here."""
    (errkb.folder / "disk").mkdir()
    script = "mount -t tmpfs -o size=512k errkb disk && echo mounted && exec cat"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(["unshare", "-rm", "sh", "-c", script], **pipes) as holder:
        if not holder.stdout.readline():
            pytest.skip("this user may not mount a tmpfs in a namespace")
        inside = ["nsenter", "-U", "-m", "-w", "--preserve-credentials", "-t", str(holder.pid)]
        yield inside, Path(f"/proc/{holder.pid}/cwd/disk")


def test_a_full_disk_refuses_writes_and_loses_nothing(errkb, small_disk, monkeypatch):
    inside, disk = small_disk
    fill(errkb)
    (disk / "store.db").write_bytes(errkb.store.read_bytes())
    with pytest.raises(OSError, match="No space"):
        (disk / "filler").write_bytes(bytes(1 << 20))
    before = backup(errkb)
    monkeypatch.setenv("ERRKB_DB", "disk/store.db")
    monkeypatch.setenv("XDG_CACHE_HOME", str(errkb.folder / "disk"))

    for command in writes(errkb):
        assert_refused(run(errkb, *command, under=inside), "disk/store.db: the disk is full")
    first = run(errkb, *writes(errkb)[0], "--db", "disk/new.db", under=inside)
    assert_refused(first, "disk/new.db: the disk is full")
    matched = run(errkb, "match", "queue a is full", under=inside)
    assert_matches(matched, QUEUE)
    assert "the cache cannot be written (No space left on device)" in matched.stderr
    assert run(errkb, "export", "--all", under=inside).stdout == before

    (disk / "filler").unlink()
    for command in writes(errkb):
        assert run(errkb, *command, under=inside).returncode == 0


def test_a_limit_on_file_size_is_a_failed_write_and_no_crash(errkb, monkeypatch):
    def limit(size):
        return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}

    fill(errkb)
    before = backup(errkb)
    for size in (0, 5000, errkb.store.stat().st_size):
        done = run(errkb, *writes(errkb)[0], **limit(size))
        assert_refused(done, str(errkb.store), "limit on file size")
        assert backup(errkb) == before
    monkeypatch.setenv("XDG_CACHE_HOME", str(errkb.folder / "another cache"))
    matched = run(errkb, "match", "queue a is full", **limit(10))
    assert_matches(matched, QUEUE)
    assert "the cache cannot be written (File too large)" in matched.stderr


@pytest.mark.parametrize(
    "command", [["export"], ["export", "--all"], ["match", "queue a is full", "--tried", "none"]]
)
def test_output_to_a_full_disk_fails_even_where_a_warning_follows_it(errkb, command):
    fill(errkb)
    with Path("/dev/full").open("w") as full:
        done = run(errkb, *command, stdout=full)
    assert done.returncode == 2 and "stdout: No space left on device" in done.stderr


@pytest.fixture
def protect(errkb):
    """Makes all in a folder read-only."""
    modes = {}

    def protect(folder):
        for path in [folder, *folder.rglob("*")]:
            modes[path] = path.stat().st_mode
            path.chmod(modes[path] & ~0o222)

    yield protect
    for path, mode in modes.items():
        path.chmod(mode)


def test_a_read_only_home_without_a_store_costs_only_writes(errkb, protect, monkeypatch):
    home = errkb.folder / "home"
    home.mkdir()
    protect(home)
    monkeypatch.setenv("HOME", str(home))
    for name in ("ERRKB_DB", "XDG_DATA_HOME", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    matched = run(errkb, "match", ITS_LINE, under=UNPRIVILEGED)
    assert_matches(matched, BUILT_IN)
    assert matched.stderr == ""
    for store in ([], ["--db", home / "store.db"]):
        done = run(errkb, *writes(errkb)[0], *store, under=UNPRIVILEGED)
        assert_refused(done, str(home), "cannot be created: Permission denied", "ERRKB_DB")


@pytest.mark.parametrize("file_mode", [0o444, 0o644])
def test_a_store_in_a_read_only_folder_is_read_in_full(errkb, protect, monkeypatch, file_mode):
    fill(errkb)
    before, files = backup(errkb), files_in(errkb.store.parent)
    protect(errkb.store.parent)
    errkb.store.chmod(file_mode)
    monkeypatch.setenv("XDG_CACHE_HOME", str(errkb.store.parent))
    for command in writes(errkb):
        assert_refused(run(errkb, *command, under=UNPRIVILEGED), str(errkb.store), "read-only")
    matched = run(errkb, "match", "queue a is full", under=UNPRIVILEGED)
    assert_matches(matched, QUEUE)
    assert "the cache cannot be written (Permission denied)" in matched.stderr
    assert run(errkb, "export", "--all", under=UNPRIVILEGED).stdout == before
    assert files_in(errkb.store.parent) == files


@pytest.mark.parametrize("writable", [[], ["store.db"], ["store.db", "store.db-journal"]])
@pytest.mark.unsanitized
def test_a_reader_who_may_not_undo_a_killed_write_never_sees_it(errkb, writable):
    faults = Faults(errkb)
    fill(errkb)
    before, command = backup(errkb), writes(errkb)[0]
    faults.run(command, "kill", faults.rehearse(command).index(("sync", "store.db")))
    for path in errkb.store.parent.iterdir():
        path.chmod(0o644 if path.name in writable else 0o444)
    errkb.store.parent.chmod(0o555)
    done = run(errkb, "export", under=UNPRIVILEGED)
    for path in [errkb.store.parent, *errkb.store.parent.iterdir()]:
        path.chmod(0o755)
    assert_refused(done, "a write was interrupted", "-journal")
    assert backup(errkb) == before


def assert_lookups_go_by_the_catalog(errkb, cause):
    log = errkb.write("a.log", f"RuntimeError: {ITS_LINE}\nqueue a is full\n")
    commands = [["match", ITS_LINE], ["scan", log], ["scan", "--summary", log], ["diagnose", log]]
    with ThreadPoolExecutor(len(commands)) as pool:
        results = pool.map(lambda command: run(errkb, *command, "--json"), commands)
    for command, done in zip(commands, results):
        status, where = (0, "warnings") if command[0] == "diagnose" else (2, "problems")
        assert done.returncode == status and BUILT_IN in done.stdout, done.stderr
        [trouble] = json.loads(done.stdout)[where]
        for message in (trouble["message"], done.stderr):
            assert str(errkb.store) in message and cause in message
            assert "without your records" in message


def test_lookups_outlast_a_locked_store_and_say_so(errkb):
    fill(errkb)
    with closing(sqlite3.connect(errkb.store, isolation_level=None)) as holder:
        holder.execute("BEGIN IMMEDIATE")
        assert errkb.ids("queue a is full") == [QUEUE]
        holder.execute("COMMIT")
        holder.execute("BEGIN EXCLUSIVE")
        assert_lookups_go_by_the_catalog(errkb, "locked for 5 s")
    assert errkb.ids("queue a is full") == [QUEUE]


@pytest.mark.heavy
@pytest.mark.unsanitized
def test_a_write_gives_up_on_a_lock_that_stays(errkb):
    fill(errkb)
    before = backup(errkb)
    with closing(sqlite3.connect(errkb.store, isolation_level=None)) as holder:
        holder.execute("BEGIN IMMEDIATE")
        assert_refused(run(errkb, *writes(errkb)[1]), str(errkb.store), "locked for 30 s")
    assert backup(errkb) == before


@pytest.mark.parametrize(
    ("fault", "cause"), [("ENOSYS", "cannot lock files"), ("ENOLCK", "locks do not work")]
)
@pytest.mark.unsanitized
def test_a_file_system_without_locks_is_named(errkb, fault, cause):
    faults = Faults(errkb)
    fill(errkb)
    done = faults.run(["match", ITS_LINE], fault)
    assert done.returncode == 2 and BUILT_IN in done.out and cause in done.err


def test_lookups_outlast_a_damaged_store_and_say_so(errkb):
    fill(errkb)
    errkb.store.write_bytes(errkb.store.read_bytes().replace(b"Drain it", b"Drain at"))
    assert_lookups_go_by_the_catalog(errkb, 'damaged (the table "fixes"')
    assert "未使用你的记录" in errkb("match", "--lang", "zh", ITS_LINE, status=2).err
    # There is nothing else to go by, or no timely way to tell.
    assert_refused(run(errkb, "match", "--no-builtin", ITS_LINE), "damaged")
    assert_refused(run(errkb, "scan", "--follow", "a.log", timeout=60), "damaged")


@pytest.mark.parametrize(
    "trials", [40, pytest.param(400, marks=[pytest.mark.heavy, pytest.mark.unsanitized])]
)
def test_a_flipped_bit_or_a_cut_never_changes_what_is_read(errkb, trials):
    def read():
        commands = (["export", "--all"], ["match", "--json", "spool a has vanished"])
        return [errkb(*command, "--no-builtin", status=None) for command in commands]

    fill(errkb)
    sound, expected = errkb.store.read_bytes(), [done.out for done in read()]
    in_use = [at for at, byte in enumerate(sound) if byte != 0]
    rng, refusals = random.Random(trials), 0
    for trial in range(trials):
        at, damaged = rng.choice(in_use), bytearray(sound)
        damaged[at] ^= 1 << rng.randrange(8)
        damaged = damaged if trial % 8 else sound[:at]
        errkb.store.write_bytes(damaged)
        results = read()
        refusals += results[0].returncode != 0
        for done, output in zip(results, expected):
            if done.returncode == 0:
                assert done.out == output, at
            else:
                assert done.returncode == 2 and str(errkb.store) in done.err, (at, done.err)
        assert errkb.store.read_bytes() == damaged
    print(refusals, "of", trials)
    assert refusals > trials / 2


def test_a_vacuum_is_no_damage_and_an_edit_passes_once_the_seals_are_gone(errkb):
    fill(errkb)
    errkb.add(RECORDS[0])
    before = backup(errkb)
    sql(errkb.store, "PRAGMA page_size = 1024; VACUUM; ANALYZE")
    assert backup(errkb) == before
    sql(errkb.store, "UPDATE fixes SET action = 'Empty it'")
    assert_refused(run(errkb, *writes(errkb)[0]), "damaged")
    assert "`DELETE FROM seals` on a copy" in errkb("export", "--all", status=2).err
    sql(errkb.store, "DELETE FROM seals")
    assert backup(errkb) == before.replace("Drain it", "Empty it")


@pytest.mark.parametrize(
    "spoil",
    [
        lambda content: b"",
        lambda content: content[: len(content) // 2],
        lambda content: bytes([content[0] ^ 1]) + content[1:],
        lambda content: content[:-99] + bytes([content[-99] ^ 1]) + content[-98:],
    ],
)
def test_a_damaged_cache_is_named_once_and_made_again(errkb, spoil):
    errkb.add(*RECORDS)
    commands = (["match", "queue a is full"], ["search", "vanished spool"])
    expected = [errkb(*command).out for command in commands]
    for path in (errkb.folder / "cache/errkb").iterdir():
        path.write_bytes(spoil(path.read_bytes()))
    results = [errkb(*command) for command in commands]
    assert [done.out for done in results] == expected
    assert "cache/errkb: the cache was damaged and has been made again" in results[0].err
    assert errkb(*commands[0]).err == ""
