"""How a scan's cost grows with threads, size, compression, errors and patterns."""

from __future__ import annotations

import json
import random
import re
import subprocess

import corpus
from measuring import Bench, at_least, at_most, median_seconds, peak_megabytes, report, run

MANY_PATTERNS = 25_000
FILES = 200


def threads(bench: Bench) -> bool:
    folder = bench.work / "files"
    folder.mkdir()
    for number in range(FILES):
        corpus.write_repeated(bench.content, folder / f"{number}.log", bench.size // FILES)
    results = []
    for name, path in (("one file", bench.corpus()), (f"{FILES} files", folder)):
        one, two = median_seconds(7, [*bench.scan(), path], [*bench.scan(threads=2), path])
        results.append(at_least(f"two threads / one, {name}", one / two, 1.7))
    return all(results)


def size(bench: Bench) -> bool:
    large, small = bench.corpus(), bench.corpus(share=10)
    factor = 10 * small.stat().st_size / large.stat().st_size
    short, long = median_seconds(5, [*bench.scan(), small], [*bench.scan(), large])
    least, most = (peak_megabytes([*bench.scan(), log], bench.work) for log in (small, large))
    is_flat = most < 200 and most <= 1.1 * least
    figure = f"{least:.0f} MB, then {most:.0f} MB"
    flat = report("peak memory", figure, "the same, under 200 MB", is_flat)
    return at_most("time for ten times the input", factor * long / short, 11) and flat


def gzip(bench: Bench) -> bool:
    packed = bench.work / "corpus.gz"
    with packed.open("wb") as file:
        subprocess.run(["gzip", "-c", bench.corpus()], stdout=file, check=True)
    zcat = ["sh", "-c", 'zcat "$0" | wc -l', str(packed)]
    ours, theirs = median_seconds(3, [*bench.scan(), packed], zcat)
    return at_most("time for a .gz / zcat | wc -l", ours / theirs, 1)


def unknown(bench: Bench) -> bool:
    grouping = [word for word in bench.scan() if word != "--no-unknown"]
    plain, grouped = median_seconds(5, [*bench.scan(), bench.corpus()], [*grouping, bench.corpus()])
    return at_most("time with the unknown grouped / without", grouped / plain, 3)


def errors(bench: Bench) -> bool:
    listed = run([bench.errkb, "scan", "--format", "jsonl", bench.corpus(share=1000)]).splitlines()
    own = list({hit["line"]: hit["text"] for hit in map(json.loads, listed)}.values())
    examples = [record["examples"][0] for record in bench.records() if record.get("examples")]
    every = [example if isinstance(example, str) else example["text"] for example in examples]
    results = []
    for name, lines in (("the corpus's own", own), (f"of {len(every):,} records in turn", every)):
        log = bench.work / "errors.log"
        corpus.write_repeated("\n".join([*lines, ""]).encode(), log, bench.size // 5)
        plain, dense = median_seconds(3, [*bench.scan(), bench.corpus()], [*bench.scan(), log])
        ratio = log.stat().st_size / dense / (bench.corpus().stat().st_size / plain)
        results.append(at_least(f"speed on nothing but errors, {name}", ratio, 0.2))
    return all(results)


def many_patterns(bench: Bench) -> bool:
    """Each is made of the catalog's own words, so that it resembles a real message."""
    signatures = " ".join(record["signature"] for record in bench.records())
    words = re.findall(r"\b[a-z]{2,}\b", signatures.lower())
    chance = random.Random(1)
    records = bench.work / "many.jsonl"
    with records.open("w") as file:
        for number in range(MANY_PATTERNS):
            start, end = (" ".join(chance.sample(words, count)) for count in (4, 2))
            record = {"id": f"made/up-{number}", "signature": start, "regex": rf"{start} \d+ {end}"}
            print(json.dumps(record), file=file)
    store = ["--no-builtin", "--db", str(bench.work / "many.db")]
    run([bench.errkb, "import", *store, records])
    # The import has compiled them already, so they are given a cache of their own.
    scan = ["env", f"XDG_CACHE_HOME={bench.work / 'many'}", *bench.scan(), *store]
    start_up = [*scan, "/dev/null"]
    first, later = median_seconds(1, start_up)[0], median_seconds(3, start_up)[0]
    log = bench.corpus()
    catalog, many = median_seconds(3, [*bench.scan(), log], [*scan, log])
    figure = f"{first:.2f} s the first time, {later:.2f} s after"
    once = report(
        f"start with {MANY_PATTERNS:,} patterns", figure, "compiled once", later < first / 3
    )
    return at_least("their speed / the catalog's", catalog / many, 0.2) and once


def measure(bench: Bench) -> bool:
    parts = (threads, size, gzip, unknown, errors, many_patterns)
    results = [part(bench) for part in parts]
    return all(results)
