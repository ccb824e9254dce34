"""`errkb serve` on a free loopback port, and two clients: a well-behaved one and a raw socket."""

import http.client
import io
import json
import socket
import subprocess
import tarfile
import time
import zipfile
from contextlib import closing, contextmanager

PATIENCE = 60
TOKEN = "a-token-for-the-tests"
OUT_OF_MEMORY = "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB\n"


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.05)
    return result


def tar_gz(folder):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        archive.add(folder, folder.name)
    return packed.getvalue()


def zipped(folder, top=None):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in sorted(folder.rglob("*")):
            archive.write(path, path.relative_to(top or folder.parent))
    return packed.getvalue()


class Answer:
    def __init__(self, response):
        self.status, self.headers = response.status, response.headers
        self.text = response.read().decode()

    @property
    def json(self):
        assert self.headers["Content-Type"] == "application/json"
        return json.loads(self.text)

    @property
    def refusal(self):
        return self.status, self.json.get("code")


class Wire:
    """A connection that sends exactly the bytes that it is given."""

    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), PATIENCE)

    def send(self, data):
        self.socket.sendall(data.encode("latin1") if isinstance(data, str) else data)
        return self

    def post(self, *fields, path="/v1/match"):
        return self.send("\r\n".join([f"POST {path} HTTP/1.1", "Host: localhost", *fields, "\r\n"]))

    def begin(self, length):
        """Returns once the request is admitted."""
        self.post(f"Content-Length: {length}", "Expect: 100-continue")
        invitation = b"HTTP/1.1 100 Continue\r\n\r\n"
        with self.socket.makefile("rb") as stream:
            assert stream.read(len(invitation)) == invitation
        return self

    def answer(self):
        with closing(http.client.HTTPResponse(self.socket)) as response:
            response.begin()
            return Answer(response)

    def rest(self):
        with self.socket.makefile("rb") as stream:
            return stream.read()


class Service:
    def __init__(self, process, errors, host):
        self.process, self.errors, self.host = process, errors, host
        announced = process.stdout.readline()
        assert announced, errors.read_text()
        self.announcement = json.loads(announced)
        self.url, self.port = self.announcement["url"], self.announcement["port"]
        self.wires = []

    def request(self, method, target, body=None, **fields):
        headers = {name.replace("_", "-"): value for name, value in fields.items()}
        with closing(http.client.HTTPConnection(self.host, self.port, PATIENCE)) as connection:
            connection.request(
                method, target, body.encode() if isinstance(body, str) else body, headers
            )
            return Answer(connection.getresponse())

    def get(self, target, **fields):
        return self.request("GET", target, **fields)

    def post(self, target, body, **fields):
        return self.request("POST", target, body, **fields)

    def ids(self, text):
        return [match["id"] for match in self.post("/v1/match", text).json["matches"]]

    def wire(self):
        self.wires.append(Wire(self.port))
        return self.wires[-1]


@contextmanager
def serving(errkb, *options, host="127.0.0.1", status=0):
    """At the end, the service must stop cleanly on SIGTERM."""
    errors = errkb.folder / "service.err"
    command = [errkb.program, "serve", "--json", "--port", "0", *options]
    if host != "127.0.0.1":
        command += ["--host", host]
    with errors.open("w") as stream:
        process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=stream)
    with process:
        try:
            service = Service(process, errors, host)
            yield service
            for wire in service.wires:
                wire.socket.close()
            process.terminate()
            assert process.wait(PATIENCE) == status, errors.read_text()
        finally:
            process.kill()
