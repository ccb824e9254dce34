"""The routes of `errkb serve` answer as the commands do."""

import gzip
import json
import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import quote

import jsonschema
import pytest
from cluster import HANG, Cluster
from conftest import record
from serving import OUT_OF_MEMORY, eventually, serving, tar_gz, zipped
from test_rules import rule

CHINESE = re.compile("[\u4e00-\u9fff]")


@pytest.fixture
def service(errkb):
    with serving(errkb) as started:
        yield started


def failed_job(errkb):
    job = Cluster(errkb, seed=3, node_count=4)
    job.train()
    job.xid(job.node, HANG, 79, "GPU has fallen off the bus.")
    job.time_out()
    job.write()
    return job


def assert_documented(service, answer, schema):
    components = service.get("/openapi.json").json["components"]
    wanted = {"$ref": f"#/components/schemas/{schema}", "components": components}
    jsonschema.validate(answer.json, wanted)


def test_each_route_gives_the_bytes_of_its_command(errkb, service):
    for log in (OUT_OF_MEMORY, "all is well", "", "FrobError: 显存 \0 no\n", b"bad \xff\xfe bytes"):
        for command, schema in (("match", "matches"), ("diagnose", "verdict")):
            answer = service.post(f"/v1/{command}", log)
            assert answer.status == 200
            assert answer.text == errkb(command, "--json", stdin=log, status=None).out
            assert_documented(service, answer, schema)
    name = service.ids(OUT_OF_MEMORY)[0]
    for path in (name, quote(name, safe="")):
        assert service.get(f"/v1/signatures/{path}").text == errkb("show", name, "--json").out
    found = service.get(f"/v1/search?q={quote('显存不足')}+cuda&limit=2&lang=zh")
    assert found.json == errkb.json("search", "显存不足 cuda", "--limit", "2", "--lang", "zh")
    assert len(found.json["records"]) == 2
    version = errkb("--version").out.split()[1]
    assert service.get("/healthz").json == {"status": "ok", "version": version}
    assert service.get("/openapi.json").json["info"]["version"] == version


def test_the_body_is_the_log_whatever_its_type(service):
    log = "a=b&c=%41+ " + OUT_OF_MEMORY.strip()
    for kind in ("application/x-www-form-urlencoded", "application/json", "text/plain"):
        assert service.post("/v1/match", log, Content_Type=kind).json["matches"][0]["text"] == log
    plain = service.post("/v1/match", log).json
    assert service.post("/v1/match", iter([log[:20].encode(), log[20:].encode()])).json == plain
    packed = gzip.compress(log.encode())
    assert service.post("/v1/match", packed, Content_Encoding="gzip").json == plain
    assert service.post("/v1/match", log, Content_Encoding="br").refusal == (
        415,
        "unknown_content_encoding",
    )


def test_a_bundle_is_diagnosed_as_its_folder_is(errkb, service):
    job = failed_job(errkb)
    expected = errkb.json("diagnose", "job")
    assert (expected["sub_domain"], expected["nodes"]) == ("hardware", [job.node])
    for pack in (tar_gz, zipped):
        answer = service.post("/v1/diagnose?name=bundle", pack(errkb.folder / "job"))
        assert json.loads(answer.text.replace("bundle!", "")) == expected
        assert_documented(service, answer, "verdict")
    cut_short = service.post("/v1/diagnose", tar_gz(errkb.folder / "job")[:-200])
    assert cut_short.json["problems"]
    assert_documented(service, cut_short, "verdict")


def test_names_at_the_top_of_a_bundle_tell_their_nodes(errkb, service):
    job = failed_job(errkb)
    assert job.layout == "per node"
    bundle = zipped(errkb.folder / "job", top=errkb.folder / "job")
    for query in ("", "?name=job-17.zip"):
        assert service.post("/v1/diagnose" + query, bundle).json["nodes"] == [job.node]


def test_parameters_work_as_the_options_do(errkb, service):
    fix = errkb.matches(OUT_OF_MEMORY)[0]["workarounds"][0]["id"]
    for command, log, options in [
        ("match", OUT_OF_MEMORY, [("env", "torch=2.4.1+cu121"), ("env", "os=linux")]),
        ("diagnose", OUT_OF_MEMORY, [("env", "os=windows")]),
        ("match", OUT_OF_MEMORY, [("tried", fix)]),
        ("match", ("错误 " + OUT_OF_MEMORY).encode("gb18030"), [("encoding", "latin1")]),
    ]:
        query = "&".join(f"{name}={quote(value)}" for name, value in options)
        flags = [f"--{name}={value}" for name, value in options]
        answer = service.post(f"/v1/{command}?{query}", log).json
        assert answer == errkb.json(command, *flags, stdin=log)
        assert answer != service.post(f"/v1/{command}", log).json


def test_every_documented_encoding_is_known(service):
    parameters = service.get("/openapi.json").json["components"]["parameters"]
    for name in parameters["encoding"]["schema"]["enum"]:
        answer = service.post(f"/v1/match?encoding={name}", OUT_OF_MEMORY.encode(name))
        assert answer.json["matches"], name


def test_the_language_is_the_query_s_then_the_header_s_then_the_service_s(errkb):
    with serving(errkb, "--lang", "zh") as service:
        for query, accepted, is_chinese in [
            ("", "", True),
            ("", "fr, *;q=0.5", True),
            ("", "en-GB,en;q=0.9,zh;q=0.8", False),
            ("", "fr, en;q=0.25, ZH-cn;q=0.3", True),
            ("", "en;q=0", True),
            ("?lang=en", "zh", False),
            ("?lang=zh", "en", True),
        ]:
            found = service.post("/v1/match" + query, OUT_OF_MEMORY, Accept_Language=accepted)
            refused = service.get("/v1/signatures/none" + query, Accept_Language=accepted)
            for text in (found.json["matches"][0]["root_cause"], refused.json["error"]):
                assert bool(CHINESE.search(text)) == is_chinese, (query, accepted)


def test_a_wrong_request_is_told_what_is_wrong(service):
    for method, target, status, words in [
        ("POST", "/v1/match?env=torch", 400, "NAME=VERSION"),
        ("POST", "/v1/match?lang=fr", 400, "en|zh"),
        ("POST", "/v1/match?format=xml", 400, "json|html"),
        ("POST", "/v1/match?format=json&format=html", 400, "twice"),
        ("POST", "/v1/diagnose?language=zh", 400, '"language"'),
        ("POST", "/v1/match?%ff%00%1b%c2%9b=1", 400, "no parameter"),
        ("GET", "/v1/search", 400, "q is needed"),
        ("GET", "/v1/search?q=a&limit=0", 400, "limit"),
        ("GET", "/v1/search?q=a&limit=99999999999999999999", 400, "limit"),
        ("GET", "/v1/signatures/cuda/out-of-memory%00", 404, "no record"),
        ("GET", "/v1/signatures/", 404, "no record"),
        ("GET", "/v1/signatures/%zz%", 404, "%zz%"),
        ("GET", "/v2/match", 404, "/openapi.json"),
        ("GET", "/v1/match", 405, "POST"),
    ]:
        answer = service.request(method, target)
        assert answer.status == status and words in answer.json["error"], target
        assert answer.text.strip().isprintable()
        assert_documented(service, answer, "error")


def test_nothing_can_be_changed(errkb, service):
    for path in ("/v1/signatures/app/queue-full", "/v1/search", "/openapi.json", "/"):
        for method in ("POST", "PUT", "PATCH", "DELETE"):
            answer = service.request(method, path, json.dumps(record()))
            assert (answer.status, answer.headers["Allow"]) == (405, "GET, HEAD")
    assert not errkb.store.exists()


def test_no_request_names_a_file(errkb, service):
    path = errkb.folder / errkb.write("private.log", OUT_OF_MEMORY)
    for name in (path.name, str(path)):
        assert service.post("/v1/diagnose", name).json["root"] is None
        assert service.post(f"/v1/diagnose?name={name}", "").json["root"] is None
        for key in ("path", "file", "rules", "db", "encoding"):
            assert service.post(f"/v1/diagnose?{key}={name}", "").status == 400
        for prefix in ("/", "/page/", "/page/../", "/page/%2e%2e/", "/v1/signatures/../../"):
            assert service.get(prefix + name).status == 404


def test_new_records_and_outcomes_appear_without_a_restart(errkb, service):
    assert service.ids("queue mail is full") == []
    errkb.add(record(workarounds=[{"id": "drain", "action": "Drain it."}]))
    assert service.ids("queue mail is full") == ["app/queue-full"]
    errkb("report", "app/queue-full", "drain", "--worked")
    match = service.post("/v1/match", "queue mail is full").json["matches"][0]
    assert match["workarounds"][0]["reports"] == 1
    errkb("remove", "app/queue-full")
    assert service.ids("queue mail is full") == []


def test_a_damaged_store_is_outlived_and_its_path_not_told(errkb):
    errkb.add(record())
    with serving(errkb) as service:
        errkb.store.write_bytes(b"not a store" * 100)
        assert service.ids("queue mail is full") == ["app/queue-full"]
        for target in ("/v1/search?q=queue", "/v1/signatures/app/queue-full"):
            answer = service.get(target)
            assert answer.refusal == (503, "store_unavailable")
            assert errkb.store.name not in answer.text
        assert str(errkb.store) in service.errors.read_text()
        errkb.store.unlink()
        eventually(lambda: service.ids("queue mail is full") == [])


def test_rules_are_tested_at_the_start_and_then_decide(errkb):
    errkb.add(record())
    errkb.write("rules/mine.json", rule(recovery="fix_first"))
    refused = errkb("serve", "--port", "0", "--rules", "rules", status=2)
    assert "mine.json" in refused.err and 'expected "retry"' in refused.err
    assert refused.out == ""
    errkb.write("rules/mine.json", rule())
    with serving(errkb, "--rules", errkb.folder / "rules") as service:
        answer = service.post("/v1/diagnose", "queue news is full")
        assert answer.json["rule"] == "queue-stalls"
        assert str(errkb.folder) not in answer.text


def test_html_keeps_the_log_as_text(service):
    log = "<script>alert(1)</script> " + OUT_OF_MEMORY
    for command in ("match", "diagnose"):
        answer = service.post(f"/v1/{command}?format=html&name=%3Cscript%3E", log)
        assert answer.headers["Content-Type"] == "text/html; charset=utf-8"
        assert "&lt;script&gt;" in answer.text and "<script" not in answer.text
        assert "sandbox" in answer.headers["Content-Security-Policy"]


def test_many_clients_each_get_their_own_answer(errkb):
    errkb.add(record())

    def ask(number):
        route = "diagnose" if number % 2 else "match"
        answer = service.post(f"/v1/{route}", f"ERROR queue q{number} is full").json
        return (answer["root"] if number % 2 else answer["matches"][0])["captures"]["queue"]

    with serving(errkb) as service, ThreadPoolExecutor(64) as clients:
        assert list(clients.map(ask, range(256))) == [f"q{number}" for number in range(256)]


def test_a_locked_store_leaves_the_loaded_records_in_use(errkb):
    errkb.add(record())
    with serving(errkb, "--timeout", "25") as service:
        errkb.add(record("app/other", "spool is gone"))
        with closing(sqlite3.connect(errkb.store)) as holder:
            holder.execute("BEGIN EXCLUSIVE")
            assert service.ids("queue mail is full") == ["app/queue-full"]
            assert service.get("/v1/search?q=queue").refusal == (503, "store_unavailable")
        eventually(lambda: service.ids("spool is gone") == ["app/other"])
