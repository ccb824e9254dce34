"""Measures errkb beside other tools, in one run, and prints the ratios."""

from __future__ import annotations

import argparse
import os
import sys
import tempfile
from pathlib import Path

import corpus
import grouping
import http_service
import job
import language_server
import python_binding
import rivals
import scaling
from measuring import Bench, run

PARTS = {
    "rivals": rivals.measure,
    "scaling": scaling.measure,
    "grouping": grouping.measure,
    "diagnose": job.measure,
    "python": python_binding.measure,
    "lsp": language_server.measure,
    "http": http_service.measure,
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("logs", nargs="?", type=Path, help="a folder of *.log (default: generated)")
    parser.add_argument("--only", action="append", choices=PARTS, help="run this part (repeatable)")
    parser.add_argument("--records", type=Path, help="records to add to the catalog")
    parser.add_argument("--megabytes", type=int, default=1000, help="repeat the logs to this size")
    parser.add_argument("--errkb", type=Path, required=True, help=argparse.SUPPRESS)
    args = parser.parse_args()

    content = corpus.from_folder(args.logs) if args.logs else corpus.generated()
    print(f"{args.megabytes:,} MB of {args.logs or 'generated logs'}")
    results = []
    for name in args.only or PARTS:
        print(f"\n== {name}", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            work = Path(folder)
            os.environ.update(ERRKB_DB=str(work / "store.db"), XDG_CACHE_HOME=folder)
            if args.records:
                run([args.errkb, "import", args.records])
            bench = Bench(args.errkb, work, content, args.megabytes * 10**6, args.logs)
            results.append(PARTS[name](bench))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
