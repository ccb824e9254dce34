"""errkb.dask must give what the command gives, however the logs are shared out."""

import errno
import gzip
import io
import json
import lzma
import os
import signal
import tarfile
import time
import warnings
import zipfile
from pathlib import Path

import errkb as package
import pytest
from conftest import BUILD, record

pytestmark = [pytest.mark.heavy, pytest.mark.foreign_host]

FEBRUARY_2021 = 1_613_000_000
OOM = "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB"


def job_log(steps, stamp_every=40):
    """Stamps are rare and lack a year, so that most hits take theirs from an earlier part."""
    lines = ["queue early is full"]
    for step in range(steps):
        if step % stamp_every == 7:
            day = "Dec 31" if step < steps / 2 else "Jan  1"
            lines.append(f"{day} {step // 60 % 24:02}:{step % 60:02}:00 node1 trainer: step {step}")
        lines.append(f"loss {step / 7:.4f}, 一切正常")
        if step % 9 == 0:
            lines.append(f"队列 queue q{step} is full, password=hunter2x")
        if step % 50 == 3:
            lines += [OOM, f"ERROR the ledger of shard {step} does not balance"]
    return "\n".join(lines) + "\n"


def cri_log(messages):
    return "".join(
        f"2024-03-05T10:{number % 60:02}:00.123456789Z stderr {record_text}\n"
        for number in range(messages)
        for record_text in ("P que", f"P ue m{number} is", "F  full")
    )


def tarball(members):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size, member.mtime = len(content), 1_300_000_000
            archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def zipped(name, content):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(name, content)
    return packed.getvalue()


@pytest.fixture
def logs(errkb):
    """A folder with a log of every form, and a record that only the user's store has."""
    errkb.add(record(workarounds=[{"id": "drain", "action": "Drain it", "success_rate": 0.5}]))
    text = job_log(300)
    raw = text.encode()
    output = {"output_type": "stream", "text": text.splitlines(keepends=True)}
    cell = {"cell_type": "code", "source": ["queue quoted is full"], "outputs": [output]}
    forms = {
        "a.log": job_log(2000, stamp_every=700),
        "a/crlf.log": text.replace("\n", "\r\n"),
        "a-b/no end.log": text + "queue last is full",
        "a/.hidden": "queue hidden is full\n",
        "empty.log": "",
        "utf16.log": text.encode("utf-16"),
        "utf16be.log": text.encode("utf-16-be"),
        "gb18030.log": text.encode("gb18030"),
        "mixed.log": raw + "错误 in another encoding\n".encode("utf-16-le"),
        "cri.log": cri_log(100),
        "long.log": text + "word " * 30_000 + "queue far is full " + "x " * 9_000 + "\n" + text,
        "packed/rotated.log.gz": gzip.compress(raw, compresslevel=0),
        "packed/no-suffix": lzma.compress(raw),
        "packed/bundle.tar": tarball({"n1/syslog": raw, "n2/core": b"\x7fELF" + raw}),
        "packed/nested.zip": zipped("in.tgz", gzip.compress(tarball({"n3/syslog": raw}))),
        "run.ipynb": json.dumps({"cells": [cell]}, indent=1),
        "model.bin": b"\x7fELF\n" + raw,
        os.fsdecode(b"odd [\xff].log"): text,
    }
    for name, content in forms.items():
        os.utime(errkb.write(f"logs/{name}", content), (FEBRUARY_2021, FEBRUARY_2021))
    Path("logs/link.log").symlink_to("a/crlf.log")
    Path("logs/z-again").symlink_to("a")
    os.mkfifo("logs/pipe")
    return "logs"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Two worker processes, that are not told of the user's store."""
    import dask
    from distributed import LocalCluster

    home = tmp_path_factory.mktemp("workers")
    # A loaded machine must not pass for a dead worker.
    patient = {"comm.timeouts.connect": "300s", "scheduler.worker-ttl": None}
    with (
        dask.config.set({f"distributed.{key}": value for key, value in patient.items()}),
        LocalCluster(
            n_workers=2,
            threads_per_worker=2,
            processes=True,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            env={"ERRKB_DB": str(home / "none.db"), "ERRKB_LIBRARY": str(BUILD / "liberrkb.so")},
            local_directory=str(home),
        ) as started,
    ):
        yield started


@pytest.fixture
def on_cluster(cluster):
    from distributed import Client

    with Client(cluster) as client:
        client.wait_for_workers(2, timeout=300)
        yield client


def rows_of(frame):
    """In the command's own form."""
    import pandas

    rows = frame.to_dict("records")
    for row in rows:
        row["time"] = None if pandas.isna(row["time"]) else row["time"].isoformat()
        ends = row.pop("span_begin"), row.pop("span_end")
        row["span"] = [len(row["text"][:end].encode()) for end in ends]
    return rows


def scanned(paths, **options):
    return rows_of(package.dask.scan(paths, **options).compute())


@pytest.mark.filterwarnings("ignore::errkb.InputWarning")
class TestOnACluster:
    def test_hits_equal_the_commands(self, errkb, logs, on_cluster):
        expected = errkb.hits(logs)
        frame = package.dask.scan(logs, blocksize=5000)
        assert frame.npartitions > 80
        assert rows_of(frame.compute()) == expected
        assert {hit["id"] for hit in expected} > {"app/queue-full"}
        assert {"2020", "2021", "2010"} < {(hit["time"] or "")[:4] for hit in expected}
        assert "logs/packed/nested.zip!in.tgz!n3/syslog" in {hit["file"] for hit in expected}

    def test_the_summary_equals_the_commands(self, errkb, logs, on_cluster):
        errkb("report", "app/queue-full", "drain", "--worked")
        expected = errkb.json("scan", "--summary", logs)
        assert package.dask.summarize(logs, blocksize=5000).to_dict() == expected
        assert expected["unknown"] and expected["warnings"] and expected["binary_files"] == 2

    def test_each_worker_compiles_the_records_once(self, errkb, on_cluster):
        def compilations():
            from errkb._dask_tasks import _compile

            return _compile.cache_info().misses

        errkb.add(record("app/only-here", "loss 1"))
        errkb.write("job.log", job_log(2000))
        before = on_cluster.run(compilations)
        assert scanned("job.log", blocksize=3000) == errkb.hits("job.log")
        after = on_cluster.run(compilations)
        assert max(after[worker] - before[worker] for worker in before) == 1

    def test_a_file_that_cannot_be_read_warns_the_client(self, errkb, on_cluster):
        errkb.write("more/good.log", job_log(100))
        errkb.write("more/gone.log", job_log(300))
        frame = package.dask.scan("more", blocksize=3000)
        strict = package.dask.scan("more", blocksize=3000, strict=True)
        Path("more/gone.log").unlink()
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            assert rows_of(frame.compute()) == errkb.hits("more")
            wait_until(lambda: any(it.category is package.InputWarning for it in caught))
        told = [str(it.message) for it in caught if it.category is package.InputWarning]
        assert told == ["more/gone.log: No such file or directory"]
        with pytest.raises(package.FileError, match="more/gone.log: No such file") as raised:
            strict.compute()
        assert raised.value.problems[0].file == "more/gone.log"

    @pytest.mark.parametrize("call", ["scan", "summarize"])
    def test_a_worker_killed_midway_changes_nothing(self, errkb, on_cluster, call):
        from concurrent.futures import ThreadPoolExecutor

        import stalling_files

        errkb.add(record())
        errkb.write("big.log", job_log(3000, stamp_every=900))
        victim, path = Path("victim").absolute(), str(Path("big.log").absolute())
        options = {"blocksize": 4000, "storage_options": {"victim": str(victim)}}
        workers = set(on_cluster.run(os.getpid).values())
        with ThreadPoolExecutor(1) as pool:
            function = scanned if call == "scan" else package.dask.summarize
            result = pool.submit(function, stalling_files.PREFIX + path, **options)
            wait_until(lambda: victim.is_symlink() or result.done())
            assert not result.done(), result.result()
            pid = int(str(victim.readlink()))
            assert pid in workers
            os.kill(pid, signal.SIGKILL)
            found = result.result(timeout=300)
        found = found if call == "scan" else found.to_dict()
        expected = errkb.hits(path) if call == "scan" else errkb.json("scan", "--summary", path)
        assert json.loads(json.dumps(found).replace(stalling_files.PREFIX, "")) == expected


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.filterwarnings("ignore::errkb.InputWarning")
class TestWithoutACluster:
    @pytest.mark.parametrize("blocksize", [3331, "20 kB", "128MiB"])
    def test_the_blocksize_changes_nothing(self, errkb, logs, blocksize):
        assert scanned(logs, blocksize=blocksize) == errkb.hits(logs)
        summary = package.dask.summarize(logs, blocksize=blocksize)
        assert summary.to_dict() == errkb.json("scan", "--summary", logs)

    @pytest.mark.parametrize(
        ("options", "flags"),
        [
            ({"severity": "error"}, ["--severity", "error"]),
            ({"severity": "info"}, ["--severity", "info"]),
            ({"redact": True}, ["--redact"]),
            ({"encoding": "latin1"}, ["--encoding", "latin1"]),
            ({"include": "syslog"}, ["--include", "syslog"]),
            ({"exclude": ["a", "n1", "u*"]}, ["--exclude=a", "--exclude=n1", "--exclude=u*"]),
            ({"lang": "zh"}, ["--lang", "zh"]),
        ],
    )
    def test_options_are_the_commands(self, errkb, logs, options, flags):
        assert scanned(logs, blocksize=9000, **options) == errkb.hits(logs, *flags)
        summary = package.dask.summarize(logs, blocksize=9000, **options)
        assert summary.to_dict() == errkb.json("scan", "--summary", logs, *flags)

    def test_a_baseline_and_no_unknown(self, errkb, logs):
        errkb.write("before.json", errkb.json("scan", "--summary", "logs/cri.log"))
        summary = package.dask.summarize(logs, baseline=Path("before.json"), blocksize=9000)
        assert summary.to_dict() == errkb.json("scan", "--baseline", "before.json", logs)
        summary = package.dask.summarize(logs, unknown=False, blocksize=9000)
        assert summary.to_dict() == errkb.json("scan", "--summary", "--no-unknown", logs)

    @pytest.mark.parametrize(
        ("given", "typed"),
        [
            ("logs/m*", ["logs/mixed.log", "logs/model.bin"]),
            ("./logs/a*", ["./logs/a", "./logs/a-b", "./logs/a.log"]),
            ("l*/a/*.log", ["logs/a/crlf.log"]),
            ("logs/**/*.gz", ["logs/packed/rotated.log.gz"]),
            ("logs/packed/**", ["logs/packed"]),
            ("logs/a-b/*", ["logs/a-b/no end.log"]),
            ("logs/a/", ["logs/a/"]),
            ([Path("logs/cri.log"), "logs/a", "logs/cri.log"], None),
            (os.fsdecode(b"logs/odd [\xff].log"), [os.fsdecode(b"logs/odd [\xff].log")]),
        ],
    )
    def test_a_glob_is_the_paths_that_it_matches(self, errkb, logs, given, typed):
        assert scanned(given, blocksize=9000) == errkb.hits(*typed or given)

    def test_another_file_system(self, errkb):
        import fsspec

        errkb.add(record())
        errkb.write("job/a.log", job_log(500))
        errkb.write("job/n1/b.gz", gzip.compress(job_log(50).encode()))
        memory = fsspec.filesystem("memory")
        memory.put("job", "/job", recursive=True)
        try:
            expected = [hit | {"file": "memory://" + hit["file"]} for hit in errkb.hits("job")]
            assert scanned("memory://job", blocksize=2000) == expected
            assert scanned("memory://j*", blocksize=2000) == expected
            assert scanned("memory://job/*", blocksize=2000) == expected
        finally:
            memory.rm("/job", recursive=True)

    def test_the_frame_is_an_ordinary_one(self, errkb, logs):
        from dask.dataframe.utils import assert_eq

        frame = package.dask.scan(logs, blocksize=20_000)
        alone = package.scan(Path(logs)).to_pandas()
        assert_eq(frame, alone, check_index=False, check_categorical=False, sort_results=False)
        counts = frame.groupby("id", observed=True).size().compute()
        assert counts.to_dict() == alone["id"].value_counts().to_dict()
        assert len(frame[frame.severity >= "error"]) == (alone.severity >= "error").sum()
        assert frame.sort_values("line").compute().captures.iloc[-1] == {"queue": "q1998"}
        assert frame.partitions[4].compute().line.min() > 1000

    def test_a_file_has_a_bounded_number_of_parts(self, errkb):
        errkb.write("job.log", job_log(300))
        assert package.dask.scan("job.log", blocksize=1).npartitions == 1000

    def test_no_hits_and_no_files(self, errkb):
        Path("none").mkdir()
        frame = package.dask.scan("none").compute()
        assert frame.empty and list(frame) == list(package.scan("quiet").to_pandas())
        expected = errkb.json("scan", "--summary", "none", status=1)
        assert package.dask.summarize("none").to_dict() == expected

    def test_the_records_are_those_of_the_knowledge_base_at_the_call(self, errkb):
        errkb.write("job.log", job_log(100))
        errkb.write("catalog/app/loss.json", record("app/loss", "loss 1"))
        errkb.add(record())
        for kb, flags in [
            (package.KnowledgeBase(builtin=False), ["--no-builtin"]),
            (package.KnowledgeBase(catalog="catalog"), ["--catalog", "catalog"]),
        ]:
            assert scanned("job.log", kb=kb) == errkb.hits("job.log", *flags)
        frame, expected = package.dask.scan("job.log"), errkb.hits("job.log")
        errkb("remove", "app/queue-full")
        assert rows_of(frame.compute()) == expected
        assert scanned("job.log") == errkb.hits("job.log") != expected


def test_problems_are_the_commands(errkb):
    errkb.write("logs/good.log", OOM)
    errkb.write("logs/short.gz", gzip.compress(job_log(500).encode(), compresslevel=0)[:9000])
    Path("logs/dangling").symlink_to("nowhere")
    Path("logs/knot").symlink_to("knot")
    expected = errkb.json("scan", "--summary", "logs", status=2)
    assert len(expected["problems"]) == 3
    with pytest.warns(package.InputWarning, match="logs/"):
        assert package.dask.summarize("logs", blocksize=2000).to_dict() == expected
    with pytest.warns(package.InputWarning, match="logs/"):
        assert scanned("logs", blocksize=2000) == errkb.hits("logs", status=2)
    with pytest.raises(package.FileError, match="logs/dangling: No such file"):
        package.dask.summarize("logs", strict=True)


def test_a_link_to_a_folder_above_is_a_problem(errkb):
    errkb.write("logs/good.log", OOM)
    Path("logs/up").symlink_to(".")
    with pytest.warns(package.InputWarning, match="logs/up: "):
        assert scanned("logs") == errkb.hits("logs", status=2)


@pytest.mark.parametrize(
    ("failure", "cause"),
    [
        (PermissionError("not yours"), "Permission denied"),
        (OSError(errno.EIO, "bad block"), "Input/output error"),
        (ConnectionResetError(errno.ECONNRESET, "try again"), None),
        (RuntimeError("try again"), None),
    ],
)
def test_only_a_files_own_fault_is_passed_over(errkb, monkeypatch, failure, cause):
    from fsspec.implementations.local import LocalFileSystem

    def refuse(*_, **__):
        raise failure

    errkb.write("job.log", job_log(300))
    monkeypatch.setattr(LocalFileSystem, "_open", refuse)
    if cause is None:
        with pytest.raises(type(failure), match="try again"):
            package.dask.summarize("job.log", blocksize=2000)
        return
    with pytest.warns(package.InputWarning):
        summary = package.dask.summarize("job.log", blocksize=2000)
    assert [problem.message for problem in summary.problems] == [f"job.log: {cause}"]
    assert summary.files == 0


@pytest.mark.parametrize("call", ["scan", "summarize"])
@pytest.mark.parametrize(
    ("paths", "options", "kind", "message"),
    [
        ("absent.log", {}, "MissingFileError", "absent.log: No such file"),
        ("*.txt", {}, "MissingFileError", r"\*.txt: nothing matches"),
        ("", {}, "ArgumentError", "empty"),
        ("job.log", {"blocksize": 0}, "ArgumentError", "blocksize"),
        ("job.log", {"blocksize": "big"}, "ArgumentError", "blocksize"),
        ("job.log", {"encoding": "klingon"}, "ArgumentError", "unknown encoding"),
        ("job.log", {"severity": "dire"}, "ArgumentError", "severity"),
    ],
)
def test_a_wrong_call_is_refused_at_once(errkb, call, paths, options, kind, message):
    errkb.write("job.log", OOM)
    with pytest.raises(getattr(package, kind), match=message):
        getattr(package.dask, call)(paths, **options)
