"""What a person sees."""

import contextlib
import fcntl
import os
import pty
import re
import struct
import subprocess
import termios
import unicodedata
from pathlib import Path

import pytest
from conftest import record

ADVICE = {
    "root_cause": "Nobody reads it.",
    "root_cause_zh": "没有消费者读取该队列，所以消息不断堆积（backlog），直到超过上限。" * 4,
    "workarounds": [
        {"id": "drain", "action": "Drain it", "how": "drain {{queue}}", "risk": "Drops mail."}
    ],
    "dead_ends": [
        {"id": "retry", "action": "Retry", "why_fails": "It stays full.", "fail_rate": 0.9}
    ],
}


def on_a_terminal(errkb, *arguments, columns=60):
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
    output = b""
    with subprocess.Popen([errkb.program, *arguments], stdout=theirs):
        os.close(theirs)
        with contextlib.suppress(OSError):
            while chunk := os.read(ours, 4096):
                output += chunk
    os.close(ours)
    return output.decode()


def width(line):
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in line)


def test_match_shows_the_line_the_cause_the_fix_and_the_dead_end(errkb):
    errkb.add(record(**ADVICE))
    assert (
        errkb("match", "boot\nqueue a&b is full").out
        == """\
error app/queue-full  line 2
  queue a&b is full

Why
  Nobody reads it.

Try
  1. Drain it (est. 50%) [drain]
       drain 'a&b'
     Risk: Drops mail.

Avoid
  - Retry (est. 90% in vain) [retry]
    It stays full.
"""
    )


def test_scan_lists_each_hit_and_advises_once(errkb):
    errkb.add(record(**ADVICE))
    log = errkb.write("a.log", "queue a is full\nqueue b is full\n")
    output = errkb("scan", log).out
    assert output.startswith("a.log:1: [app/queue-full] queue a is full\na.log:2: ")
    assert output.count("Nobody reads it.") == 1
    document = errkb.json("scan", log)
    assert (len(document["hits"]), document["matches"][0]["count"]) == (2, 2)


def test_other_matches_are_quoted_from_the_log(errkb):
    output = errkb("match", "CUDA out of memory\nbash: frobnicate: command not found").out
    assert output.endswith("linux/command-not-found  line 2  bash: frobnicate: command not found\n")


def test_not_known(errkb):
    assert errkb("match", "all is well", status=1).out.startswith("Not known")
    assert errkb.json("match", "all is well", status=1)["similar"] == []
    assert "errkb scan a.log" in errkb("match", errkb.write("a.log", ""), status=1).err


@pytest.mark.parametrize(
    "arguments",
    [
        ["-bash: queue a is full"],
        ["[x, queue a is full]"],
        ["--", "-x", "queue a is full"],
        ["list", "queue a is full"],
    ],
)
def test_pasted_text_is_text(errkb, arguments):
    errkb.add(record())
    assert " ".join(arguments).removeprefix("-- ") in errkb("match", *arguments).out


def test_the_language_follows_the_option_then_the_locale(errkb, monkeypatch):
    monkeypatch.setenv("LANG", "zh_CN.UTF-8")
    assert "建议尝试" in errkb("match", "CUDA out of memory").out
    assert "示例" in errkb("scan", "--help").out
    assert "没有 id 为" in errkb("show", "x/y", status=1).err
    assert "Try" in errkb("--lang", "en", "match", "CUDA out of memory").out
    monkeypatch.setenv("LC_ALL", "C")
    assert "Try" in errkb("match", "CUDA out of memory").out


def test_colour_only_on_a_terminal_and_never_under_no_color(errkb, monkeypatch):
    assert "\x1b" not in errkb("match", "CUDA out of memory").out
    assert "\x1b[1;31mCUDA out of memory\x1b[0m" in on_a_terminal(
        errkb, "match", "CUDA out of memory"
    )
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in on_a_terminal(errkb, "match", "CUDA out of memory")


def test_chinese_fits_the_terminal(errkb, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    errkb.add(record(signature_zh="队列已满" * 20, **ADVICE))
    lines = on_a_terminal(errkb, "match", "--lang", "zh", "queue a is full").splitlines()
    assert 57 <= max(map(width, lines)) <= 60
    assert not any(line.strip().startswith(("，", "。", "）")) for line in lines)
    assert ADVICE["root_cause_zh"] in "".join(line.strip() for line in lines)
    [row] = on_a_terminal(errkb, "list", "--no-builtin", "--lang", "zh").splitlines()
    assert 59 <= width(row) <= 60


def test_control_characters_never_reach_the_terminal(errkb):
    hostile = "\a\b\x7f\x9b2J\u202e"
    errkb.add(record(**ADVICE | {"root_cause": "\x1b[2J{{queue}}", "signature": "\x1b[2J"}))
    log = errkb.write("\x1b[2J\r.log", f"\x1b]0;title\a{hostile} queue {hostile} is full")
    for command in (["scan", log, "\x1b[2Jabsent"], ["show", "app/queue-full"], ["list"]):
        done = errkb(*command, status=None)
        assert "app/queue-full" in done.out
        assert not re.search("[\0-\t\v-\x1f\x7f-\x9f\u202e]", done.out + done.err)
    assert not re.search("[\0-\t\v-\x1f\x7f-\x9f]", errkb("scan", "--json", log).out)


def test_a_closed_pipe_ends_quietly(errkb):
    log = errkb.write("a.log", "CUDA out of memory\n" * 50_000)
    with subprocess.Popen([errkb.program, "scan", log], stdout=-1, stderr=-1) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_output_that_cannot_be_written_is_an_error(errkb):
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run([errkb.program, "list"], stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 2 and b"No space left" in done.stderr


def test_a_hit_on_a_live_pipe_shows_at_once(errkb):
    with subprocess.Popen([errkb.program, "scan"], stdin=-1, stdout=-1) as process:
        process.stdin.write(b"CUDA out of memory\n")
        process.stdin.flush()
        assert process.stdout.readline().startswith(b"-:1: [cuda/out-of-memory]")
        process.communicate()


def test_every_help_has_an_example(errkb):
    commands = re.findall(r"^  ([a-z]+)  ", errkb("--help").out, re.MULTILINE)
    assert {"match", "scan", "import"} <= set(commands)
    for command in commands:
        assert f"Example:\n  errkb {command}" in errkb(command, "--help").out


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["frobnicate"],
        ["frobnicate", "--help"],
        ["match", "--nope"],
        ["list", "--lang", "fr"],
        ["show"],
    ],
)
def test_a_wrong_command_line_is_an_error(errkb, arguments):
    assert "--help" in errkb(*arguments, status=2).err
