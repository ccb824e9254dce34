"""Who may use `errkb serve`, how much of it, and how it starts and stops."""

import gzip
import select
import signal
import socket
import subprocess

import pytest
from serving import OUT_OF_MEMORY, PATIENCE, TOKEN, eventually, serving

MIB = 1 << 20
CHUNKED = "Transfer-Encoding: chunked"


@pytest.fixture
def taken_port():
    """With it, a service that failed to refuse an address still could not listen there."""
    with socket.create_server(("127.0.0.1", 0)) as holder:
        yield str(holder.getsockname()[1])


def is_listening(service):
    try:
        socket.create_connection((service.host, service.port), PATIENCE).close()
    except ConnectionError:
        return False
    return True


def test_it_says_where_it_serves(errkb):
    command = [errkb.program, "serve", "--port", "0", "--host", "localhost"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        words, port = process.stdout.readline().rsplit(":", 1)
        process.send_signal(signal.SIGINT)
    assert words == "Serving at http://127.0.0.1" and int(port.rstrip("/\n")) > 0
    assert process.returncode == 0


def test_it_does_not_start_where_it_should_not(errkb, taken_port, monkeypatch):
    def complaint(*options):
        return errkb("serve", "--port", taken_port, *options, status=2).err

    assert f"127.0.0.1:{taken_port}: Address already in use" in complaint()
    assert "0.0.0.0 needs a token" in complaint("--host", "0.0.0.0")
    assert "需要令牌" in complaint("--host", "0.0.0.0", "--lang", "zh")
    assert "not an IP address" in complaint("--host", "not an address")
    assert "absent: No such file" in complaint("--token-file", "absent")
    assert ".: Is a directory" in complaint("--token-file", ".")
    for unfit in ("", "short", "long enough, but with spaces", "x" * 2000):
        assert "token: a token must be" in complaint("--token-file", errkb.write("token", unfit))
    monkeypatch.setenv("ERRKB_TOKEN", "guessable")
    assert "ERRKB_TOKEN: a token must be" in complaint()
    assert "guessable" not in complaint()


def test_without_a_token_only_local_names_and_pages_are_served(errkb):
    with serving(errkb, "--no-builtin") as service:
        for host in ("127.0.0.1", "localhost:9000", "LOCALHOST", "[::1]:80"):
            assert service.get("/healthz", Host=host).status == 200
        for host in (
            "a.example",
            "localhost.a.example",
            "127.0.0.1.a.example:80",
            "localhost:x",
            "",
        ):
            for path in ("/", "/healthz", "/v1/search?q=a"):
                assert service.get(path, Host=host).refusal == (403, "foreign_host")
        assert service.wire().post("Host: a.example").answer().status == 403
        assert service.wire().send("GET / HTTP/1.1\r\n\r\n").answer().status == 403
        foreign = service.post("/v1/match", "", Sec_Fetch_Site="cross-site")
        assert foreign.refusal == (403, "foreign_site")
        assert service.get("/", Sec_Fetch_Site="cross-site").status == 200


@pytest.mark.parametrize("source", ["variable", "file"])
def test_with_a_token_only_its_bearers_get_answers(errkb, monkeypatch, source):
    monkeypatch.setenv("ERRKB_TOKEN", TOKEN if source == "variable" else "outweighed-by-the-file")
    options = ["--token-file", errkb.write("token", TOKEN + "\r\n")] if source == "file" else []
    host = "127.0.0.2" if source == "file" else "127.0.0.1"
    with serving(errkb, "--no-builtin", *options, host=host) as service:
        assert service.url == f"http://{host}:{service.port}/"
        for wrong in ("", TOKEN[:-1], TOKEN + "a", TOKEN * 2, TOKEN.upper()):
            answer = service.post("/v1/match", "", Authorization=f"Bearer {wrong}")
            assert answer.refusal == (401, "unauthorized")
            assert answer.headers["WWW-Authenticate"] == "Bearer"
        assert service.post("/v1/match", "", Authorization=TOKEN).status == 401
        for path in ("/v1/search?q=a", "/v1/signatures/a", "/%761/search?q=a", "/v1/diagnose"):
            assert service.get(path).status == 401
        for scheme in ("Bearer", "bearer"):
            fields = {"Authorization": f"{scheme} {TOKEN}", "Host": "a.example"}
            assert service.post("/v1/match", "", **fields).status == 200
        for path in ("/", "/page/main.js", "/healthz", "/openapi.json"):
            assert service.get(path).status == 200


def test_a_token_file_may_be_saved_by_any_editor_or_is_refused_with_the_cause(errkb):
    options = ["--no-builtin", "--token-file", errkb.write("token", f"\ufeff\r\n{TOKEN}\r\n")]
    with serving(errkb, *options) as service:
        assert service.post("/v1/match", "", Authorization=f"Bearer {TOKEN}").status == 200
    errkb.write("token", TOKEN.encode("utf-16"))
    assert "token: the file is in UTF-16" in errkb("serve", "--port", "0", *options, status=2).err


def test_a_body_has_a_limit_however_it_is_sent(errkb):
    too_large = (413, "body_too_large")
    with serving(errkb, "--max-body", "1") as service:
        largest = OUT_OF_MEMORY.rjust(MIB, "\n").encode()
        for wrap in (bytes, lambda body: iter([body[:70000], body[70000:]])):
            assert service.post("/v1/match", wrap(largest)).json["matches"]
            assert service.post("/v1/match", wrap(largest + b"\n")).refusal == too_large
        # This client sends it all before it reads, and must still get to see the answer.
        assert "1 MiB" in service.post("/v1/match", largest * 16).json["error"]
        announced = service.wire().post(f"Content-Length: {1 << 60}", "Expect: 100-continue")
        assert announced.rest().startswith(b"HTTP/1.1 413")


def test_all_bodies_together_have_a_limit(errkb):
    with serving(errkb, "--no-builtin", "--max-body", "1") as service:
        uploads = [service.wire().begin(MIB) for _ in range(9)]
        assert service.post("/v1/match", "\n" * 1000).status == 200
        for upload in uploads:
            upload.send(b"\n" * (MIB - 1))
        readable, _, _ = select.select([each.socket for each in uploads], [], [], PATIENCE)
        refused = next(each for each in uploads if each.socket in readable)
        assert refused.answer().refusal == (503, "busy")
        uploads.remove(refused)
        assert [upload.send(b"\n").answer().status for upload in uploads] == [200] * 8


def test_what_is_not_http_is_refused_and_the_service_goes_on(errkb):
    malformed, large = (400, "malformed_request"), (431, "head_too_large")
    with serving(errkb, "--no-builtin") as service:
        wire = service.wire
        for sent, expected in [
            (wire().send(b"\x16\x03\x01\x02\x00\r\n\r\n"), malformed),
            (wire().post("Content-Length: -1"), malformed),
            (wire().post("Content-Length: 1", "Content-Length: 2"), malformed),
            (wire().post("Content-Length: 1", CHUNKED), malformed),
            (wire().post(CHUNKED, "Content-Length: 1"), malformed),
            (wire().post("Transfer-Encoding: gzip"), malformed),
            (wire().post(CHUNKED).send("nonsense\r\n"), malformed),
            (wire().post(path="/" + "a" * 20000), large),
            (wire().post("X: " + "a" * 100000), large),
            (wire().post(*["X: a"] * 5000), large),
            (wire().post("X: " + "a" * 10000, path="/" + "a" * 10000), large),
            (wire().post(CHUNKED).send("1;" + "a" * 100000), large),
            (wire().post(CHUNKED).send("0\r\n" + "X: a\r\n" * 20000), large),
        ]:
            answer = sent.answer()
            assert (answer.refusal, answer.headers["Connection"]) == (expected, "close")
        cut_short = wire().begin(10).send("half")
        cut_short.socket.shutdown(socket.SHUT_WR)
        assert cut_short.answer().refusal == malformed
        assert service.post("/v1/match", "").status == 200


def test_one_connection_carries_many_requests(errkb):
    with serving(errkb, "--no-builtin") as service:
        wire = service.wire().post("Content-Length: 2").send("a\n").post(path="/absent")
        wire.send("HEAD /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n")
        wire.send("GET /healthz HTTP/1.0\r\nHost: localhost\r\n\r\n")
        answers = wire.rest().split(b"HTTP/1.1 ")[1:]
        assert [answer[:3] for answer in answers] == [b"200", b"404", b"200", b"200"]
        assert answers[2].endswith(b"\r\n\r\n") and b'"ok"' in answers[3]
        # A body that was not read must not be taken for the next request.
        inner = "GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n"
        wire = service.wire().post(f"Content-Length: {len(inner)}", path="/absent").send(inner)
        assert wire.rest().count(b"HTTP/1.1 ") == 1


def test_slow_clients_are_sent_away(errkb):
    with serving(errkb, "--no-builtin", "--timeout", "1") as service:
        silent, in_head = service.wire(), service.wire().send("POST /v1/match HTTP/1.1\r\n")
        dripping = service.wire().post("Content-Length: 100000")
        eventually(lambda: select.select([dripping.send("a").socket], [], [], 0)[0])
        assert dripping.answer().refusal == in_head.answer().refusal == (408, "slow_request")
        assert silent.rest() == b""


def test_slow_clients_hold_no_worker_but_count_as_requests(errkb):
    with serving(errkb, "--no-builtin", "--max-requests", "3", "-j", "1") as service:
        slow = [service.wire().begin(1) for _ in range(2)]
        assert service.post("/v1/match", "").status == 200
        slow.append(service.wire().begin(1))
        busy = service.post("/v1/match", "")
        assert (busy.refusal, busy.headers["Retry-After"]) == ((503, "busy"), "1")
        assert service.get("/healthz").status == 200
        slow[0].socket.close()
        eventually(lambda: service.post("/v1/match", "").status == 200)


def test_connections_beyond_the_limit_wait_their_turn(errkb):
    with serving(errkb, "--no-builtin", "--max-requests", "1") as service:
        idle = [service.wire() for _ in range(1 + 384)]
        waiting = service.wire().post()
        assert not select.select([waiting.socket], [], [], 0.3)[0]
        idle[0].socket.close()
        assert waiting.answer().status == 200


@pytest.mark.parametrize("route", ["/v1/match", "/v1/diagnose"])
def test_work_stops_when_time_is_up(errkb, route):
    gigabytes = gzip.compress(OUT_OF_MEMORY.encode() * 100000) * 400
    with serving(errkb, "--timeout", "2", "-j", "1") as service:
        assert service.post(route, gigabytes).refusal == (503, "out_of_time")
        eventually(lambda: service.post(route, "").status == 200)


def test_sigterm_finishes_the_requests_under_way(errkb):
    with serving(errkb) as service:
        idle, under_way = service.wire(), service.wire().begin(len(OUT_OF_MEMORY))
        service.process.terminate()
        assert idle.rest() == b""
        assert not is_listening(service)
        answer = under_way.send(OUT_OF_MEMORY).answer()
        assert answer.json["matches"] and answer.headers["Connection"] == "close"
        assert service.process.wait(PATIENCE) == 0


def test_a_second_signal_ends_it_at_once(errkb):
    with serving(errkb, "--no-builtin", status=-signal.SIGTERM) as service:
        idle = service.wire()
        service.wire().begin(1)
        service.process.terminate()
        assert idle.rest() == b""
        service.process.terminate()
        service.process.wait(PATIENCE)
