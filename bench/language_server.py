"""What appending a line to a large document costs the language server, beside opening it."""

from __future__ import annotations

import json
import statistics
import subprocess
import time
from typing import IO

from measuring import Bench, at_most, report

DOCUMENT_BYTES = 50 * 10**6
ROUNDS, APPENDS = 3, 50
URI = "file:///bench.log"
LINE = "ERROR write to /data/appended.tmp failed: No space left on device\n"


def framed(method: str, params: object, **others: object) -> bytes:
    message = {"jsonrpc": "2.0", "method": method, "params": params, **others}
    body = json.dumps(message, ensure_ascii=False).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def exchange(requests: IO[bytes], answers: IO[bytes], message: bytes) -> tuple[float, bytes]:
    """The seconds from the message's first byte to the answer's last, and the answer."""
    start = time.perf_counter()
    requests.write(message)
    requests.flush()
    length = int(answers.readline().split(b":")[1])
    answer = answers.read(length + 2)
    return time.perf_counter() - start, answer


def opening(text: str, version: int) -> bytes:
    document = {"uri": URI, "languageId": "log", "version": version, "text": text}
    return framed("textDocument/didOpen", {"textDocument": document})


def appending(line: int, version: int) -> bytes:
    end = {"line": line, "character": 0}
    change = {"range": {"start": end, "end": end}, "text": LINE}
    return framed(
        "textDocument/didChange",
        {"textDocument": {"uri": URI, "version": version}, "contentChanges": [change]},
    )


def measure(bench: Bench) -> bool:
    size = min(bench.size, DOCUMENT_BYTES)
    content = bench.content * (size // len(bench.content) + 1)
    text = content[: content.rindex(b"\n", 0, size) + 1].decode(errors="replace")
    line_count = text.count("\n") + text.count("\r") - text.count("\r\n")
    opens, appends = [], []
    command = [str(bench.errkb), "lsp"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdin and server.stdout
        streams = server.stdin, server.stdout
        exchange(*streams, framed("initialize", {"capabilities": {}}, id=1))
        for _ in range(ROUNDS):
            opens.append(exchange(*streams, opening(text, 0))[0])
            for index in range(APPENDS):
                seconds, grown = exchange(*streams, appending(line_count + index, index + 1))
                appends.append(seconds)
        _, fresh = exchange(*streams, opening(text + LINE * APPENDS, APPENDS))
    opened, appended = statistics.median(opens), statistics.mean(appends)
    print(
        f"language server, until its diagnostics: {opened * 1000:,.0f} ms to open "
        f"{size / 1e6:.0f} MB, {appended * 1000:.2f} ms on average to append an error"
    )
    is_same = grown == fresh
    return all(
        [
            at_most("append / open", appended / opened, 0.01),
            report(
                "diagnostics after appending",
                "the same" if is_same else "others",
                "those of a fresh opening",
                is_same,
            ),
        ]
    )
