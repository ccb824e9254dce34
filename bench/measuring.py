"""What all parts of the benchmark measure with."""

from __future__ import annotations

import json
import statistics
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import corpus

Command = Sequence["str | Path"]


@dataclass(frozen=True)
class Bench:
    errkb: Path
    """The command. The shared library lies beside it."""
    work: Path
    """An empty folder. The store and the cache are in it."""
    content: bytes
    """The logs, once."""
    size: int
    """In bytes: how large a corpus to make by repeating them."""
    folder: Path | None = None
    """Where the logs came from, unless they are generated."""

    def corpus(self, share: int = 1) -> Path:
        """A file of the repeated logs, of `size` divided by `share`."""
        path = self.work / f"corpus-{share}.log"
        if not path.exists():
            corpus.write_repeated(self.content, path, self.size // share)
        return path

    def scan(self, threads: int = 1) -> Command:
        """The scan that the goals are for."""
        return [self.errkb, "scan", "--summary", "--json", "--no-unknown", f"-j{threads}"]

    def records(self) -> list[dict[str, Any]]:
        """Those that a scan shows."""
        listed = json.loads(run([self.errkb, "list", "--json"]))["records"]
        ids = [record["id"] for record in listed if record["severity"] != "info"]
        return list(json.loads(run([self.errkb, "export", "--json", *ids])))

    def patterns(self) -> list[tuple[str, str]]:
        """Each with its record's id."""
        return [
            (record["id"], source)
            for record in self.records()
            for source in [record["regex"], *record.get("patterns", [])]
        ]


def run(command: Command, keep_output: bool = True) -> bytes:
    output = subprocess.PIPE if keep_output else subprocess.DEVNULL
    done = subprocess.run(command, stdout=output, stderr=subprocess.PIPE)
    if done.returncode not in (0, 1):
        raise SystemExit(done.stderr.decode(errors="replace"))
    return done.stdout or b""


def median_seconds(rounds: int, *commands: Command) -> list[float]:
    """The commands take turns, so that a busy spell slows them all alike."""
    times: list[list[float]] = [[] for _ in commands]
    for _ in range(rounds):
        for command, taken in zip(commands, times):
            start = time.perf_counter()
            run(command, keep_output=False)
            taken.append(time.perf_counter() - start)
    return [statistics.median(taken) for taken in times]


def peak_megabytes(command: Command, work: Path) -> float:
    run(["/usr/bin/time", "-f", "%M", "-o", work / "peak", *command], keep_output=False)
    return int((work / "peak").read_text().split()[-1]) * 1024 / 1e6


def report(name: str, figure: str, goal: str, met: bool) -> bool:
    print(f"  {name}: {figure} (goal: {goal}; {'met' if met else 'MISSED'})", flush=True)
    return met


def at_least(name: str, ratio: float, goal: float) -> bool:
    return report(name, _figure(ratio), f"at least {goal:,g}", ratio >= goal)


def at_most(name: str, ratio: float, goal: float) -> bool:
    return report(name, _figure(ratio), f"at most {goal:,g}", ratio <= goal)


def _figure(ratio: float) -> str:
    return f"{ratio:,.0f}" if ratio >= 100 else f"{ratio:.3g}"
