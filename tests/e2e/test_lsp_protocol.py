"""The language server's lifecycle, and its answers to malformed messages."""

import random
import subprocess

import pytest
from lsp_client import ABILITIES, PATIENCE_S, URI, framed, server_fixture, span  # noqa: F401

PARSE, REQUEST, METHOD, PARAMS, EARLY, FAILED = -32700, -32600, -32601, -32602, -32002, -32803
LOG = "CUDA out of memory\n"
INITIALIZE = framed({"id": 1, "method": "initialize", "params": {"capabilities": {}}})
OPEN = framed(
    {"method": "textDocument/didOpen", "params": {"textDocument": {"uri": URI, "text": LOG}}}
)
SHUTDOWN = framed({"id": 2, "method": "shutdown"})
EXIT = framed({"method": "exit"})


def code_of(response):
    return response["error"]["code"]


def test_the_lifecycle(server):
    client = server("--stdio")
    client.write(OPEN)
    assert code_of(client.ask("textDocument/hover")) == EARLY
    assert code_of(client.ask("initialize", [])) == PARAMS
    assert client.initialize().capabilities["positionEncoding"] == "utf-16"
    assert code_of(client.ask("initialize", {})) == REQUEST
    assert code_of(client.ask("textDocument/rename")) == METHOD
    assert client.result("shutdown") is None
    client.write(OPEN)
    assert code_of(client.ask("textDocument/hover")) == REQUEST
    assert client.notices == []
    client.write(EXIT)
    assert client.process.wait(PATIENCE_S) == 0


@pytest.mark.parametrize(
    "session, status, is_published",
    [
        (b"", 1, False),
        (EXIT, 1, False),
        (INITIALIZE + EXIT + SHUTDOWN, 1, False),
        (INITIALIZE + OPEN, 1, True),
        (INITIALIZE + OPEN[:-9], 1, False),
        (INITIALIZE + OPEN + SHUTDOWN + EXIT, 0, True),
    ],
)
def test_the_exit_status(errkb, session, status, is_published):
    done = errkb("lsp", stdin=session, status=status)
    assert ("publishDiagnostics" in done.out, done.err) == (is_published, "")


def test_a_malformed_message_gets_one_error_and_the_server_goes_on(server):
    client = server().initialize()
    for message, code, id in [
        (framed(b"{"), PARSE, None),
        (framed(b""), PARSE, None),
        (framed(b"\xff\xfe"), PARSE, None),
        (framed(b'"\\'), PARSE, None),
        (framed(b"[" * 300_000), PARSE, None),
        (framed(b"[" * 300_000 + b"]" * 300_000), REQUEST, None),
        (framed(b"7"), REQUEST, None),
        (framed(b'{"id": 7, "method": "shutdown"}'), REQUEST, 7),
        (framed({"id": "a"}), REQUEST, "a"),
        (framed({"id": 7, "method": 7}), REQUEST, 7),
        (framed({"id": {}, "method": "shutdown"}), REQUEST, None),
        (b'Content-Type: a/b\r\n\r\n{"id": 7}', PARSE, None),
        (b"Content-Length: many\r\n\r\n{}", PARSE, None),
        (b"Content-Length: -2\r\n\r\n{}", PARSE, None),
        (b"Content-Length: " + b"9" * 30 + b"\r\n\r\n{}", PARSE, None),
        (b"Content-Type: a/b; charset=latin1\r\n" + SHUTDOWN, PARSE, None),
        (b"hello\r\n\r\n", PARSE, None),
        (b"x y" * 100_000 + b"\r\n", PARSE, None),
    ]:
        client.write(message)
        response = client.response()
        assert (code_of(response), response["id"]) == (code, id), message[:50]
        assert len(client.open(LOG)) == 1


def test_a_length_that_is_too_short_loses_that_message_alone(server):
    client = server().initialize()
    client.write(b'Content-Length: 5\r\n\r\n{"id": 7}' + SHUTDOWN)
    assert [code_of(client.response()) for _ in range(2)] == [PARSE, PARSE]
    assert client.response() == {"jsonrpc": "2.0", "id": 2, "result": None}


def test_a_message_over_the_limit_is_passed_over(server):
    client = server().initialize()
    client.write(b"Content-Length: %d\r\n\r\n " % (256 * 2**20 + 1))
    assert "256 MiB" in client.response()["error"]["message"]
    for _ in range(256):
        client.write(SHUTDOWN.ljust(2**20))
    assert len(client.open(LOG)) == 1


def test_headers_in_any_case_and_order_and_bytes_cut_anywhere(server):
    client = server()
    header = b"content-type: application/vscode-jsonrpc; charset=utf8\r\nCONTENT-LENGTH:"
    for byte in INITIALIZE.replace(b"Content-Length: ", header):
        client.write(bytes([byte]))
    assert client.response()["result"]["serverInfo"]["name"] == "errkb"


def test_bad_parameters_are_named(errkb, server):
    client = server().initialize()
    before = client.open(LOG)
    document = {"textDocument": {"uri": URI}}
    report = {"command": "errkb.report", "arguments": [{"id": "a/b", "fix": "c", "worked": True}]}
    for method, params, code, named in [
        ("textDocument/hover", None, PARAMS, "textDocument.uri"),
        ("textDocument/hover", {**document, "position": {"line": -1}}, PARAMS, "position.line"),
        ("textDocument/codeAction", {**document, "range": 1}, PARAMS, "range.start.line"),
        ("errkb/explain", {"text": 7}, PARAMS, "`text`"),
        ("workspace/executeCommand", {**report, "command": "rm"}, PARAMS, "`command`"),
        ("workspace/executeCommand", {**report, "arguments": []}, PARAMS, "`arguments`"),
        ("workspace/executeCommand", report, FAILED, "a/b"),
    ]:
        error = client.ask(method, params)["error"]
        assert (error["code"], named in error["message"]) == (code, True), error
    assert not errkb.store.exists()
    client.write(client.change_message("x", span(0, 5, 0, 1)))
    assert "`range`" in client.next_notice("window/logMessage")["message"]
    client.notify("$/cancelRequest", {"id": 1})
    client.write(framed({"id": 9, "result": None}))
    assert client.diagnostics() == before


def test_a_bad_option_fails_initialize(server):
    assert "NAME=VERSION" in server("--env", "torch").ask("initialize", {})["error"]["message"]


def test_a_client_may_write_all_before_it_reads(errkb):
    requests = framed({"id": 3, "method": "unknown/" + "x" * 1000}) * 2000
    with subprocess.Popen(
        [errkb.program, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as process:
        process.stdin.write(INITIALIZE + OPEN + requests + SHUTDOWN)
        output, _ = process.communicate(EXIT, PATIENCE_S)
    assert (output.count(b"%d" % METHOD), process.returncode) == (2000, 0)


def test_damaged_sessions_never_crash_the_server(errkb):
    chance = random.Random(1)
    session = bytearray()
    for _ in range(2000):
        message = bytearray(OPEN)
        message[chance.randrange(len(message))] = chance.choice(b'\0\xff\n\\"{[]}:, a0')
        session += message
    done = errkb("lsp", "--no-builtin", stdin=INITIALIZE + session + SHUTDOWN * 9 + EXIT)
    assert done.out.count('"error"') > 500


def test_nothing_is_sent_that_the_client_has_not_offered_to_take(server):
    log = (
        "[rank1]: torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB\n"
        "[rank0]: RuntimeError: Connection closed by peer [10.0.0.9]:41\n"
    )
    for offers, expected in ({}, (False, "plaintext", 15)), (ABILITIES, (True, "markdown", 24)):
        client = server().initialize(capabilities=offers)
        root, _ = client.open(log)
        hover = client.about("hover", position={"line": 0, "character": 0})
        symbol = client.about("documentSymbol")[0]
        assert ("relatedInformation" in root, hover["contents"]["kind"], symbol["kind"]) == expected


def test_a_document_that_looks_like_an_archive_says_so(server):
    (note,) = server().initialize().open("PK\3\4 and so on\nSegmentation fault\n")
    assert note["message"].startswith("Not read: zip data") and note["range"] == span(0, 0, 0, 0)


def test_deep_nesting_is_refused_and_the_server_goes_on(server):
    client = server().initialize()
    deep = b"[" * 200_000 + b"]" * 200_000
    client.write(framed(b'{"jsonrpc":"2.0","id":7,"method":"shutdown","params":%s}' % deep))
    response = client.response()
    assert response["id"] == 7 and "nested over 64 deep" in response["error"]["message"]
    assert client.result("shutdown") is None
