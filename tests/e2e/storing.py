"""What the tests of the store share: things to write, and faults to write them under."""

import json
import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from conftest import record

QUEUE, SPOOL = "app/queue-full", "app/spool-gone"
RECORDS = [
    record(QUEUE, workarounds=[{"id": "drain", "action": "Drain it", "success_rate": 0.5}]),
    record(SPOOL, r"spool \S+ has vanished"),
]


def incidents(count, name="a"):
    """A log in which SPOOL leads to QUEUE."""
    incident = "sent a parcel\n" * 120 + "spool a has vanished\nqueue mail is full\n"
    return f"the log of {name}\n" + incident * count


def outcome(name, **others):
    when = "2025-03-06T17:42:19Z"
    return {"outcome": name, "record": QUEUE, "fix": "drain", "worked": True, "time": when} | others


def bulky_records(count, cause="a cause ", size=1000):
    return [
        record(f"bulk/{number}", f"bulk fault {number} struck", root_cause=cause * size)
        for number in range(count)
    ]


def fill(errkb):
    """Writes something of each kind."""
    errkb.add(*RECORDS, outcome("kept"), outcome("regretted", withdrawn=True))
    errkb("learn", "--no-builtin", errkb.write("filled.log", incidents(20)))


def backup(errkb, *arguments):
    return errkb("export", "--all", "--no-builtin", *arguments).out


def documents(lines):
    return [json.loads(line) for line in lines.splitlines()]


def sql(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def turn_into_first_format(path):
    later = ("outcomes", "learned_logs", "learned_edges", "seals")
    sql(path, "".join(f"DROP TABLE {table};" for table in later) + "PRAGMA user_version = 1")


def files_in(folder):
    return {path: path.read_bytes() for path in folder.iterdir()}


class Faults:
    """Runs errkb under io_faults.c."""

    def __init__(self, errkb):
        source, library = Path(__file__).with_name("io_faults.c"), errkb.folder / "io_faults.so"
        subprocess.run(["cc", "-shared", "-fPIC", source, "-o", library], check=True)
        self.errkb = errkb
        self.variables = os.environ | {"LD_PRELOAD": str(library)}
        self.rehearsed = errkb.folder / "rehearsal/store.db"

    def start(self, arguments, **variables):
        command = [self.errkb.program, *arguments]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen(command, env=self.variables | variables, **pipes)

    def run(self, arguments, fault, at=0):
        process = self.start(arguments, IO_FAULT=fault, IO_FAULT_AT=str(at))
        process.out, process.err = process.communicate()
        return process

    def rehearse(self, arguments):
        """Runs the command on a copy of the store, and gives its calls as (call, file name)."""
        shutil.rmtree(self.rehearsed.parent, ignore_errors=True)
        if self.errkb.store.parent.exists():
            shutil.copytree(self.errkb.store.parent, self.rehearsed.parent)
        trace = self.errkb.folder / self.errkb.write("trace", "")
        process = self.start(arguments, IO_TRACE=str(trace), ERRKB_DB=str(self.rehearsed))
        errors = process.communicate()[1]
        assert process.returncode == 0, errors
        calls = [line.split(" ", 1) for line in trace.read_text().splitlines()]
        return [(call, Path(path).name) for call, path in calls]
