"""`errkb run` with pipes and files: what passes through, and what is explained."""

import bz2
import contextlib
import gzip
import json
import lzma
import os
import random
import select
import signal
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import pytest
from cluster import Cluster
from conftest import record
from emulated_terminal import PATIENCE_S, wait_until

NO_SPACE = "OSError: [Errno 28] No space left on device"
FAILS = ["sh", "-c", f"echo out; echo '{NO_SPACE}' >&2; exit 3"]
# Says which signals reach it. SIGRTMIN is passed on last, and ends it.
LISTENS = """
import signal, sys
wanted = {int(sys.argv[1]), signal.SIGRTMIN}
signal.pthread_sigmask(signal.SIG_BLOCK, wanted)
print("ready", flush=True)
while signal.sigwait(wanted) != signal.SIGRTMIN:
    print("got it", flush=True)
    open("got", "w").close()
"""


def python(code, *arguments):
    return [sys.executable, "-c", code, *arguments]


@pytest.fixture
def start(errkb):
    started = []

    def start(*command, **streams):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        arguments = [errkb.program, "run", "--", *command]
        started.append(subprocess.Popen(arguments, start_new_session=True, **(pipes | streams)))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


def failure(errkb, *command, options=()):
    done = errkb("run", "--json", *options, "--", *command, status=None)
    document = json.loads(done.err.splitlines()[-1])
    assert done.returncode in (document["exit_status"], 128 - document["exit_status"])
    return document


def root_of(errkb, *command):
    return failure(errkb, *command)["verdict"]["root"]


def children_of(process):
    pids = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
    return {Path(f"/proc/{pid}/comm").read_text().strip(): int(pid) for pid in pids}


def state_of(pid):
    with contextlib.suppress(FileNotFoundError, ProcessLookupError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0]
    return "Z"


def test_each_stream_passes_byte_for_byte_and_success_adds_nothing(errkb, start):
    noise = random.Random(1).randbytes(3_000_000) + NO_SPACE.encode()
    copy = "import sys; a = sys.stdin.buffer.read(); sys.stdout.buffer.write(a); "
    process = start(*python(copy + "sys.stderr.buffer.write(a[::-1])"))
    assert process.communicate(noise) == (noise, noise[::-1])
    assert process.returncode == 0
    assert not errkb.store.exists()
    quiet = errkb("run", "--json", "--", "echo", NO_SPACE)
    assert (quiet.out, quiet.err) == (NO_SPACE + "\n", "")


def test_an_unfinished_line_passes_at_once(start):
    process = start("sh", "-c", "printf 'name? '; printf 'hint' >&2; read name; echo $name")
    assert (process.stdout.read(6), process.stderr.read(4)) == (b"name? ", b"hint")
    assert process.communicate(b"x\n")[0] == b"x\n"


def test_streams_that_go_to_one_place_keep_their_order(start):
    code = "import os\nfor n in range(2000): os.write(1 + n % 2, b'%d ' % n)"
    output = start(*python(code), stderr=subprocess.STDOUT).communicate()[0]
    assert output.split() == [b"%d" % n for n in range(2000)]


def test_arguments_arrive_as_they_are(errkb):
    words = ["a b", "", "$HOME;*", "--json", "--lang", "zh", "--", "[a,b]", "{}", "%%", "-h", "中"]
    show = python("import json, sys; print(json.dumps(sys.argv[1:])); exit(1)", *words)
    for lead in (["run", "--"], ["run"], ["--lang", "en", "run", "--env", "os=linux", "--all"]):
        done = errkb(*lead, *show, status=1)
        assert json.loads(done.out) == words
        assert "failed with exit status 1" in done.err


@pytest.mark.parametrize("wrong", [[], ["--"], ["--jsn", "touch", "ran"]])
def test_a_wrong_command_line_runs_nothing(errkb, wrong):
    assert "errkb run --help" in errkb("run", *wrong, status=2).err
    assert not Path("ran").exists()


@pytest.mark.parametrize("option", ["--env", "--catalog", "--rules"])
def test_a_wrong_setting_is_refused_before_the_command_runs(errkb, option):
    done = errkb("run", "--json", option, "torch", "--", "touch", "ran", status=2)
    assert "torch" in done.err and not done.out and not Path("ran").exists()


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


@pytest.mark.parametrize(
    ("command", "status", "cause"),
    [
        ("no-such-program", 127, "command not found"),
        ("", 127, "command not found"),
        ("./absent", 127, "No such file or directory"),
        ("./orphan", 127, "required file not found"),
        ("./plain", 126, "Permission denied"),
        ("plain", 126, "Permission denied"),
        ("./no-shebang", 126, "Exec format error"),
        ("/", 126, "Is a directory"),
    ],
)
def test_what_cannot_start_gets_a_shells_status(errkb, monkeypatch, command, status, cause):
    monkeypatch.setenv("PATH", f"{errkb.folder}:{os.environ['PATH']}")
    errkb.write("plain", "#!/bin/sh\n")
    Path(errkb.write("orphan", "#!/no/such/interpreter\n")).chmod(0o755)
    Path(errkb.write("no-shebang", "exit 0\n")).chmod(0o755)
    first = errkb("run", "--", command, status=status).err.splitlines()[0]
    assert first.startswith(f"errkb: {command}: ") and first.endswith(cause)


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


@pytest.mark.parametrize("send", [os.kill, os.killpg])
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGUSR1"])
def test_a_signal_arrives_once(start, send, name):
    number = signal.Signals[name]
    process = start(*python(LISTENS, str(number.value)))
    assert process.stdout.readline() == b"ready\n"
    # Held back, so that a second delivery could not merge with the first.
    os.kill(process.pid, signal.SIGSTOP)
    wait_until(lambda: state_of(process.pid) == "T")
    send(process.pid, number)
    if send is os.killpg:
        wait_until(Path("got").exists)
    os.kill(process.pid, signal.SIGCONT)
    assert process.stdout.readline() == b"got it\n"
    process.send_signal(signal.SIGRTMIN)
    assert process.stdout.read() == b"" and process.wait() == 0


@pytest.mark.parametrize(
    "name", ["TTIN", "TTOU", "SEGV", "BUS", "TRAP", "SYS", "FPE", "ILL", "CHLD"]
)
def test_a_signal_that_the_kernel_also_sends_is_passed_on(start, name):
    number = signal.Signals["SIG" + name]
    process = start(*python(LISTENS, str(number.value)))
    assert process.stdout.readline() == b"ready\n"
    process.send_signal(number)
    wait_until(Path("got").exists)
    process.send_signal(signal.SIGRTMIN)
    assert process.stdout.read() == b"got it\n" and process.wait() == 0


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


def test_a_signal_reaches_a_command_that_left_the_group(start):
    process = start(*python("import os, time; os.setsid(); print(flush=True); time.sleep(600)"))
    process.stdout.readline()
    os.killpg(process.pid, signal.SIGTERM)
    assert process.wait(PATIENCE_S) == -signal.SIGTERM


def test_nothing_outlives_a_killed_errkb(start):
    process = start("sh", "-c", "echo; exec sleep 600")
    process.stdout.readline()
    wait_until(lambda: children_of(process).keys() == {"sleep", "explainer", "signal-witness"})
    children = children_of(process).values()
    process.kill()
    wait_until(lambda: all(state_of(pid) == "Z" for pid in children))


@pytest.mark.parametrize(
    "inherited", [[], ["--ignore-signal=PIPE,CHLD,HUP", "--block-signal=USR1"]]
)
def test_the_command_inherits_what_errkb_did(errkb, inherited):
    def shown(*command):
        return subprocess.check_output(["env", *inherited, *command])

    for command in (["grep", "^Sig[IB]", "/proc/self/status"], ["ls", "/proc/self/fd"], ["env"]):
        assert shown(errkb.program, "run", *command) == shown(*command)


def test_closed_streams_stay_closed(errkb):
    script = '"$0" run sh -c "test ! -e /dev/fd/0 -a ! -e /dev/fd/1 && exit 7" <&- >&-'
    done = subprocess.run(["sh", "-c", script, errkb.program], capture_output=True)
    assert done.returncode == 7 and b"exit status 7" in done.stderr


@pytest.mark.parametrize("is_stdout", [True, False])
def test_what_the_command_closes_is_closed_while_it_runs(start, is_stdout):
    ours, theirs = os.pipe()
    given = {"stdout": theirs} if is_stdout else {"pass_fds": [theirs]}
    code = f"import os; os.close({1 if is_stdout else theirs}); os.read(0, 1); import zorp"
    process = start(*python(code), **given)
    os.close(theirs)
    assert select.select([ours], [], [], PATIENCE_S)[0] and os.read(ours, 1) == b""
    os.close(ours)
    assert process.poll() is None
    assert b"failed with exit status 1" in process.communicate(b"\n")[1]


def test_a_reader_that_leaves_ends_the_command_quietly(start):
    process = start("yes")
    process.stdout.readline()
    process.stdout.close()
    assert process.wait(PATIENCE_S) == -signal.SIGPIPE
    assert process.stderr.read() == b""


def test_a_closed_stderr_does_not_cost_the_status(start):
    process = start("sh", "-c", "read go; exit 9")
    process.stderr.close()
    process.stdin.close()
    assert process.wait(PATIENCE_S) == 9


def test_output_that_could_not_be_written_is_no_success(start):
    with Path("/dev/full").open("wb") as full:
        process = start("echo", "lost", stdout=full)
    assert process.communicate()[1] == b"errkb: stdout: No space left on device\n"
    assert process.returncode == 2


def test_a_stuck_reader_holds_up_neither_stderr_nor_signals(start):
    process = start("sh", "-c", "head -c 100000 /dev/zero; echo said >&2; exec yes")
    assert process.stderr.readline() == b"said\n"
    command = wait_until(lambda: children_of(process).get("yes"))
    process.terminate()
    wait_until(lambda: state_of(command) == "Z")
    assert process.wait(PATIENCE_S) == -signal.SIGTERM


def test_a_daemon_is_not_waited_for_and_keeps_its_output(start):
    os.mkfifo("go")
    process = start("sh", "-c", "(read word < go; echo late; echo later >&2) & echo early; exit 4")
    assert process.wait(PATIENCE_S) == 4
    Path("go").write_text("\n")
    assert process.stdout.read() == b"early\nlate\n"
    assert process.stderr.read().endswith(b"later\n")


def test_a_daemon_that_never_stops_writing_is_not_waited_for(start):
    process = start("sh", "-c", "yes & exit 4")
    while process.poll() is None:
        assert process.stdout.read1()
    process.stdout.close()
    assert process.returncode == 4


def test_a_broken_store_costs_only_its_records(errkb):
    errkb.write("data/store.db", "not a database" * 100)
    done = errkb("run", "--", *FAILS, status=3)
    assert done.out == "out\n" and "store.db" in done.err and "linux/no-space-left" in done.err
    assert "store.db" in errkb("run", "--no-builtin", "--", *FAILS, status=3).err
    assert errkb("run", "--", "seq", "500000").err == ""


def test_a_locked_store_holds_up_no_output(errkb, start):
    errkb.add(record())
    with contextlib.closing(sqlite3.connect(errkb.store, isolation_level=None)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        process = start("sh", "-c", "seq 1000000; echo queue 7 is full; exit 1")
        assert b"queue 7 is full\n" in iter(process.stdout.readline, b"")
    assert b"app/queue-full" in process.communicate()[1]


def test_a_crash_of_the_library_costs_only_the_explanation(start):
    process = start("sh", "-c", "echo; read go; seq 100000; exit 5")
    process.stdout.readline()
    os.kill(wait_until(lambda: children_of(process).get("explainer")), signal.SIGKILL)
    output, errors = process.communicate(b"\n")
    assert output.endswith(b"\n100000\n") and b"no explanation" in errors
    assert process.returncode == 5


@pytest.mark.unsanitized  # UBSan needs a pipe of its own to check a virtual call.
def test_without_descriptors_to_spare_the_command_still_runs(errkb):
    script = 'ulimit -n 8; exec "$0" run sh -c "echo out; exit 6"'
    done = subprocess.run(["sh", "-c", script, errkb.program], capture_output=True)
    assert (done.returncode, done.stdout) == (6, b"out\n") and b"unwatched" in done.stderr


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
