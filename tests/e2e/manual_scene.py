"""A scratch folder with the files and programs that the manual's examples name."""

import contextlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tarfile
from pathlib import Path

from conftest import BUILD, ROOT, record

PATIENCE_S = 300
STAND_IN_STATUS = 42
TRAINING = """\
2025-03-06 17:00:01 [rank 1] INFO step 100 loss=2.31
[rank1]: torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB
"""
VICTIM = "[rank0]: RuntimeError: Connection closed by peer [10.0.0.9]:41\n"
COMPILING = "main.c:1:10: fatal error: zlib.h: No such file or directory\n"
QUEUE_FULL = record(
    "myapp/queue-full",
    signature="queue mail is full",
    signature_zh="mail 队列已满",
    root_cause="The consumer has stopped.",
    root_cause_zh="消费者已停止。",
    workarounds=[
        {"id": "restart", "action": "Restart it", "action_zh": "重启它", "how": "qctl restart"}
    ],
    examples=["queue mail is full"],
    counter_examples=["queue mail is empty"],
    sources=["https://example.com/queues"],
)
OUTCOME = {
    "outcome": "5f2c9e0a41d7b36c8e90aa13",
    "record": "myapp/queue-full",
    "fix": "restart",
    "worked": True,
    "time": "2025-03-06T17:00:00Z",
}

JOBS = ["job-logs", "jobs/4811", "jobs/4812", "evidence"]
LOG_FOLDERS = [
    "logs",
    "logs/monday",
    "logs/tuesday",
    "var/log/myapp",
    "shared/logs",
    "bucket/jobs/1",
]
FILES = {
    "build.log": COMPILING,
    "train.log": TRAINING,
    "slurm-4812.out": TRAINING,
    "queue-full.json": QUEUE_FULL,
    "my-records/queue-full.json": QUEUE_FULL,
    "more.jsonl": OUTCOME,
    **{f"{folder}/node-01.log": VICTIM for folder in JOBS},
    **{f"{folder}/node-02.log": TRAINING for folder in JOBS + LOG_FOLDERS},
}
FOLDERS = ["home/.config/fish/completions", "signatures/myapp"]
ARCHIVES = {"logs.tar.gz": "logs", "job.tar.gz": "job-logs"}
SUMMARIES = ["last-week.json", "monday.json", "tuesday.json"]

# Places outside the folder, and what an example gets for each.
PLACES = {
    "/var/log": "var/log",
    "/shared/": "shared/",
    "/usr/local/bin/": "",
    "s3://": "",
    "errkb collect evidence": "errkb collect --interval 1 evidence",  # Sooner done.
    "--host 0.0.0.0": "--host 127.0.0.1",
    '"tcp://scheduler:8786"': (
        'n_workers=1, processes=False, protocol="tcp://", host="127.0.0.1",'
        ' dashboard_address="127.0.0.1:0", worker_dashboard_address="127.0.0.1:0"'
    ),
}
# What is still outside after that. manual_shell.sh gives the service's address a port of its own.
OUTSIDE = re.compile(
    r"""\w+://(?!127\.0\.0\.1:8377/|")\S+|--host[ =](?!127\.0\.0\.1\b)\S+"""
    r"""|(?<=[\s"'=<>])/(?!dev/(?:null|std))\w\S*|\.\./\S*"""
)


def failing(log):
    return f'cat "$SCENE/{log}" >&2; exit {STAND_IN_STATUS}'


REFUSED = 'echo "${0##*/} is not run here: name its test in COMMANDS_ELSEWHERE" >&2; exit 1'
STAND_INS = {
    "bin/make": failing("build.log"),
    "bin/torchrun": failing("train.log"),
    "bin/python": f'[ "$1" = train.py ] || exec "{sys.executable}" "$@"; {failing("train.log")}',
    "bin/srun": 'while [ "${1#-}" != "$1" ]; do shift; done; exec "$@"',
    "bin/editor": 'test -s "$1" && cp "$SCENE/queue-full.json" "$1"',
    # `collect` is to read nothing of this machine.
    **{
        f"bin/{tool}": "echo nothing of note"
        for tool in ("dmesg", "journalctl", "nvidia-smi", "ethtool", "perfquery", "sacct")
    },
    **dict.fromkeys(("bin/apt", "bin/apt-get", "bin/npm", "bin/pip", "bin/sudo"), REFUSED),
    # The real one would build. Its set-up is that of scripts/test, which has just run.
    "scripts/run": 'exec errkb "$@"',
}


class Scene:
    def __init__(self, errkb, example):
        self.folder = errkb.folder
        for name, content in FILES.items():
            errkb.write(name, content if isinstance(content, str) else json.dumps(content) + "\n")
        for name in FOLDERS:
            Path(name).mkdir(parents=True)
        for name, script in STAND_INS.items():
            Path(errkb.write(name, f"#!/bin/sh\n{script}\n")).chmod(0o755)
        for name, folder in ARCHIVES.items():
            with tarfile.open(name, "w:gz") as archive:
                archive.add(folder)
        Path("bin/errkb").symlink_to(errkb.program)
        Path("build").symlink_to(BUILD)
        shutil.copytree(ROOT / "tests/install", "tests/install")
        for name in SUMMARIES:
            if name in example:
                errkb.write(name, errkb("scan", "--summary", "--json", "logs").out)
        if re.search(f"(?<![/\\w])myapp/queue-full|{OUTCOME['outcome']}", example):
            errkb("import", "queue-full.json", "more.jsonl")

    def run(self, *command):
        """Gives the status, and both streams as one. What the command leaves running is ended."""
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.lower().endswith("_proxy")
            and not re.match("XDG_(CONFIG|DATA)|ZDOTDIR", name)
        }
        variables = {
            "PATH": f"{self.folder}/bin:{os.environ['PATH']}",
            "HOME": str(self.folder / "home"),
            "PYTHONPATH": str(ROOT / "bindings/python"),
            "EDITOR": "editor",
            "SLURM_JOB_ID": "4812",
            "SCENE": str(self.folder),
            "STAND_IN_STATUS": str(STAND_IN_STATUS),
        }
        with Path(".output").open("wb") as output:
            process = subprocess.Popen(
                command,
                env=inherited | variables,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        try:
            status = process.wait(PATIENCE_S)
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        return status, Path(".output").read_text(errors="replace")


def moved_inside(example):
    for place, inside in PLACES.items():
        example = example.replace(place, inside)
    outside = OUTSIDE.findall(re.sub(r'match[ (]".*?"', "", example))
    assert not outside, f"the example reaches {outside}: add that to PLACES in manual_scene.py"
    return example
