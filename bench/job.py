"""`diagnose` beside `scan`, on a failed job of 1,024 ranks."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path

from measuring import Bench, Command, at_most, median_seconds, peak_megabytes, report, run

NODES, RANKS_PER_NODE = 128, 8
FAULTY_NODE = "node-077"
LINE_BYTES = 96
STEP_EVERY = 100


def lines_of(node: int, count: int) -> Iterator[str]:
    ranks = range(node * RANKS_PER_NODE, (node + 1) * RANKS_PER_NODE)
    rounds = count // RANKS_PER_NODE
    for number in range(rounds):
        second = number * 10_800 // rounds
        time = f"2025-03-06 {second // 3600:02}:{second // 60 % 60:02}:{second % 60:02},250"
        message = (
            f"step {number} loss=1.{number % 9973:04} lr=3.0e-04 tokens/s=48211"
            if number % STEP_EVERY == 0
            else f"prefetched part {number:06} of the data set in 12 ms"
        )
        for rank in ranks:
            yield f"[default{rank % RANKS_PER_NODE}]:{time} [rank {rank}] INFO {message}\n"
    for rank in ranks:
        yield (
            f"[default{rank % RANKS_PER_NODE}]:[rank{rank}]:[E306 03:10:00.000000001 "
            f"ProcessGroupNCCL.cpp:616] [Rank {rank}] Watchdog caught collective operation "
            "timeout: WorkNCCL(SeqNum=412, OpType=ALLREDUCE, NumelIn=64, NumelOut=64, "
            "Timeout(ms)=600000) ran for 600042 milliseconds before timing out.\n"
        )


def write(folder: Path, total_bytes: int) -> None:
    folder.mkdir(exist_ok=True)
    for node in range(NODES):
        lines = lines_of(node, total_bytes // NODES // LINE_BYTES)
        (folder / f"node-{node:03}.log").write_text("".join(lines))
    (folder / "syslog").write_text(
        f"Mar  6 03:00:01 {FAULTY_NODE} kernel: NVRM: Xid (PCI:0000:3b:00): 79, "
        "GPU has fallen off the bus.\n"
    )


def measure(bench: Bench) -> bool:
    folder = bench.work / "job"
    write(folder, bench.size)
    megabytes = sum(path.stat().st_size for path in folder.iterdir()) / 1e6
    diagnose: Command = [bench.errkb, "diagnose", folder]
    peak = peak_megabytes(diagnose, bench.work)
    ours, scanned = median_seconds(3, diagnose, [bench.errkb, "scan", "-j1", folder])
    print(f"{megabytes:,.0f} MB from 1,024 ranks, one line in {STEP_EVERY} a training step")
    print(f"diagnose {ours:.1f} s, scan {scanned:.1f} s")
    nodes = json.loads(run([*diagnose, "--json"]))["nodes"]
    return all(
        [
            at_most("diagnose / scan", ours / scanned, 2),
            report("peak memory", f"{peak:.0f} MB", "under 500 MB", peak < 500),
            report("culprit", str(nodes), FAULTY_NODE, nodes == [FAULTY_NODE]),
        ]
    )
