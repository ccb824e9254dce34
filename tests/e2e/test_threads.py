"""Threads change nothing but the time; a terminal shows progress; Ctrl-C leaves valid output."""

import csv
import fcntl
import gzip
import io
import json
import os
import pty
import random
import re
import select
import signal
import struct
import subprocess
import termios
import time
from pathlib import Path

import pytest
from scanning import (
    PATIENCE_S,
    PIECE_BYTES,
    QUEUE,
    Running,
    counts,
    full,
    mail_records,  # noqa: F401
    tar_of,
    wait_until,
)

TIME = "2025-03-06T17:42:19.123456789Z"


def mixed_lines(count, seed=1):
    """Known and unknown errors. Few lines have a time, so that most inherit one."""
    chance = random.Random(seed)
    kinds = [
        "queue 邮件{n} is full",
        "spool /var/{n} has vanished; mail is slow today",
        "mailer has started",
        "ERROR courier {n} refused the parcel",
        *["sent parcel {n} " + "." * 150] * 30,
    ]
    lines = [chance.choice(kinds).format(n=number) for number in range(count)]
    for number in range(5, count, 2500):
        lines[number] = f"2025-03-{1 + number // 2500:02} 10:00:00 " + lines[number]
    return lines


def long_lines():
    """Hits that lie across the ends of pieces, within lines that are longer than a piece."""
    text = ""
    for piece in range(1, 9):
        text += "." * (piece * PIECE_BYTES - len(text) - 2 * piece) + f" queue q{piece} is full "
        text += "\n" if piece in (1, 2, 5) else "\r" if piece == 3 else ""
        text += "\n" if piece in (3, 7) else ""
    return text


def split_messages(wrap):
    """Every other line is continued by the next, so that pieces want to end within messages."""
    chance = random.Random(2)
    lines = []
    for number in range(60):
        filler = "." * chance.randrange(16384, 18000)
        lines += [wrap(f"{filler} queue", False), wrap(f" q{number} is full {filler[:9000]}", True)]
    return "\n".join(lines) + "\n"


def cri(part, is_last):
    return f"{TIME} stderr {'F' if is_last else 'P'} {part}"


def docker(part, is_last):
    return json.dumps({"log": part + "\n" * is_last, "stream": "stderr", "time": TIME})


MIXED = "\n".join(mixed_lines(9000))
MIXED_HITS = MIXED.count("is full")
# Each gives the bytes of a log, and how many of its lines QUEUE matches.
LOGS = {
    "plain": lambda: (MIXED.encode(), MIXED_HITS),
    "crlf": lambda: (MIXED.replace("\n", "\r\n").encode(), MIXED_HITS),
    "gbk": lambda: (MIXED.encode("gbk"), MIXED_HITS),
    "utf-16": lambda: (MIXED.encode("utf-16"), MIXED_HITS),
    "utf-16-be": lambda: (MIXED.encode("utf-16-be"), MIXED_HITS),
    "gzip": lambda: (gzip.compress(MIXED.encode()), MIXED_HITS),
    "long lines": lambda: (long_lines().encode(), 6),
    "long lines in utf-16": lambda: (long_lines().encode("utf-16"), 6),
    "cri": lambda: (split_messages(cri).encode(), 60),
    "cri in utf-16": lambda: (split_messages(cri).encode("utf-16"), 60),
    "docker": lambda: (split_messages(docker).encode(), 60),
    "docker in utf-16": lambda: (split_messages(docker).encode("utf-16"), 60),
}
OUTPUTS = [[], ["--json"], ["--summary", "--json"]]


@pytest.mark.parametrize("kind", LOGS)
def test_one_big_file_gives_what_stdin_gives_with_any_threads(errkb, kind):
    content, hits = LOGS[kind]()
    errkb.write("big.log", content)
    for output in OUTPUTS:
        piped = errkb("scan", *output, stdin=content).out
        for threads in ("1", "4"):
            named = errkb("scan", *output, "-j", threads, "big.log").out
            assert named.replace("big.log", "-").splitlines() == piped.splitlines()
    assert counts(json.loads(piped))[QUEUE] == hits


@pytest.mark.parametrize("output", ["text", "jsonl", "csv", "sarif", "html"])
def test_many_files_give_the_same_bytes_with_any_threads(errkb, output):
    for number in range(40):
        content = "\n".join(mixed_lines(4000 if number % 13 == 0 else 40, number)).encode()
        packed = [content, gzip.compress(content), tar_of({"a": content, "b": content})[:-1500]]
        errkb.write(f"logs/{number % 4}/{number}", packed[number % 3])
    first, *others = (
        errkb("scan", "--format", output, "-j", threads, "logs", "missing", status=2)
        for threads in ("1", "2", "7", "256")
    )
    assert QUEUE in first.out
    assert all((done.out, done.err) == (first.out, first.err) for done in others)


def test_lines_offsets_and_times_carry_over_from_piece_to_piece(errkb):
    expected, offset, stamp = [], 0, None
    for number, line in enumerate(MIXED.split("\n"), 1):
        stamp = line[:19].replace(" ", "T") if line.startswith("2025") else stamp
        if "is full" in line:
            expected.append((number, offset + line.index("queue"), stamp))
        offset += len(line.encode()) + 1
    hits = errkb.hits("-j", "3", errkb.write("big.log", MIXED))
    found = [(hit["line"], hit["byte_offset"], hit["time"]) for hit in hits if hit["id"] == QUEUE]
    assert found == expected


def slowly_read(errkb, stderr):
    """Scans with a reader that keeps it waiting for longer than the bar stays away."""
    errkb.write("big.log", (full("mail") + b"." * 400 + b"\n") * 8000)
    with Running(errkb, "scan", "-j", "1", "--format", "jsonl", "big.log", stderr=stderr) as scan:
        scan.read_until(b"\n")
        time.sleep(0.5)
        out, err = scan.process.communicate(timeout=PATIENCE_S)
    assert len([json.loads(line) for line in (scan.out + out).splitlines()]) == 8000
    return err


def shown_on_a_terminal(errkb):
    ours, theirs = pty.openpty()
    slowly_read(errkb, theirs)
    os.write(theirs, b"END")
    shown = b""
    while not shown.endswith(b"END"):
        assert select.select([ours], [], [], PATIENCE_S)[0]
        shown += os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    return shown[:-3].decode()


def test_a_terminal_gets_a_bar_with_rate_and_time_left_which_is_then_removed(errkb):
    shown = shown_on_a_terminal(errkb)
    assert re.match(r"\r\[#* *\] +\d+% [\d.]+ .B  [\d.]+ .?B/s  \d+:\d\d left\x1b\[K", shown)
    assert shown.endswith("\r\x1b[K") and "\n" not in shown


def test_a_pipe_or_a_dumb_terminal_gets_no_bar(errkb, monkeypatch):
    assert slowly_read(errkb, subprocess.PIPE) == b""
    monkeypatch.setenv("TERM", "dumb")
    assert shown_on_a_terminal(errkb) == ""


def feed_and_wait(pipe, content):
    """Returns once the other end has taken it all."""
    os.write(pipe.fileno(), content)
    wait_until(lambda: fcntl.ioctl(pipe, termios.FIONREAD, bytes(4)) == struct.pack("i", 0))


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def sarif_results(text):
    [run] = json.loads(text)["runs"]
    assert run["properties"]["partial"] and not run["invocations"][0]["executionSuccessful"]
    return len(run["results"])


def partial_json(text):
    report = json.loads(text)
    assert report["partial"]
    return report


# Each checks that the output is whole and marked, where it can be, and gives the number of hits.
LISTS = {
    "": lambda text: text.count(f"[{QUEUE}]"),
    "--json": lambda text: len(partial_json(text)["hits"]),
    "--format jsonl": lambda text: len([json.loads(line) for line in text.splitlines()]),
    "--format csv": lambda text: sum(row["text"].endswith("is full") for row in rows_of(text)),
    "--format sarif": sarif_results,
}
SUMMARIES = {
    "--summary": lambda text: int(re.match(r"Partial: .*\n(\d+) hits", text)[1]),
    "--summary --json": lambda text: partial_json(text)["hits"],
    "--summary --format jsonl": lambda text: json.loads(text)["count"],
    "--summary --format csv": lambda text: int(rows_of(text)[0]["count"]),
}


def interrupted_on_stdin(errkb, options, with_signal=signal.SIGINT):
    with Running(errkb, "scan", *options.split()) as scan:
        feed_and_wait(scan.process.stdin, full("a") + full("b") + full("c"))
        feed_and_wait(scan.process.stdin, b"all is well\n")
        assert scan.interrupt(with_signal) == 130
    assert scan.err == b"errkb: interrupted: the output is partial\n"
    return scan.out.decode()


@pytest.mark.parametrize("options", [*LISTS, *SUMMARIES])
def test_ctrl_c_on_a_pipe_keeps_the_hits_so_far(errkb, options):
    assert {**LISTS, **SUMMARIES}[options](interrupted_on_stdin(errkb, options)) == 3


def test_ctrl_c_leaves_a_whole_page(errkb):
    page = interrupted_on_stdin(errkb, "--format html")
    assert page.rstrip().endswith("</html>") and "queue c is full" in page
    whole = errkb("scan", "--format", "html", stdin=full("a")).out
    assert page.count("interrupted") > whole.count("interrupted")


def test_sigterm_is_taken_like_ctrl_c_and_no_gate_is_passed(errkb):
    text = interrupted_on_stdin(errkb, "--summary --json --fail-on error", signal.SIGTERM)
    assert partial_json(text)["hits"] == 3


@pytest.mark.parametrize("options", LISTS)
def test_ctrl_c_stops_all_threads_between_hits(errkb, options):
    errkb.write("big.gz", gzip.compress((full("mail") + b"." * 400 + b"\n") * 1000) * 1000)
    with Running(errkb, "scan", "-j", "4", *options.split(), "big.gz") as scan:
        scan.read_until(b"is full")
        assert scan.interrupt() == 130
    assert 0 < LISTS[options](scan.out.decode()) < 1_000_000


def test_a_named_pipe_shows_hits_as_they_come_and_heeds_ctrl_c(errkb):
    os.mkfifo("live")
    with Running(errkb, "scan", "--json", "live") as scan, Path("live").open("wb", 0) as pipe:
        pipe.write(full("mail"))
        scan.read_until(b"is full")
        assert scan.interrupt() == 130
    assert len(partial_json(scan.out)["hits"]) == 1


def test_ctrl_c_ends_the_wait_for_a_pipes_writer(errkb):
    os.mkfifo("idle")
    with Running(errkb, "scan", "--json", errkb.write("a.log", full("mail")), "idle") as scan:
        scan.read_until(b"is full")
        assert scan.interrupt() == 130
    assert len(partial_json(scan.out)["hits"]) == 1


@pytest.mark.parametrize("threads", ["1", "2"])
def test_a_scan_does_not_read_its_own_output(errkb, threads):
    errkb.write("logs/a.log", "CUDA out of memory\n" * 30_000)
    output = errkb.folder / "logs/z[1].jsonl"
    with output.open("wb") as file:
        command = [errkb.program, "scan", "--format", "jsonl", "-j", threads, "logs"]
        subprocess.run(command, stdout=file, check=True)
    assert output.read_bytes().count(b"\n") == 30_000
