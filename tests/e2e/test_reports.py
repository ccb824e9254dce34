"""The formats of `scan`, and what --redact keeps out of each."""

import base64
import csv
import io
import json
import random

import pytest
from conftest import record
from scanning import QUEUE, SLOW, counts, full, mail_records  # noqa: F401

SECRET = "swordfish"
OUTPUTS = [
    "",
    "--all",
    "--json",
    "--format jsonl",
    "--format csv",
    "--format sarif",
    "--summary",
    "--summary --json",
    "--summary --format jsonl",
    "--summary --format csv",
]


def rows_of(done):
    return list(csv.DictReader(io.StringIO(done.out.removeprefix("\ufeff"), newline="")))


def test_csv_has_a_row_for_each_hit(errkb):
    line = '2025-03-06 17:42:19 queue "a,b;c" is full'
    errkb.write("a b.log", line + "\nmail is slow today\n")
    first, second = rows_of(errkb("scan", "--format", "csv", "a b.log"))
    assert first == {
        "file": "a b.log",
        "line": "1",
        "time": "2025-03-06T17:42:19",
        "id": QUEUE,
        "severity": "error",
        "signature": f"signature of {QUEUE}",
        "text": line,
    }
    assert (second["id"], second["severity"]) == (SLOW, "warning")


@pytest.mark.parametrize("summary", [[], ["--summary"]])
def test_csv_has_its_header_without_hits_and_a_bom_only_in_chinese(errkb, summary):
    english = errkb("scan", "--format", "csv", *summary, status=1).out
    assert english.startswith(("file,", "id,")) and english.count("\r\n") == 1
    assert errkb("scan", "--format", "csv", "--lang", "zh", *summary, status=1).out == (
        "\ufeff" + english
    )


@pytest.mark.parametrize("summary", [[], ["--summary"]])
@pytest.mark.parametrize("sign", ["=", "+", "-", "@", " =", "\t=", "＝", '"='])
def test_no_cell_is_a_formula(errkb, summary, sign):
    formula = sign + "SUM(A1)"
    fixes = [{"id": "sum", "action": formula}]
    errkb.add(record("app/sum", "the sum is off", signature=formula, workarounds=fixes))
    errkb.write(formula, f"{formula} the sum is off\n{formula} failed: fatal error\n")
    rows = rows_of(errkb("scan", "--format", "csv", *summary, "--", formula))
    cells = [cell for row in rows for cell in row.values() if "SUM" in cell]
    assert len(cells) == (7 if summary else 3)
    assert all(cell.startswith("'") for cell in cells), cells


def test_a_cell_fits_a_spreadsheet_and_holds_no_control_character(errkb):
    [row] = rows_of(errkb("scan", "--format", "csv", stdin="queue \a is full " + "长" * 15_000))
    assert len(row["text"]) < 32_767 and row["text"].endswith("…") and "\a" not in row["text"]


def test_a_summary_has_a_row_for_each_record_template_and_gone_error(errkb):
    errkb.write("old.json", errkb.json("scan", "--summary", stdin="mail is slow today"))
    errkb.write("a.log", full("a") * 2 + b"FATAL the stamp is dry\n")
    rows = rows_of(errkb("scan", "--format", "csv", "--baseline", "old.json", "a.log"))
    assert [(row["id"], row["count"], row["first_fix"], row["change"]) for row in rows] == [
        (QUEUE, "2", "Drain it", "new"),
        ("", "1", "", "new"),
        (SLOW, "0", "", "gone"),
    ]
    summary = errkb.json("scan", "--baseline", "old.json", "a.log")
    counted = summary["signatures"] + summary["unknown"]
    assert errkb.hits("--summary", "a.log") == [row | {"change": None} for row in counted]
    assert errkb.hits("--baseline", "old.json", "a.log") == [
        *(row | {"change": "new"} for row in counted),
        {
            "id": SLOW,
            "signature": f"signature of {SLOW}",
            "count": 0,
            "before": 1,
            "change": "gone",
        },
    ]


def test_json_holds_the_lines_of_jsonl(errkb):
    errkb.write("a.log", full("a") + b"queue \xff is full\n")
    assert errkb.json("scan", "a.log")["hits"] == errkb.hits("a.log")
    assert errkb.json("scan", "missing", status=2)["hits"] == []


@pytest.mark.parametrize("output", [*OUTPUTS, "--format html"])
def test_every_format_is_utf_8_and_has_the_same_statuses(errkb, output):
    name = errkb.write("caf\udce9.log", b"queue \xe9 is full\nFATAL \xe9 is dry\n")
    assert QUEUE in errkb("scan", *output.split(), name).out
    errkb("scan", *output.split(), stdin="all is well", status=1)
    done = errkb("scan", *output.split(), "missing", name, status=2)
    assert QUEUE in done.out and done.err == "errkb: missing: No such file or directory\n"


@pytest.mark.parametrize("option", [["--summary"], ["--baseline", "old.json"]])
def test_sarif_is_no_summary(errkb, option):
    done = errkb("scan", "--format", "sarif", *option, status=2)
    assert done.out == "" and "SARIF" in done.err


def test_html_is_a_summary(errkb):
    page = errkb("scan", "--format", "html", stdin=full("a")).out
    assert page == errkb("scan", "--summary", "--format", "html", stdin=full("a")).out


@pytest.fixture
def leaky_log(errkb):
    """The secret is in a hit's line, span, capture and fix, in evidence, and in unknown lines."""
    fix = {"id": "again", "action": "Log in again", "how": "login {{url}}"}
    errkb.add(
        record("app/login", r"login to (?P<url>\S+) was refused", workarounds=[fix]),
        record(
            "app/version",
            r"mailer (?P<version>[\d.]+) is up",
            severity="info",
            reveals={"mailer": "{{version}}"},
        ),
    )
    lines = [
        f"mailer 2.1 is up with --token {SECRET}",
        f"login to amqp://app:{SECRET}@mq/a was refused",
        json.dumps({"msg": f'queue a is full, {{"password": "{SECRET}"}}'}),
        f"ERROR the vault said no to password: {SECRET}",
        f"ERROR command failed: mysql -u root -p{SECRET} shop",
    ]
    return errkb.write("a.log", "\n".join(lines))


@pytest.mark.parametrize("output", OUTPUTS)
def test_redact_masks_every_quotation_of_the_log(errkb, leaky_log, output):
    assert SECRET in errkb("scan", *output.split(), leaky_log).out
    masked = errkb("scan", *output.split(), "--redact", leaky_log).out
    assert SECRET not in masked and "[redacted]" in masked


def test_html_is_redacted_unless_asked_not_to_be(errkb, leaky_log):
    assert SECRET not in errkb("scan", "--format", "html", leaky_log).out
    assert SECRET in errkb("scan", "--format", "html", "--no-redact", leaky_log).out


def test_redaction_keeps_the_counts_and_the_span(errkb, leaky_log):
    plain, masked = (errkb.json("scan", "--summary", leaky_log, *o) for o in ([], ["--redact"]))
    assert (counts(masked), masked["unknown_lines"]) == (counts(plain), 2)
    assert (plain["redacted"], masked["redacted"]) == (False, True)
    hit = errkb.hits("--redact", leaky_log)[0]
    assert hit["text"][slice(*hit["span"])] == "login to amqp://app:[redacted]@mq/a was refused"


@pytest.mark.parametrize("output", ["--redact --json", "--redact --format csv", "--format html"])
def test_a_saved_summary_is_redacted_when_merged_or_compared(errkb, leaky_log, output):
    assert SECRET in json.dumps(summary := errkb.json("scan", "--summary", leaky_log))
    errkb.write("old.json", summary)
    for use in (["merge", "old.json"], ["scan", "--baseline", "old.json"]):
        masked = errkb(*use, *output.split(), stdin=full("b")).out
        assert SECRET not in masked and "the vault said no" in masked


@pytest.mark.parametrize(("then", "now"), [(["--redact"], []), ([], ["--redact"])])
def test_masking_on_one_side_is_no_change_from_the_baseline(errkb, leaky_log, then, now):
    errkb.write("old.json", errkb.json("scan", "--summary", *then, leaky_log))
    errkb.write("merged.json", errkb.json("merge", "old.json"))
    for baseline in ("old.json", "merged.json"):
        changes = errkb.json("scan", "--baseline", baseline, *now, leaky_log)["baseline"]
        assert (changes["new"], changes["gone"]) == ([], [])


def test_a_line_from_the_body_of_a_key_is_masked(errkb):
    body = base64.b64encode(random.Random(1).randbytes(48)).decode()
    log = f"2025-03-06 17:42:19 ERROR {body}\nqueue a is full: {body}\n"
    assert body in errkb("scan", "--summary", "--json", stdin=log).out
    assert body[20:30] not in errkb("scan", "--summary", "--json", "--redact", stdin=log).out
