"""What any release has stored keeps opening, whole. tests/released/write_store.py says what."""

import hashlib

import pytest
from conftest import ROOT
from storing import backup, documents, files_in

RELEASES = sorted((ROOT / "tests/released").glob("[0-9]*"))


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request, errkb):
    errkb.write("data/store.db", (request.param / "store.db").read_bytes())
    return request.param


def assert_holds(errkb, release):
    saved = documents((release / "backup.jsonl").read_text(encoding="utf-8"))
    exported = documents(backup(errkb))
    assert len(exported) == len(saved)
    for old, new in zip(saved, exported):
        # An outcome or a learned log may gain keys. A record is the user's, and may not.
        assert old == (new if "id" in old else {key: new[key] for key in old})

    match = errkb.matches("12:00 queue mail is full", "--lang", "zh")[0]
    assert (match["id"], match["root_cause"]) == ("mailer/queue-full", "mail 的消费者已停止。")
    assert {fix["id"]: fix["reports"] for fix in match["workarounds"]}["restart"] == 3
    assert [fix["reports"] for fix in match["dead_ends"]] == [1]
    assert errkb.matches("CUDA out of memory")[0]["signature"] == "Our GPUs are shared"
    learned = errkb.json("learn", errkb.write("empty.log", ""))["edges"]
    assert [(edge["from"], edge["to"], edge["count"], edge["out_of"]) for edge in learned] == [
        ("mailer/spool-gone", "mailer/queue-full", 12, 12)
    ]


def test_the_store_opens_whole_and_is_unchanged_by_reads(errkb, release):
    assert_holds(errkb, release)
    assert files_in(errkb.store.parent) == {errkb.store: (release / "store.db").read_bytes()}


def test_the_store_takes_a_write_and_keeps_all_it_had(errkb, release):
    errkb.add({"id": "new/record", "signature": "new", "regex": "something new broke"})
    assert errkb.ids("something new broke") == ["new/record"]
    errkb("remove", "new/record")
    assert errkb.json("learn", release / "learned.log")["logs_known"] == 1
    assert_holds(errkb, release)


def test_the_backup_imports(errkb, release):
    errkb.store.unlink()
    errkb("import", release / "backup.jsonl")
    assert_holds(errkb, release)


def test_shipped_migrations_are_unchanged(release):
    shipped = [line.split() for line in (release / "migrations.sha256").read_text().splitlines()]
    files = sorted((ROOT / "schema/migrations").iterdir())[: len(shipped)]
    assert shipped and shipped == [
        [hashlib.sha256(path.read_bytes()).hexdigest(), path.name] for path in files
    ]
