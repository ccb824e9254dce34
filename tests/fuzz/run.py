"""Runs one fuzzer: run.py BUILD TARGET [libFuzzer's options and a corpus folder]."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from seeds import ROOT, TARGETS


def dictionary_of(globs):
    """The short strings that the parser's own source quotes."""
    words = set()
    for path in (path for glob in globs for path in ROOT.glob(glob)):
        text = re.sub(r"#include.*", "", path.read_text(encoding="utf-8"))
        words.update(re.findall(r'"((?:[ !#-\[\]-~]|\\[\\"]){2,32})"', text))
    return "".join(f'"{word}"\n' for word in sorted(words))


def main(build, name, *options):
    target = TARGETS[name]
    findings = Path(build, "fuzz/findings")
    findings.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        seeds = Path(scratch, "seeds")
        seeds.mkdir()
        for index, seed in enumerate(target.seeds(Path(build))):
            (seeds / f"{index:04}").write_bytes(seed.encode() if isinstance(seed, str) else seed)
        dictionary = Path(scratch, "dictionary")
        dictionary.write_text(dictionary_of(target.sources))
        command = [
            f"{build}/tests/fuzz/fuzz_{name}",
            f"-dict={dictionary}",
            f"-max_len={target.longest}",
            f"-artifact_prefix={findings}/{name}-",
            "-timeout=120",
            "-reload=0",
            "-print_final_stats=1",
            *options,
            seeds,
        ]
        # Short stacks of allocations double the speed. Run a finding by itself to see them whole.
        sanitizers = {"ASAN_OPTIONS": "malloc_context_size=2:quarantine_size_mb=16"}
        return subprocess.run(command, env=sanitizers | dict(os.environ), check=False).returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
