import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("ERRKB_BUILD_DIR", ROOT / "build"))


def record(name="app/queue-full", regex=r"queue (?P<queue>\S+) is full", **others):
    return {"id": name, "signature": "signature of " + name, "regex": regex, **others}


class Errkb:
    """The command, with a store and a cache of its own."""

    def __init__(self, folder):
        self.folder = folder
        self.store = folder / "data/store.db"
        self.program = BUILD / "errkb"

    def __call__(self, *arguments, stdin=b"", status=0):
        stdin = stdin.encode() if isinstance(stdin, str) else stdin
        done = subprocess.run([self.program, *arguments], input=stdin, capture_output=True)
        assert status is None or done.returncode == status, done.stderr.decode()
        done.out, done.err = done.stdout.decode(), done.stderr.decode()
        return done

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).out)

    def matches(self, text, *arguments):
        done = self("match", "--json", *arguments, stdin=text, status=None)
        matches = json.loads(done.out)["matches"]
        assert done.returncode == (0 if matches else 1)
        return matches

    def ids(self, text, *arguments):
        return [match["id"] for match in self.matches(text, *arguments)]

    def hits(self, *arguments, **options):
        lines = self("scan", "--format", "jsonl", *arguments, **options).stdout.splitlines()
        return [json.loads(line) for line in lines]

    def add(self, *records):
        self("import", "-", stdin=json.dumps(records))

    def write(self, name, content):
        if not isinstance(content, (str, bytes)):
            content = json.dumps(content)
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name


@pytest.fixture(scope="session", autouse=True)
def default_signals_for_children():
    """A run under `&` or nohup ignores signals that tests send. A handler is not inherited."""
    # subprocess restores these two, which Python itself ignores.
    for number in signal.valid_signals() - {signal.SIGPIPE, signal.SIGXFSZ}:
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, lambda *_: None)
    signal.pthread_sigmask(signal.SIG_SETMASK, [])


@pytest.fixture
def errkb(tmp_path, monkeypatch):
    command = Errkb(tmp_path)
    monkeypatch.chdir(tmp_path)
    for name in ("LC_ALL", "LC_MESSAGES", "NO_COLOR", "COLUMNS", "LINES"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LANG", "C.UTF-8")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("ERRKB_DB", str(command.store))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("ERRKB_LIBRARY", str(BUILD / "liberrkb.so"))
    # A sanitizer's own status, 1, would pass for "nothing found".
    monkeypatch.setenv("ASAN_OPTIONS", "exitcode=70")
    monkeypatch.setenv("UBSAN_OPTIONS", "exitcode=70")
    return command
