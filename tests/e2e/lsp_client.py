"""A client of `errkb lsp`."""

import json
import queue
import subprocess
import threading

import pytest

URI = "file:///job.log"
PATIENCE_S = 120
ERROR, WARNING, INFORMATION = 1, 2, 3
ABILITIES = {
    "textDocument": {
        "publishDiagnostics": {"relatedInformation": True},
        "hover": {"contentFormat": ["markdown", "plaintext"]},
        "documentSymbol": {"symbolKind": {"valueSet": list(range(1, 27))}},
    }
}


def framed(body):
    if not isinstance(body, bytes):
        body = json.dumps({"jsonrpc": "2.0", **body}).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def span(line, character, end_line, end_character):
    return {
        "start": {"line": line, "character": character},
        "end": {"line": end_line, "character": end_character},
    }


def line_of(diagnostic):
    return diagnostic["range"]["start"]["line"]


class Client:
    def __init__(self, command):
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.inbox = queue.Queue()
        self.notices = []
        self.published = {}
        self.last_id = self.version = 0
        self.reader = threading.Thread(target=self.read_all)
        self.reader.start()

    def read_all(self):
        output = self.process.stdout
        while header := output.readline():
            output.readline()
            self.inbox.put(output.read(int(header.split(b":")[1])))
        self.inbox.put(None)

    def write(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def receive(self):
        body = self.inbox.get(timeout=PATIENCE_S)
        assert body is not None, f"the server ended with {self.process.wait()}"
        message = json.loads(body.decode())
        assert message["jsonrpc"] == "2.0"
        if "method" in message:
            self.notices.append(message)
        if message.get("method") == "textDocument/publishDiagnostics":
            self.published[message["params"]["uri"]] = message["params"]
        return message

    def response(self):
        while "method" in (message := self.receive()):
            pass
        return message

    def next_notice(self, method):
        while (message := self.receive()).get("method") != method:
            pass
        return message["params"]

    def notify(self, method, params=None):
        self.write(framed({"method": method, "params": params}))

    def ask(self, method, params=None):
        self.last_id += 1
        self.write(framed({"id": self.last_id, "method": method, "params": params}))
        response = self.response()
        assert response["id"] == self.last_id, response
        return response

    def result(self, method, params=None):
        response = self.ask(method, params)
        assert "error" not in response, response
        return response["result"]

    def initialize(self, **params):
        self.capabilities = self.result("initialize", {"capabilities": ABILITIES, **params})[
            "capabilities"
        ]
        self.notify("initialized", {})
        return self

    def open(self, text, uri=URI):
        document = {"uri": uri, "languageId": "log", "version": self.version, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": document})
        return self.diagnostics(uri)

    def change_message(self, text, where=None):
        self.version += 1
        params = {
            "textDocument": {"uri": URI, "version": self.version},
            "contentChanges": [{"text": text, "range": where} if where else {"text": text}],
        }
        return framed({"method": "textDocument/didChange", "params": params})

    def change(self, text, where=None):
        self.write(self.change_message(text, where))
        return self.diagnostics()

    def diagnostics(self, uri=URI):
        """As they are after all that was sent."""
        self.ask("$/barrier")
        return self.published[uri]["diagnostics"]

    def about(self, method, uri=URI, **params):
        return self.result("textDocument/" + method, {"textDocument": {"uri": uri}, **params})

    def hover(self, line):
        hover = self.about("hover", position={"line": line, "character": 0})
        return hover and hover["contents"]["value"]

    def actions(self, line, **context):
        return self.about("codeAction", range=span(line, 0, line, 0), context=context)

    def execute(self, command):
        params = {"command": command["command"], "arguments": command["arguments"]}
        return self.result("workspace/executeCommand", params)

    def close(self):
        try:
            self.process.stdin.close()
            return self.process.wait(PATIENCE_S)
        finally:
            self.process.kill()
            self.reader.join()
            self.process.stdout.close()


@pytest.fixture(name="server")
def server_fixture(errkb):
    """Starts servers with the given options."""
    clients = []

    def start(*options):
        clients.append(Client([errkb.program, "lsp", *options]))
        return clients[-1]

    yield start
    assert {client.close() for client in clients} <= {0, 1}
