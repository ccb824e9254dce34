"""What each fuzzer starts from: inputs written here, and samples of signatures/ and kb/."""

import bz2
import gzip
import io
import json
import lzma
import pickle
import subprocess
import tarfile
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]

REPORTS = [
    "$ ethtool -S eth0\n     rx_discards_phy: 12\n"
    "# Port counters: Lid 4 port 1\nSymbolErrorCounter:....18446744073709551615\n",
    "JobID|State|ExitCode|NodeList|Start|End\n"
    "7.0|FAILED|1:0|gpu[01-03,07],a1|2025-03-06T17:42:19|2025-03-06T18:00:00\n",
    "JobID    State  NodeList \n----- -------- --------- \n7     TIMEOUT   gpu[1-2] \n",
    "GPU 00000000:3B:00.0\n    ECC Errors\n        Volatile\n            DRAM Uncorrectable : 2\n",
    "SLURM_JOB_NODELIST=r[1-2]n[08-10]\nsrun: error: r1n08: tasks 0-3,5: Exited with exit code 1\n",
    "Mar  6 17:42:19 gpu7 kernel: [ 12.500] NVRM: x\n2025年3月6日 5:42:19 PM y\n"
    "06/Mar/2025:17:42:19 +0800 z\n3/6/25 17:42:19,5Z\nThu Mar  6 17:42:19 UTC 2025\n",
    "==> gpu7 <==\n 3: [default1]:[rank9]: gpu7:12:13 [1] NCCL INFO world_size=16\n"
    "[1,2]<stderr>:x\n",
    "logs/gpu7/run_a/attempt_1/3/stderr.log\nlogs/gpu8/rank-12.out\nnode2/ethtool_eth0.txt\n",
]

PATTERNS = [
    "(?i)a(?-i:B)[^\\W\\d]{2,3}?\\b(?P<x>é|\\x41)+$\naBcd é\nabcdA",
    "(?<=ab)c(?!d)(?>e+)f*+(x)?(?(1)y|z)\\1\\K.\nabceexyx.\nabcez",
    "(?x) ^ full \\s [[:alpha:]\\p{Han}-] (?#why) \\Qa.b\\E \\u00e9 \\Z\nfull 满a.bé",
    "(?P<n>k)s|(?<m>\\S+) (?P=m)\\B\n\u212a\u017f\nab abc",
]


def documents(glob, step):
    return [json.loads(path.read_bytes()) for path in sorted(ROOT.glob(glob))[::step]]


def shipped_rules():
    return [rule for rules in documents("kb/rules/*.json", 1) for rule in rules]


def job_logs():
    """For each rule, the files of its first test."""
    for rule in shipped_rules():
        files = rule["tests"][0]["files"].items()
        yield {
            name: "\n".join(lines) + "\n" if isinstance(lines, list) else json.dumps(lines)
            for name, lines in files
        }


def text(_build):
    cri = "2025-03-06T17:42:19.5Z stderr"
    output = {"output_type": "error", "evalue": "a", "traceback": ["\x1b[31mb\n"], "text": ["c"]}
    notebook = {"cells": [{"source": ["x"], "outputs": [output, {"data": {"text/plain": "d"}}]}]}
    for log in [
        "plain\r\n10%\r20%\x08\n\x1b[1;31m错误\x1b[0m \x1b]8;;u\x07link\n",
        '{"log":"a\\n","stream":"stderr","time":"2025-03-06T17:42:19Z"}\n',
        '{"msg":"{\\"error\\":\\"a\\\\nb \\ud83d\\ude00\\"}","n":[1,{"b":null}]}\n',
        f'{cri} P {{"msg":"a\n{cri} F b"}}\n',
        "first \x1f<very 长 line >\x1f last\n",
        '{"msg":"\x1f<a\\nb\\u00e9 >\x1f"}\n',
        json.dumps(notebook, indent=1),
    ]:
        for encoding in ["utf-8", "utf-16", "utf-16-be", "utf-32", "gb18030"]:
            yield b"\0" + log.encode(encoding)


def patterns(_build):
    yield from PATTERNS
    for record in documents("signatures/*/*.json", 12):
        example = record["examples"][0]
        yield record["regex"] + "\n" + (example if isinstance(example, str) else example["text"])


def dumps(_build):
    entry = {
        "pg_id": 0,
        "process_group": ("0", "default_pg"),
        "collective_seq_id": 70000,
        "profiling_name": "nccl:all_reduce",
        "input_sizes": [[64], (1, 2, 3)],
        "retired": True,
        "duration_ms": 0.5,
        "time_created_ns": 2**62,
        "frames": None,
    }
    dump = {
        "pg_config": {"0": {"desc": "default_pg", "ranks": "[0, 1]"}},
        "pg_status": {"0": {"last_enqueued_collective": "2", "last_completed_collective": -1}},
        "entries": [entry, entry | {"is_p2p": True, "retired": False}],
    }
    yield json.dumps(dump)
    yield from (pickle.dumps(dump, protocol) for protocol in (2, 4, 5))


def counters(_build):
    yield from REPORTS
    yield from (log for files in job_logs() for log in files.values())


def records(_build):
    outcome = {"outcome": "o", "record": "a/b", "fix": "f", "worked": True, "time": "2025-03-06"}
    small = {"id": "a/b", "signature": "队列 3 is full", "regex": "is full"}
    nested = {"id": "a/c", "error": small, "environment": {"runtime": {"name": "python"}}}
    yield json.dumps(outcome | {"environment": {"os": "linux"}})
    yield json.dumps([small, nested], indent=1)
    for encoding in ["utf-8-sig", "utf-16"]:
        yield f"{json.dumps(small)}\r\n\r\n{json.dumps(outcome)}\r\n".encode(encoding)
    for record in documents("signatures/*/*.json", 30):
        yield json.dumps(record, ensure_ascii=False)


def conditions(_build):
    for versions in ["2.1", "CUDA 11.x", "~=1.2, !=1.3 || ^2", "1.2 to 1.4", "NVIDIA A100/H100"]:
        yield json.dumps([versions, "v2.4.0a0+cu121", ""])
    for when in [
        {"any": [{"seen": "a/b"}, {"since": ["a/c"], "not_seen": "a/d"}], "other_cause": False},
        {"captures": {"name": {"min": 1, "max": 2.5}}, "hint": {"os": "linux"}},
        {"not": {"captures": {"name": "\\d+ GiB"}}, "all": [{"same_as": "other"}]},
        {"versions": ["torch>=2.2", "gpu H100"]},
    ]:
        yield json.dumps(["", "(2, 20, 5)", "2.00 GiB", when])


def rules(_build):
    for rule in shipped_rules():
        yield json.dumps(rule | {"tests": rule["tests"][:1]}, ensure_ascii=False)


def framing(_build):
    body = b'{"params":{"textDocument":{"text":"\\ud83d\\ude00 \\ud83d \xff"}},"id":1.5}'
    header = b"Content-Length: %d\r\n" % len(body)
    yield header + b"\r\n" + body
    yield b"junk" + header + b"Content-Type: a; charset=utf8\r\n\r\n" + body + header + b"\n"


def archives(_build):
    log = b"RuntimeError: it failed\n" * 4
    yield gzip.compress(log, mtime=0) * 2
    yield from (bz2.compress(log), lzma.compress(log, preset=0))
    # Frames of zstd, lz4 and legacy lz4, each with one block that is stored as it is.
    yield b"\x28\xb5\x2f\xfd\x20\x02\x11\0\0a\n"
    yield b"\x04\x22\x4d\x18\x60\x40\x82\x02\0\0\x80a\n\0\0\0\0"
    yield b"\x02\x21\x4c\x18\x03\0\0\0\x20a\n"
    members = {"node/a.log": log, "日志.gz": gzip.compress(log, mtime=0)}
    for form in [tarfile.GNU_FORMAT, tarfile.PAX_FORMAT]:
        packed = io.BytesIO()
        with tarfile.open(fileobj=packed, mode="w", format=form) as archive:
            for name, content in members.items():
                member = tarfile.TarInfo(name)
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))
        yield from (packed.getvalue()[:4096], gzip.compress(packed.getvalue(), mtime=0))
    for method in [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED]:
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for name, content in members.items():
                archive.writestr(zipfile.ZipInfo(name), content, method)
        yield packed.getvalue()


def logs(_build):
    secrets = "ERROR --token abc password='x y' https://u:p@h Authorization: Bearer abcdefgh123\n"
    yield "\x03" + secrets
    yield from ("\x02" + report for report in REPORTS)
    for index, files in enumerate(job_logs()):
        job = "".join(f"\f{name}\n{log}" for name, log in files.items())
        yield from ("\x02" + job, chr(index % 4) + job)


def results(build):
    yield "part\n30 18446744073709551615\n"
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "job.log")
        log.write_text(
            "2025-03-06 17:42:19 [rank1]: OSError: [Errno 28] No space left on device\n"
            "2025-03-06 17:45:00 ERROR the sprocket 12 failed\n"
        )
        for command in [["match", log.read_text()], ["diagnose", log], ["scan", "--summary", log]]:
            yield subprocess.run(
                [build / "errkb", *command, "--json"],
                env={"HOME": folder},
                stdout=subprocess.PIPE,
                check=True,
            ).stdout


class Target(NamedTuple):
    seeds: Callable
    longest: int
    sources: list[str]


TARGETS = {
    "text": Target(text, 1024, ["src/text/*.cpp"]),
    "records": Target(records, 8192, ["schema/record.schema.json", "src/intake/deadends.cpp"]),
    "patterns": Target(patterns, 256, ["src/pattern/*.cpp"]),
    "conditions": Target(conditions, 1024, ["src/rank/*.cpp", "src/model/condition.cpp"]),
    "rules": Target(rules, 4096, ["schema/rule.schema.json", "src/diagnose/*.cpp"]),
    "pickle": Target(dumps, 1024, ["src/evidence/flight_recorder.cpp"]),
    "counters": Target(counters, 512, ["src/evidence/*.cpp"]),
    "framing": Target(framing, 2048, ["src/lsp/framing.cpp"]),
    "archives": Target(archives, 4096, ["src/input/*.cpp"]),
    "results": Target(results, 16384, ["src/summary/summary_*.cpp", "src/render/result*.cpp"]),
    "logs": Target(logs, 2048, ["src/evidence/*.cpp", "src/summary/*.cpp"]),
}
