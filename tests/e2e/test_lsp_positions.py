"""The language server's columns and lines, on opening and through edits."""

import json
import random
import re

import pytest
from conftest import record
from lsp_client import URI, framed, line_of, server_fixture, span  # noqa: F401

CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
ERROR = "queue 邮件🚀 is full"


def position(before, encoding, line_end=r"\r\n|\r|\n"):
    lines = re.split(line_end, before)
    codec, unit_bytes = CODECS[encoding]
    return len(lines) - 1, len(lines[-1].encode(codec, "surrogatepass")) // unit_bytes


@pytest.fixture
def start(errkb, server):
    errkb.add(record(root_cause="Nobody reads {{queue}}."))

    def initialized(encoding="utf-16", **params):
        general = {"positionEncodings": ["ebcdic", encoding, "utf-16"]}
        client = server("--no-builtin").initialize(capabilities={"general": general}, **params)
        assert client.capabilities["positionEncoding"] == encoding
        return client

    return initialized


@pytest.mark.parametrize("encoding", CODECS)
def test_the_mark_is_on_the_text_that_matched(start, encoding):
    client = start(encoding)
    for before, matched, after in [
        ("训练 🚀 é ", ERROR, " 了\n"),
        ("one\r\n二\r\n🚀", ERROR, "\r\n"),
        ("10%\r20%\r🚀 ", ERROR, "\r30%"),
        ("\ufeff🚀 ", ERROR, ""),
        ("\x1b[1;31m错\x1b[0m ", "queue \x1b[1m邮件\x1b[0m is full", "\n"),
        ("a\0b \u2028\x0c\x85 ", ERROR, "\n"),
        ("\ud83d x \ude80 \\ud83d ", ERROR, "\n"),
        ('{"log":"\\u8bad🚀\\nnext ', json.dumps(ERROR)[1:-1], '\\n","stream":"stderr"}\n'),
        (
            "2025-03-06T17:42:19.1Z stderr P 训 ",
            "queue a\n2025-03-06T17:42:19.2Z stderr F b is full",
            "\n",
        ),
        ("2025-03-06T17:42:19.1Z stderr P 训 ", ERROR, "\n"),
        ("2025-03-06T17:42:19.1Z stderr P 训 \n2025-03-06T17:42:19.2Z stderr F ", ERROR, "\n"),
        ("\né ", ERROR, "\n"),
        ("训 " * 70_000, ERROR, " 练" * 70_000),
        ("训练 fine\n" * 200_000 + "🚀", ERROR, "\n"),
    ]:
        (mark,) = client.open(before + matched + after)
        expected = span(*position(before, encoding), *position(before + matched, encoding))
        assert mark["range"] == expected, ascii(before[:60])
        assert "Nobody reads" in client.hover(line_of(mark))


def test_a_byte_that_is_not_utf_8_counts_as_one_column(start):
    client = start("utf-8")
    document = {"uri": URI, "version": 1, "text": "BYTES queue a is full"}
    body = json.dumps(
        {"jsonrpc": "2.0", "method": "textDocument/didOpen", "params": {"textDocument": document}}
    )
    client.write(framed(body.encode().replace(b"BYTES", b"\xff\xe8\xae")))
    assert client.diagnostics()[0]["range"] == span(0, 4, 0, 19)


def test_lines_that_end_in_cr_each_get_their_mark(start):
    assert [line_of(one) for one in start().open(f"{ERROR}\r" * 3)] == [0, 1, 2]


def test_positions_past_the_end_mean_the_end(start):
    client = start()
    client.open("queue a is\r\nfine")
    assert client.change(" full", span(0, 99, 0, 99))[0]["range"] == span(0, 0, 0, 15)
    assert client.change(" queue b is full", span(7, 0, 9, 0))[1]["range"] == span(1, 5, 1, 20)


@pytest.mark.parametrize(
    "encoding, name, line_end",
    [(encoding, "other", r"\r\n|\r|\n") for encoding in CODECS] + [("utf-8", "Neovim", r"\n")],
)
def test_after_any_edits_the_marks_are_those_of_a_fresh_document(start, encoding, name, line_end):
    pieces = [ERROR, "queue a", " is", " full", "\n", "\n", "\r", "\r\n", "🚀", "训", " "]
    chance = random.Random(encoding + name)
    client = start(encoding, clientInfo={"name": name})
    text, marks_seen = "", 0
    client.open(text)
    for _ in range(300):
        places = [at for at in range(len(text) + 1) if text[max(at - 1, 0) : at + 1] != "\r\n"]
        begin, end = sorted(chance.choices(places, k=2))
        if chance.random() < 0.7:
            begin = end = len(text)
        added = "".join(chance.choices(pieces, k=chance.randrange(4)))
        ends = [position(text[:at], encoding, line_end) for at in (begin, end)]
        text = text[:begin] + added + text[end:]
        is_whole = chance.random() < 0.1
        change = (text,) if is_whole else (added, span(*ends[0], *ends[1]))
        client.write(client.change_message(*change))
        if chance.random() < 0.7:
            fresh = json.dumps(client.open(text, "file:///fresh")).replace("file:///fresh", URI)
            assert client.diagnostics() == json.loads(fresh), ascii(text)
            assert client.published[URI]["version"] == client.version
            marks_seen += len(client.diagnostics())
    assert marks_seen > 100


def test_a_burst_of_changes_is_analysed_once(start):
    client = start()
    client.open("fine\n")
    client.notices.clear()
    burst = b"".join(
        client.change_message("queue a is full\n", span(0, 0, 0, 0)) for _ in range(12)
    )
    assert len(burst) <= 4096  # So that it arrives in one piece.
    client.write(burst)
    published = client.next_notice("textDocument/publishDiagnostics")
    assert (published["version"], len(published["diagnostics"])) == (12, 12)
    client.diagnostics()
    assert len(client.notices) == 1
