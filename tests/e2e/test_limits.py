"""The rows of docs/limits.md: input just inside a limit works, and input past it is refused."""

import gzip
import json
import lzma
import os
import pickle
import struct
import subprocess
import tarfile
import zipfile
import zlib

import pytest
from capping import MIB, cap
from conftest import record
from lsp_client import framed
from scanning import piped_through, tar_of, zip_of
from serving import OUT_OF_MEMORY, serving

pytestmark = pytest.mark.unsanitized
LINE = "queue mail is full\n"


@pytest.fixture(autouse=True)
def capped(errkb):
    cap(errkb)


def nested(depth, inside="1"):
    return "[" * depth + inside + "]" * depth


def imports(errkb, document):
    errkb("import", errkb.write("records.json", document))


def refusal(errkb, document):
    return errkb("import", errkb.write("records.json", document), status=2).err


# Logs


def test_a_line_may_be_longer_than_the_memory(errkb):
    errkb.add(record(regex=r"begin x+ end"))
    longest_match = b"begin " + b"x" * (8 * 1024 - 10) + b" end"
    errkb.write("line.gz", gzip.compress(b"." * MIB) * 450 + gzip.compress(longest_match + b"."))
    [hit] = errkb.hits("--no-builtin", "-j2", "line.gz")
    assert (hit["line"], hit["byte_offset"]) == (1, 450 * MIB)
    assert len(hit["text"]) < 9 * 1024


def test_only_the_start_of_a_paste_is_mended(errkb):
    errkb.add(record(regex="^queue mail is full$"))
    for kib, found in [(127, 1), (129, 0)]:
        paste = "all is well now\n" * 64 * kib + "> " + LINE + LINE.replace("mail", "junk")
        assert len(errkb.ids(paste, "--no-builtin")) == found
    assert errkb.ids("all is well now\n" * 64 * 129 + LINE, "--no-builtin") == ["app/queue-full"]


def test_a_json_line_nested_too_deeply_is_matched_as_it_stands(errkb):
    errkb.add(record(regex="^queue mail is full$"), record("app/raw", r'"message":"queue'))
    for depth, found in [(63, "app/queue-full"), (64, "app/raw"), (30_000, "app/raw")]:
        line = '{"a":' + nested(depth) + ',"message":"queue mail is full"}\n'
        assert errkb.hits("--no-builtin", stdin=line)[0]["id"] == found


def test_a_notebook_may_nest_without_end(errkb):
    errkb.add(record())
    cell = '{"metadata": ' + nested(5_000_000) + ', "outputs": [{"text": ["queue a is full"]}]}'
    name = errkb.write("deep.ipynb", '{\n "cells": [\n' + cell + '],\n "nbformat": 4\n}\n')
    assert [hit["id"] for hit in errkb.hits("--no-builtin", name)] == ["app/queue-full"]


# Archives


def zip_with(method, stored, content):
    """A zip whose first member is stored as given, and whose second is a plain log."""
    packed = bytearray(zip_of({"first": stored, "second": LINE.encode()}, zipfile.ZIP_STORED))
    struct.pack_into("<H", packed, 8, method)
    struct.pack_into("<III", packed, 14, zlib.crc32(content), len(stored), len(content))
    return bytes(packed)


def xz_asking_for(window_mib, content):
    """Packed with a small window, since the encoder would take ten times the large one."""
    packed = bytearray(lzma.compress(content, preset=0))
    packed[16] = 2 * ((window_mib * MIB).bit_length() - 13)
    struct.pack_into("<I", packed, 20, zlib.crc32(packed[12:20]))
    return bytes(packed)


def lzma_asking_for(window_mib, content):
    packed = lzma.compress(content, lzma.FORMAT_ALONE, preset=0)
    return struct.pack("<HHBI", 0x1409, 5, packed[0], window_mib * MIB) + packed[13:]


def zstd_asking_for(window_mib, content):
    packed = bytearray(piped_through("zstd", "-c")(content))
    packed[5] = ((window_mib * MIB).bit_length() - 11) << 3
    return bytes(packed)


@pytest.mark.parametrize(
    "method, pack", [(14, lzma_asking_for), (93, zstd_asking_for), (95, xz_asking_for)]
)
def test_the_window_of_a_zip_member(errkb, method, pack):
    errkb.add(record())
    content = LINE.encode() * 3
    for window_mib, files in [(128, ["first"] * 3 + ["second"]), (256, ["second"])]:
        name = errkb.write("x.zip", zip_with(method, pack(window_mib, content), content))
        done = errkb("scan", "--format", "jsonl", name, status=0 if window_mib == 128 else 2)
        hits = [json.loads(line)["file"] for line in done.out.splitlines()]
        assert hits == ["x.zip!" + file for file in files]
    assert "x.zip!first: not read: the " in done.err and "more than 128 MiB of memory" in done.err
    errkb.write("x.zip", zip_with(method, pack(2048, content), content))
    assert len(errkb.hits("--exclude", "first", "x.zip")) == 1


def test_the_window_of_a_compressed_file(errkb):
    errkb.add(record())
    assert errkb.hits(errkb.write("x.xz", xz_asking_for(128, LINE.encode())))
    for packed in (xz_asking_for(2048, LINE.encode()), zstd_asking_for(256, LINE.encode())):
        assert "more than 128 MiB" in errkb("scan", errkb.write("x", packed), status=2).err


def layers(count):
    packed = LINE.encode()
    for _ in range(count):
        packed = zip_of({"a": packed})
    return packed


def members(count):
    thousand = gzip.compress(tarfile.TarInfo("a").tobuf() * 1000)
    return thousand * (count // 1000) + gzip.compress(tar_of({"log": LINE.encode()}))


def long_header(regions):
    member = tarfile.TarInfo("sparse")
    sparse_map = (b"%d\n" % (regions + 1) + b"0\n0\n" * regions + b"0\n%d\n" % len(LINE)).ljust(
        (4 * regions // 512 + 2) * 512 - 512, b"\0"
    )
    member.size = len(sparse_map) + len(LINE)
    member.pax_headers = {"GNU.sparse.major": "1", "GNU.sparse.minor": "0"}
    return member.tobuf(tarfile.PAX_FORMAT) + sparse_map + LINE.encode().ljust(2048, b"\0")


def expanding(mebibytes):
    """What is excluded is unpacked but not searched."""
    member = tarfile.TarInfo("zeros")
    member.size = mebibytes * MIB
    frames = [member.tobuf(), bytes(MIB), tar_of({"log": LINE.encode()})]
    head, zeros, rest = map(piped_through("zstd", "-c"), frames)
    return head + zeros * mebibytes + rest


@pytest.mark.parametrize(
    "make, inside, past, message",
    [
        (layers, 8, 9, "nested more than 8 deep"),
        (members, 99_000, 100_000, "more than 100000 members"),
        (long_header, 4_000_000, 5_000_000, "more than 16777216 bytes"),
        pytest.param(expanding, 2040, 100_000, "more than 2000-fold", marks=pytest.mark.heavy),
    ],
)
def test_archives(errkb, make, inside, past, message):
    errkb.add(record())
    options = ("--no-builtin", "-j1", "--exclude", "zeros")
    assert len(errkb.hits(*options, errkb.write("inside", make(inside)))) == 1
    assert message in errkb("scan", *options, errkb.write("past", make(past)), status=2).err


def test_the_problems_of_an_archive(errkb):
    damaged = gzip.compress(LINE.encode())[:-4]
    name = errkb.write("x.tar", tar_of({f"{number}.gz": damaged for number in range(150)}))
    problems = errkb("scan", "--no-builtin", name, status=2).err
    assert problems.count("truncated") == 100 and "after the first 100 are not listed" in problems


# Records


@pytest.mark.parametrize(
    "inside, past, message",
    [
        ("q" * 8192, "q" * 8193, "1 to 8192 characters"),
        ("(" * 100 + "q" + ")" * 100, "(" * 101 + "q" + ")" * 101, "nested over 100 deep"),
        ("q{1,65535}", "q{1,65536}", "a count is above 65535"),
        ("(?:q+r?){1,500}", "((?:q+r?){1,1000}){1,1000}", "regular expression is too large"),
    ],
    ids=["length", "nesting", "count", "written out"],
)
def test_patterns(errkb, inside, past, message):
    imports(errkb, record(regex=inside))
    assert errkb.ids("q" * 8192, "--no-builtin") == ["app/queue-full"]
    assert message in refusal(errkb, record(regex=past))


@pytest.mark.parametrize(
    "key, item",
    [
        ("patterns", lambda number: f"queue {number} has burst"),
        ("aliases", lambda number: f"burst queue {number}"),
        ("workarounds", lambda number: {"action": f"Do {number}"}),
        ("dead_ends", lambda number: {"action": f"Do {number}"}),
    ],
)
def test_the_lists_of_a_record(errkb, key, item):
    imports(errkb, record(**{key: [item(number) for number in range(500)]}))
    assert errkb.ids(LINE, "--no-builtin") == ["app/queue-full"]
    longer = record(**{key: [item(number) for number in range(501)]})
    assert f"{key}: expected at most 500 items, found 501" in refusal(errkb, longer)


@pytest.mark.heavy
def test_the_size_of_a_record(errkb):
    imports(errkb, record(notes="x" * (16 * MIB - 200)))
    assert len(errkb("export").out) > 16 * MIB - 200
    assert "record is larger than 16 MiB" in refusal(errkb, record(notes="x" * 16 * MIB))


def test_the_values_of_a_record(errkb):
    imports(errkb, record(notes=[0] * 99_995))
    assert "holds over 100000 values" in refusal(errkb, record(notes=[0] * 99_996))


def test_conditions_and_what_they_copy(errkb):
    def copying(times):
        first = {"id": "first", "action": "One", "when": {"seen": ["app/" + "x" * 96] * 1000}}
        second = {"action": "Two", "when": {"all": [{"same_as": "first"}] * times}}
        return record(workarounds=[first, second])

    imports(errkb, copying(9))
    assert errkb.ids(LINE, "--no-builtin") == ["app/queue-full"]
    for times in (10, 40_000):
        assert "same_as copies, are larger than 1 MiB" in refusal(errkb, copying(times))


def test_the_nesting_of_conditions(errkb):
    def negated(times):
        when = json.loads('{"not":' * times + '{"os": "linux"}' + "}" * times)
        return record(workarounds=[{"action": "One", "when": when}])

    imports(errkb, negated(60))
    assert errkb.ids(LINE, "--no-builtin") == ["app/queue-full"]
    assert "nested over 64 deep" in refusal(errkb, negated(61))


def test_the_keys_of_an_object(errkb):
    imports(errkb, record(notes=dict.fromkeys(map(str, range(10_000)))))
    assert "over 10000 keys" in refusal(errkb, record(notes=dict.fromkeys(map(str, range(10_001)))))


def test_a_log_imported_by_mistake_lists_only_so_many_problems(errkb):
    lines = errkb("import", errkb.write("app.jsonl", '{"msg": 1}\n' * 300_000), status=2).err
    assert lines.rstrip().endswith("problems after the first 10000 are not listed")
    assert lines.count("\n") < 10_010


READERS = {
    "records and outcomes": ("import", "in/file.json"),
    "a summary": ("merge", "in/file.json"),
    "a baseline": ("scan", "--summary", "--baseline", "in/file.json", "-"),
    "rules": ("diagnose", "--rules", "in", "-"),
}


@pytest.mark.parametrize("reader", READERS)
def test_the_nesting_of_json_files(errkb, reader):
    for depth in (64, 1_000_000):
        errkb.write("in/file.json", '{"a":' + nested(depth) + ',"b":1}')
        assert "nested over 64 deep" in errkb(*READERS[reader], status=2).err
    errkb.write("in/file.json", '{"a":' + nested(63) + ',"b":1}')
    assert "nested" not in errkb(*READERS[reader], status=2).err


@pytest.mark.parametrize("reader", READERS)
def test_the_size_of_json_files(errkb, reader):
    os.truncate(errkb.write("in/file.json", ""), 1024 * MIB + 1)
    assert "file.json: over 1 GiB, too large" in errkb(*READERS[reader], status=2).err


@pytest.mark.heavy
@pytest.mark.parametrize("path", ["-", "/dev/stdin"])
def test_records_that_never_end(errkb, path):
    cap(errkb, memory_mib=3300)
    with subprocess.Popen(["yes", " " * 4000], stdout=subprocess.PIPE) as endless:
        done = subprocess.run(
            [errkb.program, "import", path], stdin=endless.stdout, capture_output=True, text=True
        )
    assert done.returncode == 2 and "over 1 GiB, too large" in done.stderr


def test_the_samples_of_a_draft(errkb):
    samples = [f"queue {number} is full" for number in range(101)]
    errkb("new", *samples[:100])
    errkb("new", "full " * 199 + "queue")
    for past in (samples + ["one more is full"], ["full " * 200 + "q"]):
        assert "at most 100 sample lines of at most 1000 bytes" in errkb("new", *past, status=2).err


# The evidence of a job


def read_dump(errkb, content):
    """Nothing where it is taken, else the refusal."""
    done = errkb("diagnose", "--no-builtin", errkb.write("trace_0", content), status=None)
    assert done.returncode == (2 if done.err else 0)
    return done.err


def as_json(dump):
    return json.dumps(dump).encode()


def as_pickle(dump):
    return pickle.dumps(dump, 2)


@pytest.mark.parametrize("write", [as_json, as_pickle])
def test_the_shape_of_a_dump(errkb, write):
    def holding(value):
        return read_dump(errkb, write({"pg_config": {}, "more": value, "entries": []}))

    assert not holding(json.loads(nested(63)))
    assert "nested over 64 deep" in holding(json.loads(nested(64)))
    assert not holding(dict.fromkeys(map(str, range(10_000))))
    assert "over 10000 keys" in holding(dict.fromkeys(map(str, range(10_001))))


def test_a_json_dump_of_many_entries_takes_no_quadratic_time(errkb):
    assert not read_dump(errkb, as_json({"pg_config": {}, "entries": [{}] * 500_000}))


@pytest.mark.heavy
@pytest.mark.parametrize("write", [as_json, as_pickle])
def test_the_values_of_a_dump(errkb, write):
    cap(errkb, memory_mib=1200)
    assert not read_dump(errkb, write({"pg_config": {}, "more": [0] * 7_999_000}))
    assert "over 8000000 values" in read_dump(
        errkb, write({"pg_config": {}, "more": [0] * 8 * 10**6})
    )


@pytest.mark.parametrize(
    "opcode", [b"(", b"h\0", pytest.param(b"\x94", marks=pytest.mark.heavy)], ids=repr
)
def test_a_pickle_of_bookkeeping_alone(errkb, opcode):
    cap(errkb, memory_mib=600)
    assert "over 8000000 values" in read_dump(errkb, b"\x80\4]\x94" + opcode * 40_000_000 + b".")


def test_the_text_that_a_pickle_repeats(errkb):
    def repeating(times):
        return read_dump(errkb, as_pickle({"pg_config": {}, "more": ["x" * MIB] * times}))

    assert not repeating(255)
    assert "over 256 MiB of text" in repeating(100_000)


def test_a_pickle_with_keys_within_keys(errkb):
    assert "a key holds a dict" in read_dump(errkb, b"\x80\2" + b"}" * 60 + b"Ns" * 59 + b".")


def test_the_ranks_that_a_dump_lists(errkb):
    groups = {str(number): {"ranks": "0-131071"} for number in range(5000)}
    assert "over 8000000 ranks" in read_dump(errkb, as_json({"pg_config": groups}))


@pytest.mark.heavy
def test_the_size_of_a_dump(errkb):
    cap(errkb, memory_mib=1200)
    blanks = gzip.compress(b" " * MIB)
    head = gzip.compress(b'{"pg_config": {}}'.ljust(MIB))
    assert not read_dump(errkb, head + blanks * 255)
    assert "over 256 MiB, too large for a dump" in read_dump(errkb, head + blanks * 1500)


def test_an_error_file_nested_too_deeply_is_read_as_text(errkb):
    errkb.add(record())
    content = '{"message": {"message": "queue a is full",\n"a":' + nested(10**6) + ',"b":1,"c":2}}'
    verdict = errkb.json("diagnose", errkb.write("error.json", content))
    assert verdict["root"]["id"] == "app/queue-full"


def test_a_list_of_nodes(errkb):
    errkb("diagnose", "--nodes", "n[1-131072]", "-", stdin=LINE)
    for nodes in ("n[0-131072]", "n[1-999999999]", "a[1-999]b[1-999]"):
        refused = errkb("diagnose", "--nodes", nodes, "-", stdin=LINE, status=2)
        assert "at most 131072 names" in refused.err


@pytest.mark.parametrize(
    "head, line",
    [
        ("", "SLURM_JOB_NODELIST=n{}x[1-999999999]"),
        ("", "SLURM_JOB_NODELIST=n[1-100000]"),
        ("", "SLURM_JOB_NODELIST=n{}x[1-100000]"),
        ("", "srun: error: n{}: tasks 0-999999999: Exited with exit code 1"),
        ("JobID|State|ExitCode|NodeList\n", "7.{}|RUNNING|0:0|n[1-100000]"),
    ],
)
def test_lists_in_a_log_do_not_multiply_the_work(errkb, head, line):
    log = head + "".join(line.format(number) + "\n" for number in range(5000)) + OUT_OF_MEMORY
    assert errkb.json("diagnose", "-", stdin=log)["sub_domain"] == "gpu_memory"


def test_the_tasks_that_srun_lists(errkb):
    def evidence(*lists):
        log = "".join(f"srun: error: n1: tasks {tasks}: Killed\n" for tasks in lists)
        return errkb.json("diagnose", "-", stdin=log)

    assert evidence("0-4095") != evidence("0-4096") == evidence("0-131071")
    assert evidence(*["0-4095"] * 5000) == evidence(*["0-4095"] * 33)


# The servers


def test_a_message_to_the_language_server(errkb):
    cap(errkb, memory_mib=200)
    request = {"id": 1, "method": "initialize", "params": {"capabilities": {}}}
    with subprocess.Popen(
        [errkb.program, "lsp", "--no-builtin"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as server:
        server.stdin.write(b"Content-Length: %d\r\n\r\n" % (257 * MIB))
        for _ in range(257):
            server.stdin.write(b" " * MIB)
        answers, _ = server.communicate(framed(request))
    assert answers.index(b"over 256 MiB") < answers.index(b"serverInfo")


def test_the_body_of_a_request(errkb):
    with serving(errkb, "-j", "2") as service:
        largest = OUT_OF_MEMORY.rjust(64 * MIB, " ").encode()
        assert service.post("/v1/match", largest).json["matches"]
        refused = service.wire().post(f"Content-Length: {64 * MIB + 1}", "Expect: 100-continue")
        answer = refused.answer()
        assert answer.refusal == (413, "body_too_large") and "64 MiB" in answer.json["error"]
        assert service.get("/healthz", X="a" * 16_000).status == 200
        assert service.get("/healthz", X="a" * 16_384).refusal == (431, "head_too_large")
