"""What `errkb run` says of a command that failed."""

import bz2
import gzip
import json
import lzma
import os
import random
import signal
import subprocess
import time
from pathlib import Path

import pytest
from cluster import Cluster
from conftest import record
from emulated_terminal import wait_until
from wrapping import FAILS, NO_SPACE, children_of, python
from wrapping import start as start


def failure(errkb, *command, options=()):
    done = errkb("run", "--json", *options, "--", *command, status=None)
    document = json.loads(done.err.splitlines()[-1])
    assert done.returncode in (document["exit_status"], 128 - document["exit_status"])
    return document


def root_of(errkb, *command):
    return failure(errkb, *command)["verdict"]["root"]


def test_a_sound_catalog_is_used_even_with_a_broken_store(errkb):
    errkb.write("data/store.db", "not a database" * 100)
    errkb.write("own/app/queue-full.json", record())
    command = ["sh", "-c", "echo queue 7 is full; exit 1"]
    document = failure(errkb, *command, options=["--catalog", "own"])
    assert document["verdict"]["root"]["id"] == "app/queue-full"


def test_a_failure_is_explained_on_stderr(errkb):
    done = errkb("run", "--", *FAILS, status=3)
    assert done.out == "out\n"
    assert done.err.startswith(f"{NO_SPACE}\nerrkb: sh failed with exit status 3\n")
    assert "linux/no-space-left" in done.err and "Try" in done.err
    assert "建议尝试" in errkb("run", "--lang", "zh", "--", *FAILS, status=3).err


def test_json_is_the_last_line_of_stderr(errkb):
    command = ["sh", "-c", f"echo out; printf '{NO_SPACE}' >&2; exit 3"]
    done = errkb("run", "--json", "--env", "os=linux", "--", *command, status=3)
    said, last = done.err.splitlines()
    assert (done.out, said) == ("out\n", NO_SPACE)
    document = json.loads(last)
    assert (document["command"], document["exit_status"], document["signal"]) == (command, 3, None)
    root = document["verdict"]["root"]
    assert root["id"] == document["matches"][0]["id"] == "linux/no-space-left"
    assert root["environment"]["os"]["value"] == "linux"


def test_what_is_not_known_is_said_to_be(errkb):
    assert "Not known: nothing in its output" in errkb("run", "--", "false", status=1).err
    odd = errkb("run", "--", *python("class Snag(Exception): 0\nraise Snag('zorp')"), status=1).err
    assert "Not known: no record matches" in odd and "Try" not in odd


def test_an_error_that_was_survived_is_not_given_as_the_cause(errkb):
    log = f"{NO_SPACE}\n" + "".join(f"step {n} loss=1.25\n" for n in range(50))
    said = errkb("run", "--", "sh", "-c", "cat; exit 1", stdin=log, status=1).err
    assert "Not known" in said and "maybe unrelated" in said and "Try" not in said


@pytest.mark.parametrize("last", ["giving up >&2", "step 51 loss=1.25"])
def test_an_error_is_survived_on_the_other_stream_however_quickly(start, last):
    script = f"echo '{NO_SPACE}' >&2; read go; steps=$(seq -f 'step %g loss=1.25' 50); "
    script += f'echo "$steps"; read go; echo {last}; exit 1'
    process = start("sh", "-c", script, bufsize=0)
    process.stderr.readline()
    process.stdin.write(b"\n")
    assert b"step 50 loss=1.25\n" in iter(process.stdout.readline, b"")
    said = process.communicate(b"\n")[1]
    assert b"Not known" in said and b"maybe unrelated" in said


def test_output_that_is_flushed_at_exit_does_not_hide_the_error(errkb):
    script = f"steps=$(seq -f 'step %g loss=1.25' 50); echo '{NO_SPACE}' >&2; "
    script += 'echo "$steps"; exit 1'
    assert root_of(errkb, "sh", "-c", script)["id"] == "linux/no-space-left"


def test_a_line_is_not_broken_by_the_other_stream(errkb):
    script = "printf 'No space le' >&2; sleep .4; echo noise; echo 'ft on device' >&2; exit 1"
    assert root_of(errkb, "sh", "-c", script)["text"] == "No space left on device"


def test_an_archive_on_stdout_does_not_hide_the_error(errkb):
    errkb.write("out.gz", gzip.compress(b"product"))
    script = f"cat out.gz; echo '{NO_SPACE}' >&2; exit 1"
    done = subprocess.run([errkb.program, "run", "sh", "-c", script], capture_output=True)
    assert gzip.decompress(done.stdout) == b"product" and b"linux/no-space-left" in done.stderr


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress])
@pytest.mark.parametrize("size", [3, 300_000])
def test_an_archive_in_the_same_stream_does_not_hide_the_error(errkb, start, pack, size):
    errkb.write("packed", pack(random.Random(1).randbytes(size)))
    script = f"cat packed; echo '{NO_SPACE}' >&2; exit 1"
    said = start("sh", "-c", script, stderr=subprocess.STDOUT).communicate()[0]
    assert b"error linux/no-space-left" in said


def test_output_that_could_not_be_read_is_said_to_be(start):
    said = start("sh", "-c", r"printf '\037\213\010 cut short, no NUL' >&2; exit 1").communicate()[
        1
    ]
    assert b"errkb: output: gzip" in said and b"not all of its output could be read" in said


def test_a_job_of_many_ranks_gets_the_verdict(errkb):
    job = Cluster(errkb, seed=1, node_count=4)
    job.layout = "pdsh"
    job.train()
    job.say(job.culprit, f"[rank{job.culprit}]: torch.OutOfMemoryError: CUDA out of memory.")
    job.time_out(rank for rank in job.ranks if rank != job.culprit)
    log = "\n".join(job.files["all.log"])
    said = errkb("run", "--", "sh", "-c", "cat; exit 1", stdin=log, status=1).err
    assert f"Culprit: rank {job.culprit}" in said and "GPU memory" in said


def test_the_users_records_count(errkb):
    errkb.add(record())
    assert root_of(errkb, "sh", "-c", "echo queue 7 is full; exit 1")["id"] == "app/queue-full"


def test_a_missing_command_gets_advice(errkb):
    assert root_of(errkb, "no-such-program")["id"] == "linux/command-not-found"


@pytest.mark.parametrize(
    ("name", "advice"),
    [("SEGV", "linux/segmentation-fault"), ("KILL", "linux/process-killed"), ("TERM", "Not known")],
)
def test_a_death_by_signal_is_reported_and_repeated(errkb, name, advice):
    script = f"ulimit -c 0; echo '{NO_SPACE}'; kill -{name} $$"
    said = errkb("run", "--", "sh", "-c", script, status=-signal.Signals["SIG" + name]).err
    assert said.startswith(f"errkb: sh was killed by SIG{name}") and advice in said
    assert "maybe unrelated\n  linux/no-space-left" in said
    document = failure(errkb, "sh", "-c", script)
    assert document["signal"] == "SIG" + name
    assert (document["signal_match"] or {"id": "Not known"})["id"] == advice


def test_an_abort_is_explained_by_what_came_before_it(errkb):
    script = f"ulimit -c 0; echo '{NO_SPACE}'; kill -ABRT $$"
    assert "error linux/no-space-left" in errkb("run", "sh", "-c", script, status=-6).err


@pytest.mark.parametrize(("trap", "goes_on_s"), [("", 0), ("echo", 6)])
def test_a_sigint_that_was_survived_does_not_cost_the_explanation(start, trap, goes_on_s):
    script = f"trap '{trap}' INT; trap 'echo {NO_SPACE}; exit 1' USR1; echo; "
    process = start("sh", "-c", script + "while :; do sleep .05; done")
    process.stdout.readline()
    process.send_signal(signal.SIGINT)
    if trap:
        process.stdout.readline()
    time.sleep(goes_on_s)
    process.send_signal(signal.SIGUSR1)
    assert b"error linux/no-space-left" in process.communicate()[1]


def test_an_exit_in_answer_to_sigint_gets_no_advice(start):
    process = start("sh", "-c", f"trap 'exit 1' INT; echo {NO_SPACE}; while :; do sleep .05; done")
    process.stdout.readline()
    process.send_signal(signal.SIGINT)
    assert process.communicate()[1] == b"errkb: sh failed with exit status 1\n"


def test_a_broken_store_costs_only_its_records(errkb):
    errkb.write("data/store.db", "not a database" * 100)
    done = errkb("run", "--", *FAILS, status=3)
    assert done.out == "out\n" and "store.db" in done.err and "linux/no-space-left" in done.err
    assert "store.db" in errkb("run", "--no-builtin", "--", *FAILS, status=3).err
    assert errkb("run", "--", "seq", "500000").err == ""


def test_a_crash_of_the_library_costs_only_the_explanation(start):
    process = start("sh", "-c", "echo; read go; seq 100000; exit 5")
    process.stdout.readline()
    os.kill(wait_until(lambda: children_of(process).get("explainer")), signal.SIGKILL)
    output, errors = process.communicate(b"\n")
    assert output.endswith(b"\n100000\n") and b"no explanation" in errors
    assert process.returncode == 5


# The sanitizers keep freed memory back.
@pytest.mark.foreign_host
def test_memory_stays_flat_and_an_error_in_the_middle_is_found(start):
    flood = "yes 'copied one more of the many small files to the archive folder' | head -n {}"
    script = f"{flood.format(2_000_000)}; echo '{NO_SPACE}'; echo >&2; read go; "
    script += f"{flood.format(2_000_000)}; echo >&2; read go; exit 1"
    process = start("sh", "-c", script, stdout=subprocess.DEVNULL, bufsize=0)
    peaks = []
    for _ in range(2):
        process.stderr.readline()
        pids = (process.pid, children_of(process)["explainer"])
        statuses = (Path(f"/proc/{pid}/status").read_text() for pid in pids)
        peaks.append(sum(int(status.split("VmHWM:")[1].split()[0]) for status in statuses))
        process.stdin.write(b"\n")
    assert peaks[1] - peaks[0] < 8 * 1024
    assert b"linux/no-space-left" in process.stderr.read()
