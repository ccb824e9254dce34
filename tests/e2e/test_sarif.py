"""`scan --format sarif` against the SARIF 2.1.0 schema, which scripts/test --all fetches."""

import json
import os
import re
from urllib.parse import unquote_to_bytes

import jsonschema
import pytest
from conftest import BUILD, record

pytestmark = pytest.mark.heavy

SCHEMA = BUILD / "sarif-schema.json"
# jsonschema checks the format "uri-reference" only where an optional package is installed.
URI_CHARACTERS = re.compile(r"(?:[A-Za-z0-9._~!$&'()*+,;=:@/-]|%[0-9A-Fa-f]{2})+")


def valid_run(errkb, *arguments, **options):
    assert SCHEMA.exists(), f"{SCHEMA} is missing; scripts/test --all fetches it"
    log = json.loads(errkb("scan", "--format", "sarif", *arguments, **options).out)
    schema = json.loads(SCHEMA.read_bytes())
    jsonschema.validate(log, schema, format_checker=jsonschema.FormatChecker())
    assert log["version"] == "2.1.0"
    (run,) = log["runs"]
    return run


def location_of(result):
    return result["locations"][0]["physicalLocation"]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_hits_are_results_of_declared_rules(errkb, language):
    errkb.add(record(severity="warning", sources=["not an address", "https://example.org/queue"]))
    log = errkb.write(
        "app.log", "ok\nqueue 邮件 is full\nModuleNotFoundError: No module named 'cv2'\n"
    )
    run = valid_run(errkb, "--lang", language, log)
    assert sorted(
        (location_of(result)["region"]["startLine"], result["ruleId"], result["level"])
        for result in run["results"]
    ) == [(2, "app/queue-full", "warning"), (3, "python/module-not-found", "error")]
    rules = [rule["id"] for rule in run["tool"]["driver"]["rules"]]
    for result in run["results"]:
        assert result["ruleId"] in rules
        assert "ruleIndex" not in result or rules[result["ruleIndex"]] == result["ruleId"]


def test_no_hits_are_an_empty_list_of_results(errkb):
    assert valid_run(errkb, errkb.write("app.log", "all is well\n"), status=1)["results"] == []


def test_hits_on_stdin_are_valid_too(errkb):
    errkb.add(record())
    assert len(valid_run(errkb, stdin="queue mail is full\n")["results"]) == 1


@pytest.mark.parametrize(
    "name",
    ["a b.log", "日志.log", "50%#1?.log", "c:d.log", '<"\\[x]\n>.log', os.fsdecode(b"\xff.log")],
    ids=ascii,
)
def test_odd_file_names_become_uris(errkb, name):
    errkb.add(record())
    (result,) = valid_run(errkb, "--no-redact", errkb.write(name, "queue mail is full\n"))[
        "results"
    ]
    uri = location_of(result)["artifactLocation"]["uri"]
    assert URI_CHARACTERS.fullmatch(uri)
    assert not uri.startswith("c:"), "it would be read as a scheme"
    # A name that is not UTF-8 may keep its bytes or have them replaced.
    decoded = unquote_to_bytes(uri).decode(errors="replace")
    assert decoded.endswith(os.fsencode(name).decode(errors="replace"))


def test_what_the_schema_cannot_check(errkb):
    errkb.add(record(), record("app/ahead", r"^(?=jammed \{0\} \[a\]\(1\))"))
    errkb.write("real/deep/x", "")
    errkb.write("real/app.log", "queue mail is full\n")
    (errkb.folder / "link").symlink_to("real/deep")
    paths = ["./real/.//app.log", f"{errkb.folder}/./link/../app.log", "-"]
    run = valid_run(errkb, "--no-redact", *paths, stdin="jammed {0} [a](1)\n")
    assert run["columnKind"] == "unicodeCodePoints"
    assert [location_of(result)["artifactLocation"]["uri"] for result in run["results"]] == [
        "real/app.log",
        (errkb.folder.resolve() / "real/app.log").as_uri(),
        "-",
    ]
    assert run["results"][2]["message"]["text"] == "jammed {{0}} [a] (1)"


def test_an_unreadable_path_is_reported_beside_the_other_results(errkb):
    errkb.add(record())
    run = valid_run(errkb, "missing.log", errkb.write("app.log", "queue mail is full\n"), status=2)
    assert len(run["results"]) == 1
    (invocation,) = run["invocations"]
    assert invocation["executionSuccessful"] is False
    assert "missing.log" in json.dumps(invocation["toolExecutionNotifications"])


def test_help_is_plain_text_without_bullets_or_indentation(errkb):
    run = valid_run(errkb, stdin="ModuleNotFoundError: No module named 'cv2'\n")
    (rule,) = run["tool"]["driver"]["rules"]
    assert re.search(r"\n\nTry:\n\n\w", rule["help"]["text"])
    assert not re.search(r"^(- | )", rule["help"]["text"], re.MULTILINE)
