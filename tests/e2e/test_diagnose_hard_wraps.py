"""`diagnose` says so when a terminal or a mail client has wrapped a log, and only then."""

import pytest
from conftest import ROOT
from pastes import WRAPS, cut_at, filled, mailed

WARNING = "lines look wrapped at about"
LOG = """\
[rank3]: Traceback (most recent call last):
[rank3]:   File "/opt/env/lib/python3.11/site-packages/trainer/loops/optimizer_loop.py", line 70, in step
[rank3]:     loss.backward()
[rank3]: torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB. GPU 3 has a total capacity of 79.15 GiB
"""  # noqa: E501
UNKNOWN = """\
opening shard 17 of the corpus under /data/shards for reading
worker 3 has registered with the coordinator on port 29500
saved 12 tensors in /scratch/checkpoints/latest after a pause
"""
JOBS = [("81", "train", "FAILED"), ("81.batch", "batch", "FAILED"), ("81.0", "python", "CANCELLED")]
NAMES = ["alpha", "bravo", "charlie", "delta", "echo", "foxtrot", "golf", "hotel"]
UNWRAPPED = {
    "the log itself": LOG,
    "sacct": "".join(
        f"{job:<12} {name:>10} {state:>10} {'1:0':>8} {'gpu[01-04]':>15}\n"
        for job, name, state in [("JobID", "JobName", "State"), *JOBS * 3]
    ),
    "nvidia-smi": "".join(
        f"| {gpu} {name:<20} On | 00000000:{gpu}7:00.0 Off | 0 |\n+{'-' * 54}+\n"
        for gpu, name in enumerate(NAMES)
    ),
    "columns": "".join(f"{name:<20} 12 /dev/sda1 {name:>20}\n" for name in NAMES),
    "two lines in turn": "".join(
        f"step {step} loss=0.25 lr=0.0001 tokens_per_second=41000\nsaved checkpoint {step}\n"
        for step in range(100, 200)
    ),
    "prose": filled(60)(
        " ".join(f"The {name} of this work is given as it is." for name in NAMES * 3)
    ),
    "a message of two lines": (
        "fatal: detected dubious ownership in repository at '/srv/app'\n"
        "To add an exception for this directory, call:\n"
    ),
}


def wrap_warnings(verdict):
    return [item for item in verdict["warnings"] if WARNING in item["message"]]


@pytest.mark.parametrize("way", [way for way in WRAPS if "boxed" not in way])
def test_a_wrapped_log_is_named_and_its_verdict_is_doubted(errkb, way):
    verdict = errkb.json("diagnose", errkb.write("job.log", WRAPS[way](LOG)))
    assert [item["file"] for item in wrap_warnings(verdict)] == ["job.log"]
    assert verdict["recovery"] == "unknown"
    assert verdict["summary"].startswith("Uncertain, because a log's lines look wrapped. ")


def test_the_warning_has_the_place_and_the_width_in_both_languages(errkb):
    errkb.write("job/whole.log", LOG)
    errkb("diagnose", "job", "--exit-code", status=12)
    errkb.write("job/cut.log", cut_at(80)(LOG))
    english = errkb("diagnose", "job", "--exit-code", status=13)
    assert f"job/cut.log:2: {WARNING} 80 columns" in english.err
    assert "whole.log" not in english.err
    chinese = errkb("diagnose", "job", "--lang", "zh")
    assert "job/cut.log:2" in chinese.err
    assert "第 80 列" in chinese.err
    assert "结论不确定" in chinese.out


def test_shape_alone_tells_where_no_record_matches(errkb):
    verdict = errkb.json("diagnose", "-", stdin=cut_at(40)(UNKNOWN))
    assert f"{WARNING} 40 columns" in wrap_warnings(verdict)[0]["message"]
    assert (verdict["root"], verdict["recovery"]) == (None, None)


def test_one_break_tells_where_it_hides_a_record(errkb):
    line = "fatal: detected dubious ownership in repository at '/srv/app'\n"
    verdict = errkb.json("diagnose", "-", stdin="cloning\n" + mailed(40)(line))
    assert [item["line"] for item in wrap_warnings(verdict)] == [2]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_crlf_and_utf16_hide_no_wrapping(errkb, encoding):
    log = cut_at(80)(LOG).replace("\n", "\r\n").encode(encoding)
    verdict = errkb.json("diagnose", "-", stdin=log)
    assert f"{WARNING} 80 columns" in wrap_warnings(verdict)[0]["message"]


@pytest.mark.parametrize("name", UNWRAPPED)
def test_lines_as_they_were_printed_get_no_warning(errkb, name):
    assert errkb.json("diagnose", "-", stdin=UNWRAPPED[name])["warnings"] == []


def test_healthy_logs_get_no_warning(errkb):
    verdict = errkb.json("diagnose", ROOT / "kb/healthy")
    assert verdict["read"]["files"] > 10
    assert wrap_warnings(verdict) == []
