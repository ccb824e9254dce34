"""How well unknown error lines are grouped, against the labels of loghub's samples.

A line is grouped correctly if the lines of its template are exactly the error lines with its label.
"""

from __future__ import annotations

import csv
import json
import subprocess
from collections import Counter, defaultdict
from pathlib import Path

from measuring import Bench


def _templates(errkb: Path, log: Path, folder: Path) -> list[Counter[str]]:
    """For each template, its lines counted by shape."""
    store = folder / "empty.db"
    done = subprocess.run(
        [str(errkb), "scan", "--db", str(store), "--no-builtin", "--summary", "--json", str(log)],
        capture_output=True,
    )
    if done.returncode > 1:
        raise SystemExit(done.stderr.decode(errors="replace"))
    return [
        Counter({shape["shape"]: shape["count"] for shape in template["shapes"]})
        for template in json.loads(done.stdout)["unknown"]
    ]


def _lines_by_event(log: Path, labels: Path) -> list[bytes]:
    events: defaultdict[str, bytes] = defaultdict(bytes)
    with labels.open(newline="", encoding="utf-8", errors="replace") as file:
        for line, row in zip(log.read_bytes().split(b"\n"), csv.DictReader(file)):
            events[row["EventId"]] += line + b"\n"
    return list(events.values())


def _score(errkb: Path, log: Path, labels: Path, folder: Path) -> tuple[int, int]:
    templates = _templates(errkb, log, folder)
    event_log = folder / "event.log"
    correct = 0
    for lines in _lines_by_event(log, labels):
        # A shape depends on its line alone, so equal counts of shapes mean the same lines.
        event_log.write_bytes(lines)
        shapes = sum(_templates(errkb, event_log, folder), Counter[str]())
        if shapes in templates:
            correct += sum(shapes.values())
    return correct, sum(sum(template.values()) for template in templates)


def measure(bench: Bench) -> bool:
    scores = []
    for labels in sorted(bench.folder.rglob("*.log_structured.csv")) if bench.folder else []:
        log = labels.with_name(labels.name.removesuffix("_structured.csv"))
        scores.append(_score(bench.errkb, log, labels, bench.work))
        print(f"  {log.name}: {scores[-1][0]} of {scores[-1][1]}")
    correct, lines = (sum(score[side] for score in scores) for side in (0, 1))
    if lines == 0:
        print("no labelled logs: give the folder of loghub")
    else:
        print(f"error lines grouped correctly: {correct:,} of {lines:,}, {correct / lines:.1%}")
    return True
