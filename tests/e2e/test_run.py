"""`errkb run` with pipes and files: the command runs as if errkb were not there."""

import contextlib
import json
import os
import random
import select
import signal
import sqlite3
import subprocess
from pathlib import Path

import pytest
from conftest import record
from emulated_terminal import PATIENCE_S, wait_until
from wrapping import NO_SPACE, children_of, python
from wrapping import start as start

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


def test_a_locked_store_holds_up_no_output(errkb, start):
    errkb.add(record())
    with contextlib.closing(sqlite3.connect(errkb.store, isolation_level=None)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        process = start("sh", "-c", "seq 1000000; echo queue 7 is full; exit 1")
        assert b"queue 7 is full\n" in iter(process.stdout.readline, b"")
    assert b"app/queue-full" in process.communicate()[1]


@pytest.mark.unsanitized  # UBSan needs a pipe of its own to check a virtual call.
def test_without_descriptors_to_spare_the_command_still_runs(errkb):
    script = 'ulimit -n 8; exec "$0" run sh -c "echo out; exit 6"'
    done = subprocess.run(["sh", "-c", script, errkb.program], capture_output=True)
    assert (done.returncode, done.stdout) == (6, b"out\n") and b"unwatched" in done.stderr
