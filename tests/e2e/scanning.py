"""What the tests of `scan` share: records, archives, and a command that is still running."""

import bz2
import gzip
import io
import lzma
import os
import select
import signal
import subprocess
import tarfile
import time
import zipfile

import pytest
from conftest import record

PATIENCE_S = 60
PIECE_BYTES = 256 * 1024  # What one thread searches at a time.

QUEUE, DISK, SLOW, STARTED = "app/queue-full", "app/spool-gone", "app/slow", "app/started"
RECORDS = [
    record(
        QUEUE,
        signature_zh="队列已满",
        workarounds=[
            {"id": "wait", "action": "Wait", "success_rate": 0.2},
            {"id": "drain", "action": "Drain it", "how": "drain {{queue}}", "success_rate": 0.8},
        ],
    ),
    record(DISK, r"spool \S+ has vanished"),
    record(SLOW, "mail is slow today", severity="warning"),
    record(STARTED, "mailer has started", severity="info"),
]


@pytest.fixture(autouse=True)
def mail_records(errkb):
    errkb.add(*RECORDS)


def full(queue):
    return f"queue {queue} is full\n".encode()


def places(hits):
    return [(hit["file"], hit["line"]) for hit in hits]


def counts(summary):
    return {row["id"]: row["count"] for row in summary["signatures"]}


def piped_through(*command):
    return lambda data: subprocess.run(command, input=data, capture_output=True, check=True).stdout


COMPRESSORS = {
    "gzip": gzip.compress,
    "xz": lzma.compress,
    "bzip2": bz2.compress,
    "zstd": piped_through("zstd", "-c"),
    "lz4": piped_through("lz4", "-c"),
}


def tar_of(members, modified=0):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size, member.mtime = len(content), modified
            archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def zip_of(members, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


class Running:
    """The command in the background. `out` is what has been read of its output so far."""

    def __init__(self, errkb, *arguments, **streams):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        self.process = subprocess.Popen([errkb.program, *arguments], **{**pipes, **streams})
        self.out = b""
        self.err = b""

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        self.process.kill()
        self.process.__exit__(*failure)

    def read_until(self, text, stream="out"):
        pipe = getattr(self.process, "std" + stream)
        while text not in getattr(self, stream):
            assert select.select([pipe], [], [], PATIENCE_S)[0], (text, self.out, self.err)
            chunk = os.read(pipe.fileno(), 4096)
            assert chunk, (text, self.out, self.err)
            setattr(self, stream, getattr(self, stream) + chunk)

    def interrupt(self, with_signal=signal.SIGINT):
        """Returns the exit status. Standard input stays open, as a live log's would."""
        self.process.send_signal(with_signal)
        source, self.process.stdin = self.process.stdin, None
        out, err = self.process.communicate(timeout=PATIENCE_S)
        self.process.stdin = source
        self.out += out or b""
        self.err += err or b""
        return self.process.returncode
