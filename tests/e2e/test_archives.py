"""Folders, compressed files and archives are scanned as they are, and what cannot be is named."""

import bz2
import gzip
import lzma
import os
import random
import subprocess
import tarfile
import zipfile

import pytest
from scanning import (
    COMPRESSORS,
    QUEUE,
    counts,
    full,
    mail_records,  # noqa: F401
    piped_through,
    places,
    tar_of,
    zip_of,
)

LOG = b"starting\n" + full("mail") + b"done\n"
PROGRAM = b"\x7fELF\x02\x01\x01\x00" + bytes(range(256)) + b"\n" + full("text")
ARCHIVERS = {
    "tar": tar_of,
    **{f"tar+{kind}": lambda m, pack=pack: pack(tar_of(m)) for kind, pack in COMPRESSORS.items()},
    "zip": zip_of,
    "zip stored": lambda members: zip_of(members, zipfile.ZIP_STORED),
    "zip bzip2": lambda members: zip_of(members, zipfile.ZIP_BZIP2),
    "zip lzma": lambda members: zip_of(members, zipfile.ZIP_LZMA),
}


def noisy_log(lines):
    """Does not compress well, so that half of the packed bytes hold about half of it."""
    chance = random.Random(1)
    return b"".join(full(f"{chance.getrandbits(256):x}") for _ in range(lines))


def problems_of(errkb, *arguments):
    summary = errkb.json("scan", "--summary", *arguments, status=2)
    return summary, {problem["file"]: problem["cause"] for problem in summary["problems"]}


@pytest.mark.parametrize("kind", COMPRESSORS)
def test_a_compressed_file_is_known_by_its_content(errkb, kind):
    packed = COMPRESSORS[kind](LOG)
    [hit] = errkb.hits(errkb.write("plain.txt", packed))
    assert (hit["file"], hit["line"], hit["byte_offset"]) == ("plain.txt", 2, len("starting\n"))
    assert errkb.hits(stdin=packed) == [{**hit, "file": "-"}]


@pytest.mark.parametrize("kind", COMPRESSORS)
def test_joined_streams_are_one_log_even_within_a_line(errkb, kind):
    parts = [LOG, b"queue sp", b"", b"lit is full\n"]
    hits = errkb.hits(errkb.write("joined", b"".join(map(COMPRESSORS[kind], parts))))
    assert [(hit["line"], hit["captures"]["queue"]) for hit in hits] == [(2, "mail"), (4, "split")]


@pytest.mark.parametrize("name", ["a.gz", "a.zip", "a.tar.xz", "a.png"])
def test_text_is_text_whatever_its_name(errkb, name):
    errkb.write(f"logs/{name}", LOG)
    assert places(errkb.hits("logs")) == [(f"logs/{name}", 2)]


@pytest.mark.parametrize("kind", ARCHIVERS)
def test_hits_name_the_archive_and_the_member(errkb, kind):
    packed = ARCHIVERS[kind]({"node-02/syslog": LOG, "empty": b"", "节点 1/a b.log": full("x")})
    errkb.write("bundle", packed)
    assert places(errkb.hits("bundle")) == [
        ("bundle!node-02/syslog", 2),
        ("bundle!节点 1/a b.log", 1),
    ]
    assert places(errkb.hits(stdin=packed)) == [("-!node-02/syslog", 2), ("-!节点 1/a b.log", 1)]


def test_archives_nest_and_nothing_is_written(errkb):
    node = lzma.compress(tar_of({"./var/syslog.2.gz": gzip.compress(LOG), "../up.log": LOG}))
    errkb.write("in/case.zip", zip_of({"node.tar.xz": node, "inner.zip": zip_of({"a": LOG})}))
    errkb.hits("in")  # Fills the cache of compiled records.
    before = sorted(errkb.folder.rglob("*"))
    summary = errkb.json("scan", "--summary", "in")
    assert [hit["file"] for hit in errkb.hits("in")] == [
        "in/case.zip!node.tar.xz!var/syslog.2.gz",
        "in/case.zip!node.tar.xz!../up.log",
        "in/case.zip!inner.zip!a",
    ]
    assert (summary["files"], summary["bytes"], summary["lines"]) == (3, 3 * len(LOG), 9)
    assert sorted(errkb.folder.rglob("*")) == before


def test_a_members_unfinished_line_does_not_run_into_the_next(errkb):
    errkb.write("a.tar", tar_of({"1": b"queue mail", "2": b" is full\n", "3": full("x")[:-1]}))
    assert places(errkb.hits("a.tar")) == [("a.tar!3", 1)]


def test_paths_and_stdin_are_scanned_in_the_order_given(errkb):
    for name in ("b", "a", "c/2", "c/1"):
        errkb.write(name, LOG)
    hits = errkb.hits("b", "-", "c/", "a", stdin=LOG)
    assert [hit["file"] for hit in hits] == ["b", "-", "c/1", "c/2", "a"]


@pytest.mark.parametrize(
    ("options", "files"),
    [
        (["--include", "*.log"], "a.log b.log.gz old/d.log x.tar!n1/e.log x.tar!n2/f.log"),
        (["--include", "*.txt", "--include", "e.*"], "c.txt x.tar!n1/e.log x.tar!n2/g.txt"),
        (["--include", "*.tar", "--exclude", "n2"], "x.tar!n1/e.log"),
        (["--include", "n2/*.log"], "x.tar!n2/f.log"),
        (["--include", "old/"], "old/d.log"),
        (["--exclude", "old", "--exclude", "*.tar"], "a.log b.log.gz c.txt"),
        (["--include", "*.log", "--exclude", "[a-e].*"], "x.tar!n2/f.log"),
    ],
)
def test_include_and_exclude_reach_into_archives(errkb, options, files):
    for name in ("a.log", "c.txt", "old/d.log"):
        errkb.write(f"logs/{name}", LOG)
    errkb.write("logs/b.log.gz", gzip.compress(LOG))
    errkb.write("logs/x.tar", tar_of(dict.fromkeys(["n1/e.log", "n2/f.log", "n2/g.txt"], LOG)))
    assert [hit["file"] for hit in errkb.hits("logs", *options)] == [
        f"logs/{name}" for name in files.split()
    ]


def test_a_named_file_is_scanned_whatever_the_globs(errkb):
    errkb.write("a.txt", LOG)
    assert len(errkb.hits("--include", "*.log", "--exclude", "a.*", "a.txt", "-", stdin=LOG)) == 2


def test_what_is_left_out_is_no_problem(errkb):
    errkb.write("logs/a.log", LOG)
    errkb.write("logs/cut.gz", gzip.compress(LOG)[:20])
    (errkb.folder / "logs/dangling").symlink_to("nowhere")
    assert len(errkb.hits("--exclude", "*.gz", "--exclude", "dangling", "logs")) == 1


def test_binary_files_are_skipped_and_counted_unless_named(errkb):
    errkb.write("logs/a.log", LOG)
    errkb.write("logs/program", PROGRAM)
    errkb.write("logs/x.zip", zip_of({"program.gz": gzip.compress(PROGRAM)}))
    summary = errkb.json("scan", "--summary", "logs")
    assert (summary["files"], summary["binary_files"], summary["hits"]) == (1, 2, 1)
    assert "2 binary files skipped" in errkb("scan", "--summary", "logs").out
    assert [hit["file"] for hit in errkb.hits("logs/program", "-", stdin=PROGRAM)] == [
        "logs/program",
        "-",
    ]


@pytest.mark.parametrize(
    "content",
    [bytes(100_000) + b"\n" + LOG, LOG + bytes(3000) + b"\n", LOG.decode().encode("utf-16-le")],
    ids=["truncated under its writer", "after a crash", "utf-16"],
)
def test_zero_bytes_do_not_make_a_log_binary(errkb, content):
    errkb.write("logs/a.log", content)
    assert [hit["text"] for hit in errkb.hits("logs")] == ["queue mail is full"]


@pytest.mark.parametrize("kind", [*COMPRESSORS, "tar", "tar+gzip", "zip"])
def test_a_truncated_file_is_named_and_gives_what_it_has(errkb, kind):
    log = noisy_log(8000)
    small_blocks = {"bzip2": lambda data: bz2.compress(data, 1), "lz4": piped_through("lz4", "-B4")}
    pack = {**COMPRESSORS, **small_blocks}.get(kind) or (lambda data: ARCHIVERS[kind]({"m": data}))
    packed = pack(log)
    errkb.write("logs/cut", packed[: len(packed) // 2])
    errkb.write("logs/later.log", LOG)
    done = errkb("scan", "logs", status=2)
    assert done.err.startswith("errkb: logs/cut: ") and done.err.count("\n") == 1
    assert "truncated" in done.err
    *early, last = errkb.hits("logs", status=2)
    assert last["file"] == "logs/later.log"
    assert len(early) > 2000
    assert [hit["text"] for hit in early] == log.decode().splitlines()[: len(early)]


def test_a_damaged_member_spoils_only_itself(errkb):
    members = {"a.log": LOG, "b.gz": gzip.compress(noisy_log(9))[:12], "c.log": LOG}
    summary, problems = problems_of(errkb, errkb.write("x.tar", tar_of(members)))
    assert (list(problems), counts(summary)) == (["x.tar!b.gz"], {QUEUE: 2})


def test_a_format_that_is_not_read_is_named_and_not_taken_for_binary(errkb):
    heads = {"a.7z": b"7z\xbc\xaf\x27\x1c", "b.rar": b"Rar!\x1a\x07\x00", "c.Z": b"\x1f\x9d\x90"}
    heads["d.lz"] = b"LZIP\x01\x0c"
    for name, head in heads.items():
        errkb.write(f"logs/{name}", head + bytes(range(256)))
    summary, problems = problems_of(errkb, "logs")
    assert (list(problems), summary["binary_files"]) == ([f"logs/{name}" for name in heads], 0)
    assert all("unpack it first" in cause for cause in problems.values())


def test_bad_links_are_named_and_the_rest_is_scanned_once(errkb):
    errkb.write("logs/sub/a.log", LOG)
    links = {"dangling": "nowhere", "self": "self", "sub/up": "..", "twin": "sub"}
    for name, target in links.items():
        (errkb.folder / "logs" / name).symlink_to(target)
    os.mkfifo(errkb.folder / "logs/pipe")
    summary, problems = problems_of(errkb, "missing", "logs")
    assert list(problems) == ["missing", "logs/dangling", "logs/self", "logs/sub/up"]
    assert problems["logs/sub/up"] == "a link to a folder that contains it"
    assert counts(summary) == {QUEUE: 1}


def test_an_unreadable_file_or_folder_is_named(errkb):
    for name in ("closed/a.log", "private.log", "public.log"):
        errkb.write(f"logs/{name}", LOG)
    command = [errkb.program, "scan", "logs"]
    if os.geteuid() == 0:  # Root may read anything, unless it gives that up.
        rights = "-dac_override,-dac_read_search"
        command = ["setpriv", f"--bounding-set={rights}", f"--inh-caps={rights}", *command]
    for name in ("closed", "private.log"):
        (errkb.folder / "logs" / name).chmod(0)
    done = subprocess.run(command, capture_output=True, text=True)
    (errkb.folder / "logs/closed").chmod(0o700)
    assert done.stderr.splitlines() == [
        "errkb: logs/closed: Permission denied",
        "errkb: logs/private.log: Permission denied",
    ]
    assert done.returncode == 2 and done.stdout.startswith("logs/public.log:2:")


def test_problems_are_told_in_chinese_too(errkb):
    errkb.write("cut.gz", gzip.compress(LOG)[:-3])
    assert "截断" in errkb("scan", "--lang", "zh", "cut.gz", status=2).err


def test_eight_layers_are_read_and_nine_refused(errkb):
    packed = LOG
    for _ in range(8):
        packed = gzip.compress(packed)
    errkb.write("logs/8", packed)
    errkb.write("logs/9", gzip.compress(packed))
    summary, problems = problems_of(errkb, "logs")
    assert problems == {"logs/9": "not read: archives are nested more than 8 deep"}
    assert counts(summary) == {QUEUE: 1}


@pytest.mark.heavy
def test_a_bomb_is_refused_but_not_a_log_that_gzip_packs_as_well_as_it_can(errkb):
    sixteen_mebibytes = gzip.compress((b"." * 4095 + b"\n") * 4096)
    errkb.write("logs/bomb", gzip.compress(sixteen_mebibytes * 1000))
    errkb.write("logs/dull", sixteen_mebibytes * 130 + gzip.compress(LOG))
    summary, problems = problems_of(errkb, "--no-unknown", "logs")
    assert list(problems) == ["logs/bomb"] and "2000-fold" in problems["logs/bomb"]
    assert counts(summary) == {QUEUE: 1}
    assert summary["bytes"] < 4.1 * 2**30


def test_a_flood_of_members_is_refused(errkb):
    thousand = gzip.compress(tarfile.TarInfo("a").tobuf() * 1000)
    errkb.write("flood", thousand * 150 + gzip.compress(bytes(1024)))
    summary, problems = problems_of(errkb, "flood")
    assert "more than 100000 members" in problems["flood"]
    assert summary["files"] == 100_000


def test_a_window_past_128_mebibytes_is_refused(errkb):
    for bits in (27, 28):
        errkb.write(f"logs/{bits}", piped_through("zstd", "-c", f"--long={bits}")(LOG))
    summary, problems = problems_of(errkb, "logs")
    assert (list(problems), counts(summary)) == (["logs/28"], {QUEUE: 1})


def test_a_tar_header_past_16_mebibytes_is_refused(errkb):
    regions = 5_000_000
    member = tarfile.TarInfo("sparse")
    member.size = 4 * regions + 512
    member.pax_headers = {"GNU.sparse.major": "1", "GNU.sparse.minor": "0"}
    sparse_map = b"%d\n" % regions + b"0\n0\n" * regions
    errkb.write("x.tar", member.tobuf(tarfile.PAX_FORMAT) + sparse_map + bytes(2048))
    assert "more than 16777216 bytes" in problems_of(errkb, "x.tar")[1]["x.tar"]


def test_a_file_lists_a_hundred_problems_and_says_that_there_are_more(errkb):
    members = {f"{index}.gz": gzip.compress(LOG)[:12] for index in range(150)}
    summary, problems = problems_of(errkb, errkb.write("x.tar", tar_of({**members, "z": LOG})))
    assert len(problems) == 101
    assert problems["x.tar"] == "problems after the first 100 are not listed"
    assert counts(summary) == {QUEUE: 1}
