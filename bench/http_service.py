"""Many clients at once on `errkb serve`: every answer must be right, and its memory flat."""

from __future__ import annotations

import http.client
import io
import json
import statistics
import subprocess
import tarfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import job
from measuring import Bench, at_most, report

CLIENTS = 64
SECONDS = 60.0
LOG_BYTES = 100_000
MOST_GROWTH = 1.1


@dataclass(frozen=True)
class Case:
    target: str
    body: bytes | None
    expected: bytes
    """What the command prints."""


def cases_for(bench: Bench, client: int, bundle: bytes) -> list[Case]:
    """No two clients send the same logs, so an answer that goes astray is seen."""

    def case(target: str, body: bytes | None, *arguments: str) -> Case:
        language = ("en", "zh")[client % 2]
        command = [str(bench.errkb), *arguments, "--json", "--lang", language]
        printed = subprocess.run(command, input=body or b"", capture_output=True).stdout
        json.loads(printed)
        return Case(f"{target}{'&' if '?' in target else '?'}lang={language}", body, printed)

    paste = f"torch.OutOfMemoryError: CUDA out of memory. Tried to allocate {client}.00 GiB\n"
    start = client * len(bench.content) // CLIENTS
    log = bench.content[start : start + LOG_BYTES] + b"\n" + paste.encode()
    return [
        case("/v1/match", paste.encode(), "match"),
        case("/v1/diagnose", log, "diagnose"),
        case(f"/v1/diagnose?env=app={client}", bundle, "diagnose", f"--env=app={client}"),
        case("/v1/search?q=shared+memory", None, "search", "shared memory"),
        case("/v1/signatures/cuda/out-of-memory", None, "show", "cuda/out-of-memory"),
    ]


def small_bundle() -> bytes:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for node in range(4):
            content = "".join(job.lines_of(node, 200)).encode()
            member = tarfile.TarInfo(f"node-{node:03}.log")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def keep_asking(port: int, cases: list[Case], end: float) -> Counter[str]:
    tally: Counter[str] = Counter()
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        while time.monotonic() < end:
            for case in cases:
                try:
                    connection.request("POST" if case.body else "GET", case.target, case.body)
                    answer = connection.getresponse()
                    is_right = (answer.read(), answer.status) == (case.expected, 200)
                    tally["right" if is_right else "wrong"] += 1
                except (OSError, http.client.HTTPException):
                    tally["dropped"] += 1
                    connection.close()
            connection.close()  # Connections come and go too, as a leak may be in either.
    return tally


def resident_megabytes(pid: int) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.split("VmRSS:")[1].split()[0]) * 1024 / 1e6


def measure(bench: Bench, seconds: float = SECONDS) -> bool:
    bundle = small_bundle()
    plans = [cases_for(bench, client, bundle) for client in range(CLIENTS)]
    command = [str(bench.errkb), "serve", "--port", "0", "--json"]
    memory = []
    with subprocess.Popen(command, stdout=subprocess.PIPE) as service:
        try:
            assert service.stdout is not None
            port = json.loads(service.stdout.readline())["port"]
            start = time.monotonic()
            with ThreadPoolExecutor(CLIENTS) as pool:
                clients = [pool.submit(keep_asking, port, plan, start + seconds) for plan in plans]
                while time.monotonic() < start + seconds:
                    memory.append(resident_megabytes(service.pid))
                    time.sleep(seconds / 120)
            taken = time.monotonic() - start
        finally:
            service.terminate()
    tally = sum((client.result() for client in clients), Counter[str]())

    # The first quarter is left out: patterns compile on first use.
    quarter = len(memory) // 4
    early = statistics.median(memory[quarter : 2 * quarter])
    late = statistics.median(memory[-quarter:])
    print(
        f"{CLIENTS} clients for {taken:.0f} s: {tally['right'] / taken:,.0f} right answers a second"
    )
    print(f"memory {early:.0f} MB in the second quarter, {late:.0f} MB in the last")
    faults = f"{tally['wrong']} wrong, {tally['dropped']} dropped, {tally['right']:,} right"
    results = [
        report("answers", faults, "all right", set(tally) == {"right"}),
        at_most("memory, last quarter / second", late / early, MOST_GROWTH),
    ]
    return all(results)
