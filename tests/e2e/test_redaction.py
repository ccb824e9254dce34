"""A secret stays masked where a line is taken apart or cut before it is quoted."""

import json

import pytest

SECRET = "Zq7hunter2Xy9"


def quoted(errkb, log):
    return errkb("scan", "--summary", "--json", "--redact", stdin=log, status=None).out


@pytest.mark.parametrize(
    "fields",
    [
        {"password": f"correct {SECRET} battery"},
        {"authorization": f"Token {SECRET}"},
        {"request": {"cookie": f"sid={SECRET}; theme=dark"}},
        {"client_secret": f"{SECRET}\n{'x' * 200}"},
    ],
)
def test_a_json_value_is_not_shown_without_its_key(errkb, fields):
    summary = quoted(errkb, json.dumps({"level": "error", **fields, "error": "login frobbed"}))
    assert "login frobbed" in summary and SECRET not in summary


@pytest.mark.parametrize("name", ["password=", "password: ", "--token ", "Bearer "])
def test_the_excerpt_of_a_long_line_does_not_start_at_a_value(errkb, name):
    log = "".join(
        f"{'x ' * 40000}{name}{SECRET} {'y' * gap} CUDA out of memory\n" for gap in range(170, 200)
    )
    hits = errkb.hits("--redact", stdin=log)
    assert len(hits) == 30
    assert not any(SECRET[-4:] in hit["text"] for hit in hits)
