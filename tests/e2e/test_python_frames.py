"""DataFrames of hits and summaries, and labels for a column."""

import json
import random
from pathlib import Path

import errkb as binding
import pytest
from conftest import ROOT, record

pytestmark = [pytest.mark.foreign_host, pytest.mark.heavy, pytest.mark.filterwarnings("error")]

OOM = "RuntimeError: CUDA out of memory"
OOM_ID = "cuda/out-of-memory"


@pytest.fixture
def pandas(errkb):
    import pandas

    return pandas


def types(frame):
    return {name: str(kind) for name, kind in frame.dtypes.items()}


def ids(labels):
    return [name if isinstance(name, str) else None for name in labels["id"]]


def test_hits_have_proper_types_with_or_without_rows(errkb, pandas):
    errkb.add(record(severity="warning"))
    errkb.write("a.log", f"错误 queue a is full\n2025-03-06 17:42:19 {OOM}\n")
    frame = binding.scan(Path("a.log")).to_pandas()
    assert types(frame) == types(binding.scan("all is well").to_pandas())
    assert types(frame) == {
        **dict.fromkeys(["file", "id", "severity"], "category"),
        **dict.fromkeys(["line", "span_begin", "span_end", "byte_offset", "byte_length"], "int64"),
        **{"time": "datetime64[s]", "text": "string", "captures": "object"},
    }
    first = frame.iloc[0]
    assert first.text[first.span_begin : first.span_end] == "queue a is full"
    assert (first.captures, first.time) == ({"queue": "a"}, pandas.NaT)
    errors = frame[frame.severity > "warning"]
    assert list(errors.time) == [pandas.Timestamp("2025-03-06 17:42:19")]
    assert binding.scan(OOM).to_pandas().file.isna().all()


def test_matches_and_summaries_make_frames(pandas):
    matches = binding.match(OOM)
    assert list(matches.to_pandas().first_fix) == [matches[0].workarounds[0].action]
    frame = binding.summarize(f"{OOM}\n{OOM}\nERROR the frobnicator jammed\n").to_pandas()
    assert (ids(frame), list(frame["count"])) == ([OOM_ID, None], [2, 1])
    assert "frobnicator" in frame.template[1]
    assert types(frame) == types(binding.summarize("all is well").to_pandas())


@pytest.mark.parametrize("kind", ["object", "string", "category"])
def test_labels_keep_the_index_and_pass_over_missing_values(errkb, pandas, kind):
    errkb.add(record("app/error", "AppError:", general=True))
    values = [f"start\n{OOM}", None, "all is well", float("nan"), "AppError: odd", "", OOM]
    column = pandas.Series(values, index=pandas.Index(list("gfeeaba"), name="key"), dtype=kind)
    labels = binding.label(column)
    assert labels.index.identical(column.index)
    assert ids(labels) == [OOM_ID, None, None, None, "app/error", None, OOM_ID]
    assert list(labels.general.dropna()) == [False, True, False]
    assert labels.signature.iloc[0] == binding.match(OOM)[0].signature
    for rows in column, column[:0], column[1:2]:
        assert list(types(binding.label(rows)).values()) == ["category"] * 3 + ["boolean"]


def test_labels_take_any_messages_and_refuse_the_rest(pandas):
    mixed = [OOM.encode("utf-16"), RuntimeError("CUDA out of memory"), "\udcff" + OOM, pandas.NA]
    assert ids(binding.label(iter(mixed))) == [OOM_ID] * 3 + [None]
    assert ids(binding.label(pandas.Series([float("nan")]))) == [None]
    with pytest.raises(TypeError, match="row 'b': .* not int"):
        binding.label(pandas.Series({"a": OOM, "b": 3}))
    for wrong in OOM, pandas.DataFrame({"message": [OOM]}), None:
        with pytest.raises(TypeError, match="one column"):
            binding.label(wrong)


def test_labelling_is_one_call_and_can_be_interrupted(pandas, monkeypatch):
    from errkb import _library

    calls, invoke = [], _library.invoke
    monkeypatch.setattr(_library, "invoke", lambda *it: calls.append(it[0]) or invoke(*it))
    binding.label([f"{OOM} {number}" for number in range(1000)])
    assert calls.count("matcher_label") == 1 and len(calls) < 10

    def interrupt(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        binding.label([OOM] * 100_000, progress=interrupt)


def test_labels_agree_with_match_on_the_catalogs_examples_alone_and_mixed(pandas):
    families = {}
    for path in sorted((ROOT / "signatures").glob("*/*.json")):
        for example in json.loads(path.read_text()).get("examples", []):
            text = example if isinstance(example, str) else example["text"]
            families.setdefault(path.parent.name, []).append(text)
    examples = [text for family in families.values() for text in family]
    chance = random.Random(1)
    messages = chance.sample(examples, 500)
    # Those of one family are the ones that lead to each other.
    for pool in [examples] * 200 + list(families.values()) * 15:
        messages.append("\n".join(chance.choices(pool, k=chance.randint(2, 6))))
    for env in None, {"python": "3.6", "torch": "1.4", "node": "12"}:
        firsts = [next(iter(binding.match(message, env=env)), None) for message in messages]
        labels = binding.label(messages, env=env)
        assert ids(labels) == [first and first.id for first in firsts]
        assert list(labels.general.dropna()) == [first.general for first in firsts if first]
        assert set(labels.general.dropna()) == {True, False}


def test_an_encoding_is_refused_where_text_is_among_the_bytes(pandas):
    with pytest.raises(binding.ArgumentError, match="text cannot be among them"):
        binding.label([OOM, OOM.encode("utf-16le")], encoding="utf-16le")
