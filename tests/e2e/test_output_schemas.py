"""Real output against schema/output/: all that is output is there, and all that is there occurs."""

import gzip
import json
import os
import re
from pathlib import Path

import errkb as binding
import jsonschema
import pytest
import schemas
from capping import MIB, cap
from cluster import HANG, Cluster
from conftest import ROOT, record
from scanning import Running
from serving import OUT_OF_MEMORY, serving
from test_diagnose_dumps import STALLED_3

QUEUE, SPOOL = "app/queue-full", "app/spool-gone"
RECORDS = [
    record(
        QUEUE,
        versions=[{"version": "app>=2", "behavior_change": "Queues are bounded."}],
        sources=["the app's manual"],
        workarounds=[
            {"id": "wait", "action": "Wait"},
            {"id": "drain", "action": "Drain it", "sources": ["the app's manual"]},
            {"id": "mount", "action": "Mount it", "condition": "gone", "when": {"seen": SPOOL}},
            {"id": "grow", "action": "Grow it", "condition": "new", "when": {"versions": "app>=9"}},
        ],
        dead_ends=[{"id": "restart", "action": "Restart", "why_fails": "It fills again."}],
        transition_graph={
            "leads_to": [{"error_id": "app/absent", "probability": 0.5}],
            "frequently_confused_with": [SPOOL],
        },
    ),
    record(SPOOL, r"spool \S+ has vanished"),
]
FULL, VANISHED, SENT = "queue a is full\n", "spool a has vanished\n", "sent a parcel\n"
LOG = f"{VANISHED}2025-03-06 17:42:19 {FULL * 3}FATAL the stamp is dry\n"


class Outputs(schemas.Checker):
    def __init__(self, errkb):
        super().__init__()
        self.errkb, self.commands = errkb, set()

    def __call__(self, schema, command, *arguments, **options):
        self.commands.add(command)
        return self.check(schema, self.errkb.json(command, *arguments, **options))

    def lines(self, schema, *arguments):
        rows = [json.loads(line) for line in self.errkb(*arguments).out.splitlines()]
        assert rows
        return [self.check(schema, row) for row in rows]

    def run(self, script, *options):
        self.commands.add("run")
        done = self.errkb("run", "--json", *options, "sh", "-c", script, status=None)
        return self.check("run", json.loads(done.err.splitlines()[-1]))


def keep_records(errkb, output):
    output("import", "import", "-", stdin=json.dumps([*RECORDS, record("app/brief", "brief")]))
    output("remove", "remove", "app/brief")
    output("check", "check", "-", stdin=json.dumps([*RECORDS, record("a/b", "(")]), status=2)
    output("check", "check", errkb.write("cut.json", '{\n"id": '), status=2)
    output("report", "report", QUEUE, "drain", "--worked", "--env", "app=2")
    outcome = output("report", "report", QUEUE, "restart", "--failed")["outcome"]
    output("withdraw", "withdraw", outcome)
    output("outcomes", "outcomes")
    output("learn", "learn", errkb.write("past.log", (SENT * 200 + VANISHED + FULL) * 12))
    output("learn", "learn", "absent.log", status=2)
    for choice in [], ["--outcomes"], ["--all"]:
        lines = errkb("export", *choice).out.splitlines()
        assert output("export", "export", *choice) == [json.loads(line) for line in lines]
    backup = json.dumps(output("export", "export", "--all"))
    restored = output("import", "import", "-", "--db", "restored.db", stdin=backup)
    assert [restored[key] for key in ("added", "outcomes_added", "logs_added")] == [2, 2, 1]
    output("../record", "new", "ledger 7 refused the write")


def browse(errkb, output):
    output("../record", "show", QUEUE)
    output("list", "list", "--no-builtin")
    output("search", "search", "out of memory")
    output("graph", "graph", QUEUE)
    for component in output("components", "about")["components"]:
        output("component", "about", component["id"], "--lang", "zh")
    for runbook in output("runbooks", "runbook")["runbooks"]:
        output("runbook", "runbook", runbook["name"])
    output("completion", "completion", "bash")


def match_and_scan(errkb, output):
    output("matches", "match", LOG, "--env", "app=2", "--tried", "wait")
    output("matches", "match", FULL)
    output("matches", "match", "error: the GPU has no memory left", status=1)
    errkb.write("logs/a.log", LOG + "NCCL version 2.20.5+cuda12.4\n" + OUT_OF_MEMORY)
    errkb.write("logs/cut.gz", gzip.compress(SENT.encode() * 9)[:-9])
    errkb.write("logs/mixed.log", SENT.encode("utf-16") + OUT_OF_MEMORY.encode())
    output("scan", "scan", "logs", status=2)
    output("summary", "scan", "--summary", "--no-unknown", "logs", status=2)
    output.lines("hit", "scan", "--format", "jsonl", "logs/a.log")

    old = f"{FULL}No space left on device\nERROR no van came\n"
    errkb.write("old.json", output("summary", "scan", "--summary", stdin=old))
    errkb.write("new.json", output("summary", "scan", "--baseline", "old.json", "logs/a.log"))
    output("summary", "merge", "old.json", "new.json")
    output.lines("summary-row", "merge", "--format", "jsonl", "new.json")
    output.lines("summary-row", "scan", "--format", "jsonl", "--baseline", "old.json", "logs/a.log")

    damaged = "--db", errkb.write("damaged.db", "no store" * 99)
    assert output("matches", "match", OUT_OF_MEMORY, *damaged, status=2)["problems"]
    assert output("verdict", "diagnose", "logs/a.log", *damaged)["warnings"]

    with Running(errkb, "scan", "--follow", "--json", "logs/a.log") as following:
        following.read_until(b"cuda/out-of-memory")
        following.interrupt()
    output.check("scan", json.loads(following.out))


def diagnose(errkb, output):
    for name in "first", "second":
        job = Cluster(errkb, seed=3, node_count=4, name=name)
        job.train()
        job.xid(job.node, -7 * 86400, 79, "GPU has fallen off the bus.")
        job.xid(job.node, HANG, 79, "GPU has fallen off the bus.")
        job.raise_error(0, "OddError: no")
        job.time_out()
        output("verdict", "diagnose", job.write())
    job = Cluster(errkb, seed=1, node_count=4, name="paused")
    job.counters("rx_prio3_pause", [job.node])
    job.time_out()
    output("jobs", "diagnose", "--each", "first", "second", job.write(), job.name)
    job = Cluster(errkb, seed=1, node_count=2, name="stuck")
    job.time_out()
    output("verdict", "diagnose", job.write())
    for rank, dump in STALLED_3.items():
        errkb.write(f"dumps/trace_{rank}", dump)
    concluded = output("verdict", "diagnose", "dumps")["rule"]
    rules = json.loads((ROOT / "kb/rules/waits.json").read_text())
    errkb.write("rules/a.json", [it | {"advice": QUEUE} for it in rules if it["id"] == concluded])
    output("verdict", "diagnose", "dumps", "--rules", "rules")
    for log in "OddError: no", "all is well":
        output("verdict", "diagnose", stdin=log)

    output.run(f"echo {FULL.strip()}; exit 3")
    output.run("ulimit -c 0; kill -SEGV $$", "--db", "damaged.db")
    output.run("kill -PIPE $$")
    output("collect", "collect", "evidence", "--interval", "0")


def serve(errkb, output):
    output.commands.add("serve")
    with serving(errkb) as service:
        output.check("serve", service.announcement)
        output.check("health", service.get("/healthz").json)
        output.check("matches", service.post("/v1/match", LOG).json)
        output.check("verdict", service.post("/v1/diagnose", LOG).json)
        for log in "OddError: no", LOG:
            output.check("verdict", service.post("/v1/diagnose?name=", log).json)
        output.check("search", service.get("/v1/search?q=queue").json)
        output.check("../record", service.get(f"/v1/signatures/{QUEUE}").json)
        for target in "/v1/match", "/v1/signatures/absent":
            output.check("error", service.get(target).json)


@pytest.mark.foreign_host
def test_every_output_fits_its_schema_and_together_they_show_all_of_it(errkb, monkeypatch):
    for tool in "dmesg", "nvidia-smi", "ethtool", "perfquery":
        script = "echo all is well" if tool == "dmesg" else "exit 1"
        Path(errkb.write(f"bin/{tool}", f"#!/bin/sh\n{script}\n")).chmod(0o755)
    monkeypatch.setenv("PATH", f"{errkb.folder}/bin:{os.environ['PATH']}")
    output = Outputs(errkb)
    for step in keep_records, browse, match_and_scan, diagnose, serve:
        step(errkb, output)
    output.check("description", binding.KnowledgeBase().record(QUEUE).to_dict())
    output.check("summary", binding.summarize(LOG).to_dict())
    output("forget", "learn", "--forget")
    output("error", "import", "-", stdin=json.dumps(record("a/b", "(")), status=2)

    assert not output.unseen(), "\n".join(map(str, output.unseen()))
    commands = re.findall(r"^  (\w+)  ", errkb("--help").out, re.MULTILINE)
    assert output.commands == set(commands) - {"lsp"}  # That one speaks its protocol's JSON.


@pytest.mark.parametrize(
    ("command", "code", "status"),
    [
        ("match x --env torch", "argument", 2),
        ("scan --summary --format text --baseline absent.json", "io", 2),
        ("scan --encoding none", "argument", 2),
        ("learn", "argument", 2),
        ("collect file --interval 0", "io", 2),
        ("serve --host nowhere", "argument", 2),
        ("show app/absent", "not_found", 1),
        ("import file", "record", 2),
        ("list --db file", "store", 2),
    ],
)
def test_a_failure_is_one_document_whoever_finds_it(errkb, command, code, status):
    errkb.write("file", "neither a folder, a record nor a store\n" * 9)
    done = errkb(*command.split(), "--json", status=status)
    failure = schemas.Checker().check("error", json.loads(done.out))
    assert failure["code"] == code and failure["error"] in done.err


@pytest.mark.unsanitized
def test_running_out_of_memory_is_such_a_document_too(errkb):
    cap(errkb, memory_mib=64)
    failure = errkb.json("import", "-", stdin=b" " * 64 * MIB, status=2)
    assert schemas.Checker().check("error", failure)["code"] == "memory"


def test_a_key_too_many_or_too_few_is_refused_though_users_may_meet_new_ones(errkb):
    report = errkb.json("match", OUT_OF_MEMORY)
    fix = report["matches"][0]["workarounds"][0]
    fix["novel"] = 1
    jsonschema.Draft7Validator(schemas.named("matches")).validate(report)
    with pytest.raises(AssertionError, match=r"matches\[\].workarounds\[\].novel is in no schema"):
        schemas.Checker().check("matches", report)
    del fix["novel"], fix["risk"]
    with pytest.raises(jsonschema.ValidationError, match="'risk' is a required property"):
        schemas.Checker().check("matches", report)


@pytest.mark.parametrize(
    ("source", "key", "output"),
    [
        ("rule", "terminal_state", "verdict"),
        ("rule", "sub_domain", "verdict"),
        ("rule", "recovery", "verdict"),
        ("record", "severity", "description"),
        ("record", "role", "description"),
    ],
)
def test_what_a_rule_or_record_may_say_may_be_output(source, key, output):
    said = schemas.named(f"../{source}")["properties"][key]["enum"]
    [way] = schemas.alternatives(schemas.named(output))
    [way] = schemas.alternatives(schemas.members_of(way)[key])
    assert set(said) - {None} <= {value for each in way for value in schemas.values_of(each)}


def test_the_openapi_document_stands_alone_and_names_each_parameter_that_is_taken(errkb):
    with serving(errkb) as service:
        answer = service.get("/openapi.json")
        document = answer.json

        def resolved(reference):
            assert reference.startswith("#/components/")
            kind, name = reference.split("/")[2:]
            return document["components"][kind][name]

        assert all(map(resolved, re.findall(r'"\$ref": "(.*?)"', answer.text)))
        for path in (path for path in document["paths"] if path.startswith("/v1/")):
            [(method, operation)] = document["paths"][path].items()
            listed = [
                resolved(it["$ref"]) if "$ref" in it else it for it in operation["parameters"]
            ]
            refusal = service.request(method.upper(), path.format(id="a") + "?novel=1").json
            taken = refusal["error"].partition("there are: ")[2].split(", ")
            assert sorted(taken) == sorted(it["name"] for it in listed if it["in"] == "query")


def test_every_code_that_the_service_has_is_in_the_schema():
    codes = re.findall(r'\{[45]\d\d,\s+"(\w+)"', (ROOT / "src/http/refusal.cpp").read_text())
    assert len(codes) > 10
    for code in codes:
        schemas.Checker().check("error", {"error": "", "code": code, "problems": []})
