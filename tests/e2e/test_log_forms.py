"""One error, saved as people save logs, gives the same record and line."""

import gzip
import os

import pytest
from conftest import record

ENGLISH, CHINESE = "No space left on device", "设备上没有空间"
LOG = "开始复制\ncopying 3 files\ncp: 写入 'a.bin' 出错: {}\ndone\n"


def coloured(message):
    return f"\x1b[1;31m{message[:4]}\x1b[0m\x1b[K{message[4:]}"


# Each gives the file, and the bytes in it that the message became.
FORMS = {
    "plain": lambda m: (LOG.format(m).encode(), m.encode()),
    "crlf": lambda m: (LOG.format(m).replace("\n", "\r\n").encode(), m.encode()),
    "progress": lambda m: (
        LOG.format(m + "\r 90%").replace("cp:", " 10%\r 50%\rcp:").replace("3", "1\r2").encode(),
        m.encode(),
    ),
    "colour": lambda m: (LOG.format(coloured(m)).encode(), coloured(m)[7:].encode()),
    "bom": lambda m: (LOG.format(m).encode("utf-8-sig"), m.encode()),
    "powershell": lambda m: (
        LOG.format(m).replace("\n", "\r\n").encode("utf-16"),
        m.encode("utf-16-le"),
    ),
    "utf-16-le": lambda m: (LOG.format(m).encode("utf-16-le"), m.encode("utf-16-le")),
    "utf-16-be": lambda m: (LOG.format(m).encode("utf-16-be"), m.encode("utf-16-be")),
    "utf-32": lambda m: (LOG.format(m).encode("utf-32"), m.encode("utf-32-le")),
    "gbk": lambda m: (LOG.format(m).encode("gbk"), m.encode("gbk")),
    "gb18030": lambda m: (LOG.format(m + " 😀").encode("gb18030"), m.encode("gb18030")),
    "broken": lambda m: (
        LOG.format(m).encode().replace(b"a.bin", b"\xff\xc3(\xe2\x82"),
        m.encode(),
    ),
    "nul": lambda m: (
        b"\0" * 3000 + LOG.format(m).encode().replace(b"cp:", b"\0cp:\0"),
        m.encode(),
    ),
    "no final newline": lambda m: (LOG.format(m).removesuffix("\ndone\n").encode(), m.encode()),
}


@pytest.mark.parametrize("message", [ENGLISH, CHINESE])
@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_record_line_and_bytes(errkb, form, message):
    content, saved = FORMS[form](message)
    [hit] = errkb.hits(errkb.write("job.log", content))
    assert (hit["id"], hit["line"]) == ("linux/no-space-left", 3)
    assert errkb("scan", "job.log").err == ""
    assert hit["text"].encode()[slice(*hit["span"])] == message.encode()
    assert content[hit["byte_offset"] :][: hit["byte_length"]] == saved
    [match] = errkb.matches(content)
    assert (match["id"], match["line"], match["text"]) == (hit["id"], 3, hit["text"])


def test_a_line_of_100_megabytes(errkb):
    content = (
        LOG.format("x " * 25_000_000 + ENGLISH + " y" * 25_000_000).encode() + ENGLISH.encode()
    )
    first, second = errkb.hits("-", stdin=content)
    assert (first["id"], first["line"], second["line"]) == ("linux/no-space-left", 3, 5)
    assert first["byte_offset"] == content.index(ENGLISH.encode())
    assert ENGLISH in first["text"] and len(first["text"]) < 1000


def test_encoding_overrides_detection(errkb):
    errkb.add(record(regex="磁碟已滿"))
    assert errkb.ids("磁碟已滿".encode("big5")) == []
    assert errkb.ids("磁碟已滿".encode("big5"), "--encoding", "big5") == ["app/queue-full"]
    assert "klingon" in errkb("match", "x", "--encoding", "klingon", status=2).err


def test_anchors_and_classes_stay_within_a_line(errkb):
    errkb.add(
        record("a/end", "halted$"), record("a/gap", r"left\s+right"), record("a/any", "from[^!]*to")
    )
    log = "halted\r\nleft\nright\nfrom\r\nto\n"
    assert [(hit["id"], hit["line"]) for hit in errkb.hits(stdin=log)] == [("a/end", 1)]


def test_a_folder_is_scanned_in_order_and_what_cannot_be_read_is_named(errkb):
    for name in ("logs/b.log", "logs/a/deep.log", os.fsdecode(b"logs/c\xff.log")):
        errkb.write(name, ENGLISH)
    errkb.write("logs/old.gz", gzip.compress(ENGLISH.encode()))
    os.mkfifo("logs/pipe")
    (errkb.folder / "logs/loop").symlink_to(".")
    hits = errkb.hits("absent.log", "logs", status=2)
    names = ["a/deep.log", "b.log", "c\ufffd.log", "old.gz"]
    assert [hit["file"] for hit in hits] == ["logs/" + name for name in names]
    assert errkb("scan", "absent.log", "logs", status=2).err.splitlines() == [
        "errkb: absent.log: No such file or directory",
        "errkb: logs/loop: a link to a folder that contains it",
    ]


def test_mixed_widths_are_read_or_warned_of(errkb):
    appended = b"started\r\n" + f"x: {coloured(ENGLISH)}\r\n".encode("utf-16-le")
    assert errkb.hits(stdin=appended)[0]["line"] == 2
    for content in (
        "started\r\n".encode("utf-16") + ENGLISH.encode(),
        b"started\r\n" + f"copy: {CHINESE}\r\n".encode("utf-16-le"),
    ):
        assert "-:2: UTF-16 and 8-bit text are mixed" in errkb("scan", stdin=content, status=1).err


def test_empty_input_finds_nothing(errkb):
    assert errkb.matches(b"") == []
    assert errkb.hits(errkb.write("empty.log", ""), status=1) == []
