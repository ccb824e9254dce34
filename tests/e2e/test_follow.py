"""--follow gives each line once, through rotation and truncation."""

import gzip
import json
import os
import resource
import shutil
import signal
from contextlib import contextmanager
from pathlib import Path

import pytest
from scanning import QUEUE, Running, counts, full, mail_records  # noqa: F401


def append(path, content):
    with Path(path).open("ab") as file:
        file.write(content)


class Follower(Running):
    def __init__(self, errkb, *arguments, **streams):
        errkb.write("pulse", "")
        options = ["scan", "--follow", "--format", "jsonl"]
        super().__init__(errkb, *options, *arguments, "pulse", **streams)
        self.beats = 0

    def settle(self):
        """Returns once every path has been looked at and read again."""
        for _ in range(2):
            self.beats += 1
            append("pulse", full(f"beat{self.beats}"))
            self.read_until(f"beat{self.beats} ".encode())

    @contextmanager
    def unwatched(self):
        """What is done here happens between two looks."""
        self.settle()
        self.process.send_signal(signal.SIGSTOP)
        os.waitpid(self.process.pid, os.WUNTRACED)
        yield
        self.process.send_signal(signal.SIGCONT)
        self.settle()

    def end(self, status=0):
        self.settle()
        assert self.interrupt() == status, self.err
        hits = [json.loads(line) for line in self.out.splitlines()]
        return [
            f"{hit['file']}:{hit['line']} {hit['captures']['queue']}"
            for hit in hits
            if hit["file"] != "pulse"
        ]


def test_a_file_is_read_from_its_start_and_a_line_when_it_is_whole(errkb):
    with Follower(errkb, errkb.write("app.log", full("old"))) as follower:
        append("app.log", b"fine\nqueue spl")
        follower.settle()
        append("app.log", b"it is full\n")
        assert follower.end() == ["app.log:1 old", "app.log:3 split"]
        assert follower.err == b""


@pytest.mark.parametrize("path", ["logs", "logs/app.log"])
def test_a_renamed_file_is_read_to_its_end_beside_its_successor(errkb, path):
    errkb.write("logs/app.log", full("a"))
    with Follower(errkb, path) as follower:
        follower.settle()
        Path("logs/app.log").rename("logs/app.log.1")
        follower.settle()
        append("logs/app.log.1", full("late"))
        append("logs/app.log", full("b"))
        follower.settle()
        errkb.write("logs/app.log.1.gz", gzip.compress(Path("logs/app.log.1").read_bytes()))
        Path("logs/app.log.1").unlink()
        assert follower.end() == ["logs/app.log:1 a", "logs/app.log:2 late", "logs/app.log:1 b"]


@pytest.mark.parametrize("refill", [b"", b"more than there was before\n" * 9])
def test_a_truncated_file_starts_again_at_line_1(errkb, refill):
    with Follower(errkb, errkb.write("app.log", b"starting\n" + full("a"))) as follower:
        with follower.unwatched():
            errkb.write("app.log", full("b") + refill)
        assert follower.end() == ["app.log:2 a", "app.log:1 b"]


@pytest.mark.parametrize("copy", ["app.log.1", "app.log-20250306", "app.1.log", "app.log.old"])
def test_a_copy_made_before_truncation_is_not_read_again(errkb, copy):
    errkb.write("logs/app.log", full("a"))
    with Follower(errkb, "logs") as follower:
        follower.settle()
        shutil.copy("logs/app.log", f"logs/{copy}")
        follower.settle()
        errkb.write("logs/app.log", full("b"))
        follower.settle()
        errkb.write("logs/app.log", full("c"))
        follower.settle()
        Path(f"logs/{copy}").rename("logs/app.log.2")
        assert follower.end() == [f"logs/app.log:1 {queue}" for queue in "abc"]


def test_lines_that_only_the_copy_still_has_are_not_lost(errkb):
    errkb.write("logs/app.log", full("a"))
    with Follower(errkb, "logs") as follower:
        with follower.unwatched():
            append("logs/app.log", full("last"))
            shutil.copy("logs/app.log", "logs/app.log.1")
            errkb.write("logs/app.log", full("b"))
        assert follower.end() == ["logs/app.log:1 a", "logs/app.log:2 last", "logs/app.log:1 b"]


@pytest.mark.parametrize("sibling", ["worker-10", "worker-1.err", "worker-1.2"])
def test_another_log_with_a_like_name_and_the_same_first_line_is_no_copy(errkb, sibling):
    errkb.write("logs/worker-1", "starting\n")
    with Follower(errkb, "logs") as follower:
        follower.settle()
        errkb.write(f"logs/{sibling}", "starting\n")
        follower.settle()
        append(f"logs/{sibling}", full("own"))
        assert follower.end() == [f"logs/{sibling}:2 own"]


def test_a_new_log_is_read_though_it_has_the_inode_of_a_removed_archive(errkb):
    errkb.write("logs/app.log.9.gz", gzip.compress(full("old")))
    with Follower(errkb, "logs") as follower:
        with follower.unwatched():
            Path("logs/app.log.9.gz").rename("logs/web.log")
            errkb.write("logs/web.log", full("new"))
        assert follower.end() == ["logs/app.log.9.gz:1 old", "logs/web.log:1 new"]


def test_new_files_in_a_folder_are_followed_if_they_are_selected(errkb):
    Path("logs").mkdir()
    with Follower(errkb, "--include", "*.log", "--exclude", "old", "logs") as follower:
        follower.settle()
        for name in ("new/a.log", "b.part", "old/c.log"):
            errkb.write(f"logs/{name}", full("x"))
        follower.settle()
        Path("logs/b.part").rename("logs/b.log")
        assert follower.end() == ["logs/new/a.log:1 x", "logs/b.log:1 x"]


def test_a_file_that_is_not_there_yet_is_waited_for(errkb):
    with Follower(errkb, "soon.log", "never.log") as follower:
        follower.read_until(b"soon.log: No such file or directory; waiting for it", "err")
        errkb.write("soon.log", full("a"))
        assert follower.end(status=2) == ["soon.log:1 a"]
        assert follower.err.endswith(b"errkb: never.log: No such file or directory\n")


def test_more_files_are_followed_than_the_soft_limit_lets_be_open(errkb):
    for number in range(100):
        errkb.write(f"logs/{number}.log", full(number))
    limits = (64, resource.getrlimit(resource.RLIMIT_NOFILE)[1])
    with Follower(
        errkb, "logs", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    ) as follower:
        follower.read_until(b"queue 99 ")
        assert len(follower.end()) == 100


def test_text_shows_at_once_and_the_gate_is_judged_at_the_end(errkb):
    errkb.write("app.log", full("a"))
    with Running(errkb, "scan", "--follow", "--fail-on", "error", "app.log") as follower:
        follower.read_until(b"\n")
        assert follower.interrupt() == 1
    assert follower.out.decode() == f"app.log:1: [{QUEUE}] queue a is full\n"


def test_json_is_closed_when_following_ends(errkb):
    errkb.write("app.log", full("a"))
    with Running(errkb, "scan", "--follow", "--json", "app.log") as follower:
        follower.read_until(b"queue a")
        append("app.log", full("b"))
        follower.read_until(b"queue b")
        assert follower.interrupt() == 0
    report = json.loads(follower.out)
    assert [hit["line"] for hit in report["hits"]] == [1, 2]
    assert list(report) == ["hits", "problems", "warnings", "partial"]


def test_a_last_line_without_its_end_counts_when_following_ends(errkb):
    with Follower(errkb, errkb.write("app.log", "queue last is full")) as follower:
        assert follower.end() == ["app.log:1 last"]


@pytest.mark.parametrize("start", ["\n", "ok\n", "café opened\n"])
def test_a_short_log_is_not_held_back_by_its_first_line(errkb, start):
    with Follower(errkb, errkb.write("app.log", start.encode() + full("a"))) as follower:
        follower.read_until(b"queue a is full")
        assert follower.end() == ["app.log:2 a"]


def test_an_archive_that_comes_later_is_named_unless_it_is_a_rotation(errkb):
    errkb.write("logs/app.log", full("a"))
    with Follower(errkb, "logs") as follower:
        follower.settle()
        for name in ("app.log.gz", "app.log.2.gz", "other.log.gz"):
            errkb.write("logs/" + name, gzip.compress(full("b")))
        assert follower.end(status=2) == ["logs/app.log:1 a"]
        assert [line.split(b": ")[1] for line in follower.err.splitlines()] == [
            b"logs/other.log.gz"
        ]
