"""The Python binding: scanning beside the command, labelling beside `re`, and memory."""

from __future__ import annotations

import itertools
import os
import re
import statistics
import sys
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

import corpus
from measuring import Bench, Command, at_least, at_most, median_seconds, report, run

BINDING = Path(__file__).resolve().parents[1] / "bindings/python"
ROWS = 1_000_000
ROWS_FOR_RE = 1_000
LOOKUPS = 100_000

SCAN = """
import pathlib, sys, time
start = time.perf_counter()
import errkb
hits = sum(1 for hit in errkb.scan(pathlib.Path(sys.argv[1])) if hit.id and hit.line)
print(hits, time.perf_counter() - start)
"""

LOOK_UP = """
import itertools, os, pathlib, sys, errkb
examples = pathlib.Path(sys.argv[1]).read_text(encoding="utf-8").split("\\0")
messages = (f"{text}\\nrequest {number}" for number, text in enumerate(itertools.cycle(examples)))
# The first round compiles each pattern and reads each record, which happens once.
for count in 2 * len(examples), int(sys.argv[2]):
    for message in itertools.islice(messages, count):
        errkb.match(message)
    pages = int(pathlib.Path("/proc/self/statm").read_text().split()[1])
    print(pages * os.sysconf("SC_PAGE_SIZE") / 1e6)
"""


def _python(bench: Bench, code: str, *arguments: str | Path) -> Command:
    library = bench.errkb.parent / "liberrkb.so"
    variables = [f"PYTHONPATH={BINDING}", f"ERRKB_LIBRARY={library}"]
    # An installed package has its bytecode; this one's is made by the first run.
    variables += ["PYTHONDONTWRITEBYTECODE=", f"PYTHONPYCACHEPREFIX={bench.work / 'bytecode'}"]
    return ["env", *variables, sys.executable, "-c", code, *arguments]


def _examples(bench: Bench) -> list[str]:
    found = []
    for record in bench.records():
        examples = record.get("examples")
        for example in examples if isinstance(examples, list) else []:
            found.append(example if isinstance(example, str) else example["text"])
    return found


def _compare_scan_with_command(bench: Bench) -> bool:
    log = bench.work / "python.log"
    corpus.write_repeated(bench.content, log, bench.size)
    megabytes = log.stat().st_size / 1e6
    python = _python(bench, SCAN, log)
    command: Command = [bench.errkb, "scan", "--format", "jsonl", log]
    hits, expected = int(run(python).split()[0]), run(command).count(b"\n")
    turns = [(float(run(python).split()[1]), median_seconds(1, command)[0]) for _ in range(7)]
    ours, theirs = map(statistics.median, zip(*turns))
    log.unlink()
    print(
        f"a loop over errkb.scan, from its import on: {megabytes / ours:,.0f} MB/s; "
        f"errkb scan --format jsonl: {megabytes / theirs:,.0f} MB/s"
    )
    same = report("hits", f"{hits:,}", f"the command's {expected:,}", hits == expected)
    return at_least("Python / command", theirs / ours, 0.8) and same


def _re_seconds_per_row(patterns: Sequence[re.Pattern[str]], rows: Sequence[str]) -> float:
    """The loop stops at the first pattern that matches, so it does less than ranking them."""
    start = time.perf_counter()
    for row in rows:
        any(pattern.search(row) for pattern in patterns)
    return (time.perf_counter() - start) / len(rows)


def _compare_labels_with_re(bench: Bench, title: str, messages: Iterable[str]) -> bool:
    os.environ["ERRKB_LIBRARY"] = str(bench.errkb.parent / "liberrkb.so")
    sys.path.insert(0, str(BINDING))
    import errkb
    import pandas

    column = pandas.Series(list(itertools.islice(itertools.cycle(messages), ROWS)))
    start = time.perf_counter()
    labels = errkb.label(column, threads=1)
    seconds = time.perf_counter() - start
    patterns = [re.compile(source, re.IGNORECASE) for _, source in bench.patterns()]
    sample = column.sample(ROWS_FOR_RE, random_state=1).tolist()
    loop_seconds = _re_seconds_per_row(patterns, sample) * ROWS
    print(
        f"{ROWS:,} {title}, {labels['id'].notna().mean():.1%} known: errkb.label {seconds:.1f} s "
        f"on one thread; re over {len(patterns):,} patterns {loop_seconds:,.0f} s, "
        f"scaled from {ROWS_FOR_RE:,} rows"
    )
    return at_least("re loop / label", loop_seconds / seconds, 100)


def _watch_memory(bench: Bench, examples: Sequence[str]) -> bool:
    file = bench.work / "examples.txt"
    file.write_text("\0".join(examples), encoding="utf-8")
    before, after = map(float, run(_python(bench, LOOK_UP, file, str(LOOKUPS))).split())
    print(f"{LOOKUPS:,} lookups of distinct texts: {before:.1f} MB before, {after:.1f} MB after")
    return at_most("after / before", after / before, 1.05)


def measure(bench: Bench) -> bool:
    examples = _examples(bench)
    return all(
        [
            _compare_scan_with_command(bench),
            _compare_labels_with_re(bench, "log lines", corpus.sample(bench.content, ROWS)),
            _compare_labels_with_re(bench, "error messages (the records' examples)", examples),
            _watch_memory(bench, examples),
        ]
    )
