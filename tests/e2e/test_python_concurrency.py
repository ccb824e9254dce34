"""The binding with threads, signals, forks and exits. Risky cases run in a process of their own."""

import io
import os
import subprocess
import sys
import textwrap
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import errkb as binding
import pytest
from conftest import ROOT, record

pytestmark = pytest.mark.foreign_host

OOM = "RuntimeError: CUDA out of memory\n"
PATIENCE_S = 120
PRELUDE = f"""
import os, signal, sys, threading, time, errkb
from pathlib import Path
OOM = {OOM!r}
signal.signal(signal.SIGINT, signal.default_int_handler)
def jobs():
    return [thread for thread in threading.enumerate() if thread.name == "errkb"]
"""


def run(code, **options):
    done = subprocess.run(
        [sys.executable, "-W", "ignore::DeprecationWarning", "-c", PRELUDE + textwrap.dedent(code)],
        env={**os.environ, "PYTHONPATH": str(ROOT / "bindings/python")},
        capture_output=True,
        text=True,
        timeout=PATIENCE_S,
        **options,
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


def jobs():
    return [thread for thread in threading.enumerate() if thread.name == "errkb"]


class Endless:
    def __init__(self):
        self.readers = []

    def read(self, size):
        self.readers.append(threading.current_thread())
        return OOM * 200


def test_a_scan_reads_only_as_far_as_its_loop_and_ends_with_it(errkb):
    file = Endless()
    scan = binding.scan(file)
    assert file.readers == []
    for hit in scan:
        if hit.line == 1000:
            break
    assert 5 <= len(file.readers) <= 10
    assert set(file.readers) == {threading.current_thread()}
    assert jobs() == []


def test_a_slow_loop_holds_the_library_back(errkb):
    errkb.write("a.log", (OOM + "all is well\n" * 300) * 300)
    os.mkfifo("last.log")
    hits = iter(binding.scan([Path("a.log")] * 20 + [Path("last.log")], threads=1))
    next(hits)
    binding.summarize([Path("a.log")] * 40, threads=1)  # Time enough to have run ahead.
    with pytest.raises(OSError, match="No such device"):  # Nobody has it open for reading.
        os.open("last.log", os.O_WRONLY | os.O_NONBLOCK)
    hits.close()


def test_hits_of_a_pipe_and_of_a_followed_file_come_as_they_are_written(errkb):
    reading, writing = os.pipe()
    with os.fdopen(reading, encoding="utf-8") as pipe, os.fdopen(writing, "wb", 0) as writer:
        hits = iter(binding.scan(pipe))
        for line in 1, 2:
            writer.write(OOM.encode())
            assert next(hits).line == line
    hits = iter(binding.scan(Path(errkb.write("a.log", OOM)), follow=True))
    assert next(hits).line == 1
    with Path("a.log").open("a") as log:
        log.write(OOM)
    assert next(hits).line == 2
    hits.close()
    assert jobs() == []


@pytest.mark.parametrize("failure", [OSError("the disk left"), KeyboardInterrupt()])
def test_what_the_callers_code_raises_comes_through(errkb, failure):
    def fail(*_):
        raise failure

    broken = type("Broken", (), {"read": fail})()
    path = Path(errkb.write("a.log", OOM))
    for call in (
        lambda: list(binding.scan(broken)),
        lambda: binding.diagnose(broken),
        lambda: binding.summarize(path, progress=fail),
    ):
        with pytest.raises(type(failure)) as raised:
            call()
        assert raised.value is failure
    assert jobs() == []


def test_threads_share_a_knowledge_base_while_it_changes(errkb):
    base = binding.KnowledgeBase()
    expected = base.match(OOM)

    def work(number):
        base.import_records(record(f"app/n{number}", f"widget number {number} broke"))
        assert base.match(f"widget number {number} broke")[0].id == f"app/n{number}"
        assert len(list(base.scan(io.StringIO(OOM * number)))) == number
        return all(base.match(OOM) == expected for _ in range(20))

    with ThreadPoolExecutor(6) as pool:
        assert all(pool.map(work, range(12)))


def test_threads_are_inside_the_library_at_once(errkb):
    # Each scan waits inside the library for its pipe, and the last pipe is written first.
    code = """
        from concurrent.futures import ThreadPoolExecutor
        pipes = [Path(name) for name in "abc"]
        for pipe in pipes:
            os.mkfifo(pipe)
        with ThreadPoolExecutor(3) as pool:
            results = [pool.submit(errkb.summarize, pipe) for pipe in pipes]
            for pipe, result in reversed(list(zip(pipes, results))):
                pipe.write_text(OOM)
                print(result.result().hits)
    """
    assert run(code) == ["1"] * 3


def test_ctrl_c_ends_every_long_call_and_leaves_errkb_usable(errkb):
    with Path("huge.log").open("wb") as file:
        file.write(OOM.encode() * 50_000)
        file.truncate(2**40)
    code = """
        huge = Path("huge.log")
        calls = [
            lambda progress: list(errkb.scan(huge, progress=progress)),
            lambda progress: errkb.summarize(huge, progress=progress),
            lambda progress: errkb.diagnose(huge, progress=progress),
            lambda progress: errkb.KnowledgeBase().learn(huge, progress=progress),
            lambda progress: errkb.summarize(sys.stdin, progress=progress),
        ]
        signal.signal(signal.SIGUSR1, lambda *_: None)
        def interrupt(begun, ended):
            begun.wait()
            os.kill(os.getpid(), signal.SIGINT)
            # Python leaves a signal pending that comes just before it blocks in a file's read.
            while not ended.wait(1):
                os.kill(os.getpid(), signal.SIGUSR1)
        for call in calls:
            begun, ended = threading.Event(), threading.Event()
            threading.Thread(target=interrupt, args=[begun, ended]).start()
            try:
                call(lambda *_: begun.set())
            except KeyboardInterrupt:
                ended.set()
                while jobs():
                    time.sleep(0.01)
                print(len(errkb.match(OOM)))
    """
    reading, writing = os.pipe()
    with os.fdopen(reading) as silent, os.fdopen(writing, "w"):
        assert run(code, stdin=silent) == ["1"] * 5
    assert not errkb.store.exists()


def test_no_interrupt_is_lost_in_a_loop_of_lookups(errkb):
    code = """
        errkb.match(OOM)
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        for number in range(500):
            try:
                signal.setitimer(signal.ITIMER_REAL, 0.0001 + number * 0.000003)
                while True:
                    errkb.match("all is well")
            except KeyboardInterrupt:
                pass
        print(len(errkb.match(OOM)))
    """
    assert run(code) == ["1"]


def test_forked_workers_work_whatever_other_threads_were_doing(errkb):
    errkb.add(record())
    errkb.write("a.log", ("错误 " + OOM).encode("gb18030") * 20_000)
    code = """
        base, is_over = errkb._knowledge.default_knowledge_base(), False
        def repeat(call):
            while not is_over:
                call()
        calls = [
            lambda: base.match(OOM),
            lambda: base.search("memory"),
            lambda: base.records(),
            lambda: base.diagnose(OOM),
            lambda: base.summarize(Path("a.log"), threads=3),
            lambda: base.report("cuda/out-of-memory", "reduce-batch-size", worked=True),
        ]
        threads = [threading.Thread(target=repeat, args=[call]) for call in calls]
        for thread in threads:
            thread.start()
        for _ in range(10):
            if (child := os.fork()) == 0:
                signal.alarm(60)
                found = errkb.match("queue a is full") + list(base.scan(("错" + OOM).encode("gbk")))
                os._exit(len(found) + len(base.diagnose(OOM).evidence[:1]))
            print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
        is_over = True
    """
    assert run(code) == ["3"] * 10


def test_a_scan_under_way_goes_on_in_the_parent_and_fails_in_the_child(errkb):
    errkb.write("a.log", OOM * 100_000)
    code = """
        hits = iter(errkb.scan(Path("a.log")))
        next(hits)
        if os.fork() == 0:
            try:
                list(hits)
            except errkb.Error as error:
                print("fork" in str(error))
            sys.exit()
        os.wait()
        print(sum(1 for _ in hits))
    """
    assert run(code) == ["True", "99999"]


def test_results_and_errors_cross_from_a_pool_of_processes(errkb):
    code = """
        import multiprocessing
        expected = errkb.match(OOM)
        for method in "fork", "spawn":
            with multiprocessing.get_context(method).Pool(1) as pool:
                print(pool.apply(errkb.match, [OOM]) == expected)
                try:
                    pool.apply(errkb.KnowledgeBase().record, ["no/such"])
                except errkb.NotFoundError:
                    print(True)
    """
    assert run(code) == ["True"] * 4


def test_exit_with_scans_under_way_is_quiet(errkb):
    errkb.write("a.log", OOM * 100_000)
    code = """
        scans = [iter(errkb.scan(Path("a.log"), follow=follow)) for follow in (False, True)]
        scans.append(iter(errkb.scan(open("a.log"))))
        print(*(next(hits).line for hits in scans))
    """
    assert run(code) == ["1"] * 3
