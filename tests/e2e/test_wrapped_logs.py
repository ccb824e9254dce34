"""An error is found in the message that a container runtime, a logger or a notebook has wrapped."""

import json

import pytest
from conftest import record

ERROR = 'QueueError: queue "邮件" is full'
TRACEBACK = [
    "Traceback (most recent call last):",
    '  File "send.py", line 8, in main',
    "    send()",
    ERROR,
]
TIME = "2024-03-05T10:00:00.123456789Z"
ESCAPED = json.dumps(ERROR)[1:-1]


def docker(message):
    return json.dumps({"log": message + "\n", "stream": "stderr", "time": TIME})


def cri(message, tag="F"):
    return f"{TIME} stderr {tag} {message}"


def logger(message):
    return json.dumps({"level": "error", "msg": "not sent", "err": {"stack": message}})


# Each gives the line for a message, and the text in it that ERROR became.
WRAPPERS = {
    "docker": (docker, ESCAPED),
    "cri": (cri, ERROR),
    "journald": (lambda m: json.dumps({"_PID": "71", "MESSAGE": m}), ESCAPED),
    "journald bytes": (
        lambda m: json.dumps({"MESSAGE": list(f"\x1b[31m{m}".encode())}),
        json.dumps(list(ERROR.encode()))[1:-1],
    ),
    "logger": (logger, ESCAPED),
    "logger in compose": (lambda m: "web-1  | " + logger(m), ESCAPED),
    "logger in cri": (lambda m: cri(logger(m)), ESCAPED),
    "logger in docker": (lambda m: docker(logger(m)), json.dumps(ESCAPED)[1:-1]),
}


@pytest.fixture(autouse=True)
def queue_record(errkb):
    errkb.add(record(regex=r'^QueueError: queue "(?P<queue>[^"]+)" is full$'))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
@pytest.mark.parametrize("wrapper", WRAPPERS)
def test_scan_and_match_see_the_decoded_message(errkb, wrapper, encoding):
    wrap, saved = WRAPPERS[wrapper]
    content = f"starting\n{wrap('sending')}\r\n{wrap(ERROR)}\n".encode(encoding)
    [hit] = errkb.hits("--no-builtin", errkb.write("job.log", content))
    assert (hit["line"], hit["text"], hit["captures"]) == (3, ERROR, {"queue": "邮件"})
    assert content[hit["byte_offset"] :][: hit["byte_length"]] == saved.encode(encoding)
    [match] = errkb.matches(content, "--no-builtin")
    assert (match["line"], match["text"]) == (3, ERROR)


@pytest.mark.parametrize("wrapper", WRAPPERS)
def test_diagnose_reads_a_wrapped_traceback(errkb, wrapper):
    wrap, _ = WRAPPERS[wrapper]
    lines = [wrap(line) for line in TRACEBACK] if wrapper == "cri" else [wrap("\n".join(TRACEBACK))]
    errkb.write("job/out.log", "\n".join(["starting", *lines]) + "\n")
    root = errkb.json("diagnose", "job")["root"]
    assert (root["id"], root["line"]) == ("app/queue-full", 1 + len(lines))


def test_match_passes_over_the_source_in_an_embedded_traceback(errkb):
    errkb.add(record("app/quoted", r"send\(\)"))
    assert errkb.ids(docker("\n".join(TRACEBACK)), "--no-builtin") == ["app/queue-full"]


def test_split_messages_are_joined_on_their_first_line(errkb):
    first_part = json.dumps({"log": "." * 16384 + "\r" + ERROR[:9], "stream": "stderr"})
    lines = [cri(ERROR[:9], "P"), cri(ERROR[9:]), first_part, docker(ERROR[9:]), ERROR]
    hits = errkb.hits("--no-builtin", errkb.write("job.log", "\n".join(lines)))
    assert [(hit["line"], hit["text"]) for hit in hits] == [(1, ERROR), (3, ERROR), (5, ERROR)]


def test_a_pattern_may_still_name_a_key_and_its_value(errkb):
    errkb.add(record("app/refused", '"state": "not sent"'))
    line = json.dumps({"state": "not sent", "stack": "\n".join(TRACEBACK)})
    assert sorted(errkb.ids(line, "--no-builtin")) == ["app/queue-full", "app/refused"]


def test_a_line_longer_than_a_block_is_decoded(errkb):
    line = logger("  at send (mail.js:8)\n" * 9000 + ERROR + "\ndone")
    [hit] = errkb.hits("--no-builtin", errkb.write("job.log", line))
    assert (hit["line"], hit["text"], hit["byte_offset"]) == (1, ERROR, line.index(ESCAPED))


@pytest.mark.parametrize("indent", [1, None])
def test_scan_reads_a_notebooks_outputs_alone(errkb, indent):
    errkb.add(record("app/slow", "^mail is slow$"), record("app/unseen", "never printed"))
    outputs = [
        {"output_type": "stream", "text": ["sending\n", "mail is slow\n"]},
        {"output_type": "display_data", "data": {"text/html": ["never printed"]}},
        {"output_type": "error", "evalue": ERROR, "traceback": [f"\x1b[31m{ERROR}\x1b[0m"]},
    ]
    cells = [
        {"cell_type": "markdown", "source": ["never printed"]},
        {"cell_type": "code", "outputs": outputs, "source": ["log('never printed')"]},
    ]
    content = json.dumps({"cells": cells, "metadata": {}, "nbformat": 4}, indent=indent)
    hits = errkb.hits("--no-builtin", errkb.write("x.ipynb", content))
    offsets = [content.index("mail is slow"), content.rindex(ESCAPED)]
    assert [(hit["id"], hit["byte_offset"], hit["line"]) for hit in hits] == [
        (name, offset, 1 + content.count("\n", 0, offset))
        for name, offset in zip(["app/slow", "app/queue-full"], offsets)
    ]


def test_a_programs_own_message_key_is_not_taken_for_journalds(errkb):
    line = json.dumps({"MESSAGE": "request ended", "error": "CUDA out of memory"})
    assert [hit["id"] for hit in errkb.hits(stdin=line)] == ["cuda/out-of-memory"]


@pytest.mark.parametrize(
    "time",
    [{"t": {"$date": TIME}}, {"date": TIME}, {"datetime": TIME}, {"timeMillis": 1709632800123}],
)
def test_other_loggers_keys_for_the_time(errkb, time):
    line = json.dumps({"msg": "CUDA out of memory", "padding": "x" * 100, **time})
    assert errkb.hits(stdin=line)[0]["time"] == "2024-03-05T10:00:00"
