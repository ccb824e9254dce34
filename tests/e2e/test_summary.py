"""What a summary counts, when it says things happened, and how summaries merge and compare."""

import calendar
import collections
import itertools
import json
import os
import random
import subprocess
import time

import pytest
from scanning import (
    DISK,
    QUEUE,
    SLOW,
    STARTED,
    counts,
    full,
    mail_records,  # noqa: F401
    tar_of,
)

VANISHED = b"spool a has vanished\n"
WARNING = b"mail is slow today\n"
REFUSED = "ERROR courier {} refused the parcel\n"


def seconds(date):
    return calendar.timegm(time.strptime(date, "%Y-%m-%d"))


def summary_of(errkb, *arguments, **options):
    return errkb.json("scan", "--summary", *arguments, **options)


def saved(errkb, name, *arguments, **options):
    done = errkb("scan", "--summary", "--json", *arguments, **{"status": None, **options})
    return errkb.write(name, done.stdout)


def random_log(seed, lines, step_s):
    chance = random.Random(seed)
    messages = [
        "queue q{} is full",
        "spool s{} has vanished, so mail is slow today",
        "mailer has started",
        REFUSED[:-1],
        "ERROR cannot stamp the parcel for " + chance.choice(["north", "south", "east"]),
        "sent parcel {}",
    ]
    moments = (seconds("2024-01-01") + seed * 9000 + line * step_s for line in range(lines))
    return "".join(
        time.strftime("%Y-%m-%d %H:%M:%S ", time.gmtime(moment))
        + chance.choice(messages).format(chance.randrange(99))
        + "\n"
        for moment in moments
    )


def test_a_summary_says_what_how_often_when_where_and_what_to_do(errkb):
    errkb.write("logs/a.log", b"2025-03-06 17:42:19 " + full("a") + WARNING + b"no newline")
    errkb.write(
        "logs/b.log", b"2025-03-07 08:00:00 " + full("b") + b"2025-03-05 09:30:00 " + full("c")
    )
    summary = summary_of(errkb, "logs")
    assert [summary[key] for key in ("files", "lines", "bytes", "hits")] == [2, 5, 137, 4]
    queue, slow = summary["signatures"]
    assert (queue["id"], queue["count"], slow["id"], slow["workarounds"]) == (QUEUE, 3, SLOW, [])
    assert (queue["first"], queue["last"]) == ("2025-03-05T09:30:00", "2025-03-07T08:00:00")
    assert queue["top_files"] == [
        {"file": "logs/b.log", "count": 2},
        {"file": "logs/a.log", "count": 1},
    ]
    assert (queue["workarounds"][0]["id"], queue["workarounds"][0]["how"]) == ("drain", "drain a")
    assert (
        errkb("scan", "--summary", "logs").out
        == f"""\
4 hits of 2 records in 2 files (5 lines, 137 B)

        3  error {QUEUE}
           signature of {QUEUE}
           Seen: 2025-03-06 17:42:19 queue a is full
           2025-03-05 09:30:00 to 2025-03-07 08:00:00
           2 files, most in logs/b.log
           Try: Drain it (est. 80%)

        1  warning {SLOW}
           signature of {SLOW}
           Seen: mail is slow today
           2025-03-06 17:42:19
           logs/a.log
"""
    )
    chinese = errkb("scan", "--summary", "--lang", "zh", "logs").out
    assert "队列已满" in chinese and f"错误 {QUEUE}" in chinese
    [queue, _] = summary_of(errkb, "--tried", "drain", "logs")["signatures"]
    assert queue["workarounds"][0]["id"] == "wait"


@pytest.mark.parametrize(
    ("severity", "ids"),
    [
        ("error", {QUEUE, DISK}),
        ("warning", {QUEUE, DISK, SLOW}),
        ("info", {QUEUE, DISK, SLOW, STARTED}),
    ],
)
def test_a_summary_agrees_with_the_list_of_hits(errkb, severity, ids):
    for seed in range(12):
        errkb.write(f"logs/{seed}.log", random_log(seed, 600, 701))
    hits = errkb.hits("--severity", severity, "logs")
    summary = summary_of(errkb, "--severity", severity, "logs")
    assert counts(summary) == collections.Counter(hit["id"] for hit in hits)
    assert (set(counts(summary)), summary["timeline_unit"]) == (ids, "hour")
    for row in summary["signatures"]:
        own = [hit for hit in hits if hit["id"] == row["id"]]
        times = [hit["time"] for hit in own]
        assert (row["first"], row["last"]) == (min(times), max(times))
        assert row["timeline"] == collections.Counter(moment[:13] for moment in times)
        busiest = collections.Counter(hit["file"] for hit in own).most_common(10)
        assert (row["files"], [tuple(file.values()) for file in row["top_files"]]) == (12, busiest)
        assert [sample["text"] for sample in row["samples"]] == [hit["text"] for hit in own[:3]]


def test_nothing_found_is_an_empty_summary_and_status_1(errkb):
    summary = summary_of(errkb, stdin="all is well\n", status=1)
    assert [summary[key] for key in ("lines", "signatures", "unknown", "first")] == [
        1,
        [],
        [],
        None,
    ]


def test_a_hit_has_the_last_time_shown_at_or_before_it_in_its_own_log(errkb):
    lines = [
        "queue none is full",
        "2025-03-06T17:42:19+08:00 starting",
        "the licence expires on 2031-01-01 00:00:00",
        "10/90 [01:10:00<09:00:00]",
        "[ 1234.567890] queue inherited is full",
        "2025-03-06 18:00:00,999 queue own is full",
        '{"ts": 1741284139.5, "msg": "queue epoch is full"}',
        '{"log": "queue docker is full\\n", "stream": "stdout", "time": "2025-03-07T01:02:03.4Z"}',
    ]
    errkb.write("logs/a.log", "\n".join(lines))
    errkb.write("logs/b.log", full("next"))
    assert {hit["captures"]["queue"]: hit["time"] for hit in errkb.hits("logs")} == {
        "none": None,
        "inherited": "2025-03-06T17:42:19",
        "own": "2025-03-06T18:00:00",
        "epoch": "2025-03-06T18:02:19",
        "docker": "2025-03-07T01:02:03",
        "next": None,
    }


def test_a_missing_year_is_the_last_one_up_to_the_files_own_date(errkb):
    dates = ["Feb 29 10:00:00", "Dec 31 23:59:59", "Jan  1 00:00:01"]
    log = b"".join(f"{date} host mail: ".encode() + full("a") for date in dates)
    os.utime(errkb.write("syslog", log), (0, seconds("2021-03-05")))
    errkb.write("x.tar", tar_of({"syslog": log}, modified=seconds("2021-03-05")))
    expected = ["2020-02-29T10:00:00", "2020-12-31T23:59:59", "2021-01-01T00:00:01"]
    assert [hit["time"] for hit in errkb.hits("syslog", "x.tar")] == 2 * expected
    assert summary_of(errkb, "syslog")["guessed_years"] == 3
    assert "gives no year" in errkb("scan", "--summary", "syslog").out


def test_unknown_errors_are_grouped_and_known_or_harmless_lines_are_not(errkb):
    lines = [f"2025-03-0{day} 10:00:00 " + REFUSED.format(f"10.0.0.{day}") for day in (3, 1, 2)]
    lines += ["FATAL the stamp is dry\n", "ERROR queue a is full\n", "INFO 0 errors\n"]
    errkb.write("a.log", "".join([*lines, "ERROR mail is slow today\n"]))
    summary = summary_of(errkb, "--severity", "error", "a.log")
    courier, stamp = summary["unknown"]
    assert (courier["template"], courier["count"]) == ("courier <*> refused the parcel", 3)
    assert (courier["first"], courier["last"]) == ("2025-03-01T10:00:00", "2025-03-03T10:00:00")
    assert (courier["sample"]["line"], courier["sample"]["text"]) == (1, lines[0][:-1])
    assert (stamp["template"], summary["unknown_lines"]) == ("FATAL the stamp is dry", 4)
    plain = summary_of(errkb, "--severity", "error", "--no-unknown", "a.log")
    assert plain == {**summary, "unknown": [], "unknown_lines": None}


def test_a_template_from_the_terminal_becomes_a_record_that_knows_its_lines(errkb):
    errkb.write("a.log", "".join(REFUSED.format(name) for name in ("7", "10.0.0.1:25", "x9")))
    shown = errkb("scan", "--summary", "a.log", status=1).out.splitlines()
    [template] = [line.split(maxsplit=1)[1] for line in shown if line.startswith("        3  ")]
    draft = errkb.json("new", template)
    errkb.add(draft)
    summary = summary_of(errkb, "a.log")
    assert (counts(summary), summary["unknown"]) == ({draft["id"]: 3}, [])


def test_endless_kinds_of_unknown_errors_are_all_counted_and_the_common_one_kept(errkb):
    words = ("".join(letters) for letters in itertools.product("ghijklmnop", repeat=5))
    rare = [f"ERROR {word} failed\n" for word in itertools.islice(words, 21_000)]
    summary = summary_of(errkb, stdin=REFUSED.format(1) * 50 + "".join(rare), status=1)
    grouped = {row["template"]: row["count"] for row in summary["unknown"]}
    assert grouped["ERROR courier <*> refused the parcel"] == 50
    assert summary["unknown_ungrouped"] > 0
    assert (
        summary["unknown_lines"] == sum(grouped.values()) + summary["unknown_ungrouped"] == 21_050
    )


def test_merged_summaries_equal_one_scan_in_any_order_and_grouping(errkb):
    # Their timelines are by the minute, the hour and the day.
    for seed, step_s in enumerate([1, 100, 9000]):
        for copy in range(5):
            errkb.write(f"{seed}/{copy}.log", random_log(5 * seed + copy, 900, step_s))
    parts = [saved(errkb, f"{seed}.json", str(seed)) for seed in range(3)]
    whole = errkb("scan", "--summary", "--json", "0", "1", "2").out
    for order in (parts, parts[::-1]):
        assert errkb("merge", "--json", *order).out == whole
    pair = errkb("merge", "--json", parts[2], parts[0]).out
    assert errkb("merge", "--json", parts[1], "-", stdin=pair).out == whole
    for output in ("text", "csv", "html"):
        direct = errkb("scan", "--summary", "--format", output, "0", "1", "2").out
        assert errkb("merge", "--format", output, *parts).out == direct


def test_a_merge_keeps_what_its_parts_lacked(errkb):
    whole = saved(errkb, "whole.json", stdin=full("a") + REFUSED.format(1).encode())
    short = summary_of(errkb, "--no-unknown", "missing", "-", stdin=full("b"), status=2)
    errkb.write("short.json", {**short, "partial": True})
    merged = errkb.json("merge", whole, "short.json", status=2)
    assert (counts(merged), merged["partial"]) == ({QUEUE: 2}, True)
    assert (merged["problems"], merged["unknown_lines"]) == (short["problems"], None)
    assert "the output is partial" in errkb("merge", "--format", "csv", "short.json", status=2).err


def test_a_merge_keeps_the_counts_of_a_record_that_this_store_lacks(errkb):
    saved(errkb, "a.json", stdin=WARNING)
    errkb("remove", SLOW)
    [row] = errkb.json("merge", "a.json")["signatures"]
    assert (row["id"], row["count"], row["severity"]) == (SLOW, 1, "warning")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_summary_that_powershell_saved_is_read(errkb, encoding):
    summary = summary_of(errkb, stdin=full("邮件"))
    text = json.dumps(summary, indent=2, ensure_ascii=False).replace("\n", "\r\n")
    assert errkb.json("merge", errkb.write("a.json", text.encode(encoding))) == summary


@pytest.mark.parametrize("use", [["merge"], ["scan", "--baseline"]])
@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text * 2, "expected one JSON object"),
        (lambda text: text[:200], "bad.json:1"),
        (lambda text: text.replace('"format":1', '"format":2'), "newer errkb"),
        (lambda text: text.replace('"count":1', '"count":-1'), "signatures[0].count"),
    ],
)
def test_what_is_no_summary_is_refused_with_its_place(errkb, use, spoil, cause):
    errkb.write("bad.json", spoil(errkb("scan", "--summary", "--json", stdin=full("a")).out))
    done = errkb(*use, "bad.json", status=2)
    assert (done.out, "bad.json" in done.err, cause in done.err) == ("", True, True), done.err


def changes(summary):
    return {
        kind: [(row.get("id") or row["template"], row["before"], row["count"]) for row in rows]
        for kind, rows in summary["baseline"].items()
        if kind != "lines"
    }


def test_a_baseline_shows_what_is_new_gone_and_growing(errkb):
    old = full("a") * 10 + WARNING + (REFUSED.format(1) * 2 + "FATAL the stamp is dry\n").encode()
    now = full("b") * 15 + VANISHED + (REFUSED.format(2) * 3 + "FATAL no van came\n").encode()
    saved(errkb, "old.json", stdin=old)
    summary = errkb.json("scan", "--baseline", "old.json", stdin=now)
    assert changes(summary) == {
        "new": [(DISK, 0, 1), ("FATAL no van came", 0, 1)],
        "gone": [(SLOW, 1, 0), ("FATAL the stamp is dry", 1, 0)],
        "growing": [(QUEUE, 10, 15), ("ERROR courier <*> refused the parcel", 2, 3)],
    }
    assert (
        errkb.json("merge", "--baseline", "old.json", saved(errkb, "now.json", stdin=now))
        == summary
    )
    text = errkb("scan", "--baseline", "old.json", stdin=now).out
    assert f"10 -> 15       {QUEUE}" in text.split("Growing (2)")[1].split("Gone (2)")[0]


@pytest.mark.parametrize("count", [1, 10, 14])
def test_less_than_half_as_many_again_is_no_change(errkb, count):
    saved(errkb, "old.json", stdin=full("a") * 10)
    summary = errkb.json("scan", "--baseline", "old.json", stdin=full("a") * count)
    assert changes(summary) == {"new": [], "gone": [], "growing": []}


@pytest.mark.parametrize("output", [[], ["--json"], ["--summary"], ["--format", "sarif"]])
def test_the_gate_fails_on_a_hit_that_is_severe_enough(errkb, output):
    for log, least, status in [
        (full("a"), "error", 1),
        (full("a"), "warning", 1),
        (WARNING, "error", 0),
        (WARNING, "warning", 1),
        (b"mailer has started", "info", 1),
        (REFUSED.format(1), "error", 0),
    ]:
        errkb("scan", *output, "--severity", "error", "--fail-on", least, stdin=log, status=status)
    errkb("scan", *output, "--fail-on", "error", "missing", status=2)


def test_with_a_baseline_only_new_or_growing_records_fail_the_gate(errkb):
    gate = ["--baseline", saved(errkb, "old.json", stdin=full("a") * 4), "--fail-on", "error"]
    for log, status in [(full("a") * 5 + WARNING, 0), (full("a") * 6, 1), (VANISHED, 1), (b"", 0)]:
        errkb("scan", *gate, stdin=log, status=status)
        errkb("merge", *gate, saved(errkb, "now.json", stdin=log), status=status)


@pytest.mark.parametrize("output", ["text", "jsonl", "html"])
def test_the_gate_is_judged_on_the_whole_log_though_nobody_reads_the_output(errkb, output):
    errkb.write("a.log", WARNING * 30_000 + full("a"))
    reader, writer = os.pipe()
    os.close(reader)
    command = [errkb.program, "scan", "--format", output, "--fail-on", "error", "a.log"]
    status = subprocess.run(command, stdout=writer).returncode
    os.close(writer)
    assert status == 1
