"""One thread of errkb beside wc -l, ripgrep, RE2::Set and a loop over Python's re."""

from __future__ import annotations

import json
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import corpus
from measuring import Bench, Command, at_least, at_most, median_seconds, report, run

SAMPLE_LINES = 800
PATIENCE_SECONDS = 150
# Its default limits refuse these patterns, as does --pcre2, and Unicode would halve its speed.
RIPGREP_FLAGS = ["-cia", "-j1", "--no-unicode", "--regex-size-limit=4G", "--dfa-size-limit=8G"]


def without_lookaround(bench: Bench) -> list[str]:
    """The patterns that ripgrep and RE2 can take, without the groups' names, which repeat."""
    sources = [source for _, source in bench.patterns() if not re.search(r"\(\?<?[=!]", source)]
    return [re.sub(r"\(\?P?<\w+>", "(?:", source) for source in sources]


def with_unicode_classes(source: str) -> str:
    """Under --no-unicode, a class with a character beyond ASCII must ask for Unicode itself."""
    class_or_escape = r"\[\^?(?:\\.|[^\]\\])+\]|\\."
    return re.sub(class_or_escape, lambda m: m[0] if m[0].isascii() else f"(?u:{m[0]})", source)


def write_lines(path: Path, lines: list[str]) -> Path:
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def race(name: str, command: Command, log: Path, sample: Path, our_seconds: float) -> bool:
    """The command prints the number of lines that it found. Compiling is not counted."""
    compiling = median_seconds(1, [*command, write_lines(log.with_name("empty"), [])])[0]
    start = time.perf_counter()
    try:
        output = subprocess.run([*command, log], capture_output=True, timeout=PATIENCE_SECONDS)
        if output.returncode > 1:
            raise SystemExit(output.stderr.decode(errors="replace"))
        found, bound = f"{int(output.stdout or 0):,} lines", ""
    except subprocess.TimeoutExpired:
        found, bound = "stopped unfinished", "under "
    seconds = time.perf_counter() - start - compiling
    in_sample = int(run([*command, sample]) or 0)
    speed = log.stat().st_size / 1e6 / seconds
    print(f"{name}: {bound}{speed:,.1f} MB/s, {found}; {in_sample} lines of the sample")
    return at_least(f"scan / {name}" + (", above" if bound else ""), seconds / our_seconds, 3)


def race_re_loop(bench: Bench, sample: Path, our_speed: float) -> bool:
    patterns = [(name, re.compile(source, re.IGNORECASE)) for name, source in bench.patterns()]
    start = time.perf_counter()
    expected = {
        (number, name)
        for number, line in enumerate(sample.read_text(encoding="utf-8").split("\n"), 1)
        for name, pattern in patterns
        if pattern.search(line)
    }
    speed = sample.stat().st_size / 1e6 / (time.perf_counter() - start)
    listed = run([bench.errkb, "scan", "--format", "jsonl", sample]).splitlines()
    hits = {(hit["line"], hit["id"]) for hit in map(json.loads, listed)}
    print(f"Python re loop over {len(patterns):,} patterns, on the sample: {speed:.4f} MB/s")
    counts = f"errkb {len(hits)}, re {len(expected)}"
    same = report("hits in the sample", counts, "the same", hits == expected)
    return at_least("scan / re loop", our_speed / speed, 5000) and same


def compare_start(bench: Bench) -> bool:
    python: Command = [Path(sys.executable).resolve(), "-c", "pass"]  # Without a venv to set up.
    ours, theirs = median_seconds(101, [bench.errkb, "match", "CUDA out of memory"], python)
    print(f"errkb match {ours * 1000:.1f} ms, python3 -c pass {theirs * 1000:.1f} ms")
    return at_most("match / python", ours / theirs, 2)


def measure(bench: Bench) -> bool:
    log = bench.corpus()
    megabytes = log.stat().st_size / 1e6
    listing: Command = [bench.errkb, "scan", "-j1", "--format", "jsonl"]
    ours, listed, wc = median_seconds(7, [*bench.scan(), log], [*listing, log], ["wc", "-l", log])
    hits = sum(item["count"] for item in json.loads(run([*bench.scan(), log]))["signatures"])
    print(f"scan: {megabytes / ours:,.0f} MB/s, {hits:,} hits; wc -l: {megabytes / wc:,.0f} MB/s")
    results = [
        at_least("scan / wc -l", wc / ours, 0.125),
        at_least("the same, listing each hit", wc / listed, 0.125),
        compare_start(bench),
    ]

    sample = write_lines(bench.work / "sample.log", corpus.sample(bench.content, SAMPLE_LINES))
    results.append(race_re_loop(bench, sample, megabytes / ours))
    sources = without_lookaround(bench)
    print(f"{len(sources):,} patterns are without lookaround, and go to the next two")
    patterns = write_lines(bench.work / "re2.txt", sources)
    results.append(
        race("RE2::Set", [bench.errkb.with_name("re2_set"), patterns], log, sample, ours)
    )
    ripgrep = shutil.which("rg")
    if ripgrep is None:
        return report("scan / ripgrep", "rg is not on PATH", "at least 3", False)
    patterns = write_lines(bench.work / "rg.txt", list(map(with_unicode_classes, sources)))
    version = " ".join(run([ripgrep, "--version"]).decode().split()[:2])
    results.append(race(version, [ripgrep, *RIPGREP_FLAGS, "-f", patterns], log, sample, ours))
    return all(results)
