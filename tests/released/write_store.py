#!/usr/bin/env python3
"""Has the built errkb write a store into a folder, with rows in every table.

Usage: tests/released/write_store.py tests/released/1.1
"""

import hashlib
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("ERRKB_BUILD_DIR", ROOT / "build"))

QUEUE, SPOOL, MEMORY = "mailer/queue-full", "mailer/spool-gone", "cuda/out-of-memory"
RECORDS = [
    {
        "id": QUEUE,
        "signature": "queue mail is full",
        "signature_zh": "队列已满",
        "regex": r"queue (?P<queue>\S+) is full",
        "patterns": [r"no room left in queue (?P<queue>\S+)"],
        "aliases": ["mail queue overflow"],
        "domain": "mailer",
        "category": "capacity",
        "severity": "error",
        "role": "cause",
        "general": False,
        "sub_domain": "storage",
        "error_code": "Q17",
        "verification_tier": "ai_generated",
        "root_cause": "The consumer of {{queue}} has stopped.",
        "root_cause_zh": "{{queue}} 的消费者已停止。",
        "versions": [{"version": "mailer>=2", "introduced": "2.0", "status": "active"}],
        "workarounds": [
            {
                "id": "restart",
                "action": "Restart the consumer",
                "action_zh": "重启消费者",
                "how": "systemctl restart consumer@{{queue}}",
                "success_rate": 0.8,
                "kind": "fix",
            },
            {
                "id": "remount",
                "action": "Mount the spool again",
                "success_rate": 1,
                "condition": "The spool has vanished.",
                "when": {"seen": SPOOL},
            },
        ],
        # Its outcome is kept under an id derived from the action.
        "dead_ends": [
            {"action": "Raise the limit", "why_fails": "It fills again.", "fail_rate": 0.9}
        ],
        "transition_graph": {
            "leads_to": [{"error_id": "mailer/not-written-yet", "probability": 0.25}],
            "frequently_confused_with": [MEMORY],
        },
        "examples": [{"text": "12:00 queue mail is full", "captures": {"queue": "mail"}}],
        "counter_examples": ["queue mail is empty"],
        "locale": None,
        "our_own_key": {"owners": ["post room"], "weight": 0.1, "note": 'a "quote"\n📬'},
    },
    {"id": SPOOL, "signature": "the spool has vanished", "regex": r"spool \S+ has vanished"},
    {"id": MEMORY, "signature": "Our GPUs are shared", "regex": "CUDA out of memory"},
]
INCIDENT = "sent\n" * 120 + "spool a has vanished\nqueue mail is full\n"


def fill(errkb, log):
    errkb("import", "-", stdin=json.dumps(RECORDS))
    errkb("report", QUEUE, "restart", "--worked", "--env", "torch=2.4.1", "--env", "os=linux")
    errkb("report", QUEUE, "restart", "--worked")
    errkb("report", QUEUE, "restart", "--failed")
    mistake = json.loads(errkb("report", QUEUE, "restart", "--worked", "--json"))
    errkb("withdraw", mistake["outcome"])
    [match] = json.loads(errkb("match", "--json", "--no-builtin", "queue a is full"))["matches"]
    errkb("report", QUEUE, match["dead_ends"][0]["id"], "--failed")
    # The second state of the log takes the place of the first.
    for incidents in (8, 12):
        log.write_text(INCIDENT * incidents)
        errkb("learn", log)


def main(folder):
    folder.mkdir(parents=True, exist_ok=True)
    store = folder / "store.db"
    if store.exists():
        sys.exit(f"{store} is there already")
    with tempfile.TemporaryDirectory() as cache:
        settings = os.environ | {"ERRKB_DB": str(store), "XDG_CACHE_HOME": cache}

        def errkb(*arguments, stdin=""):
            command = [BUILD / "errkb", *arguments]
            return subprocess.check_output(command, input=stdin.encode(), env=settings)

        fill(errkb, folder / "learned.log")
        (folder / "backup.jsonl").write_bytes(errkb("export", "--all"))
    (folder / "migrations.sha256").write_text(
        "".join(
            f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n"
            for path in sorted((ROOT / "schema/migrations").iterdir())
        )
    )


if __name__ == "__main__":
    main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
