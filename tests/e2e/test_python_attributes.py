"""A result's attributes are the keys of its JSON. One that is misnamed would just give None."""

import typing
from collections import defaultdict

import errkb as binding
import pytest
import schemas
from errkb._values import Result

RESULTS = {
    "check": binding.Checked,
    "component": binding.Component,
    "description": binding.Record,
    "graph": binding.Graph,
    "hit": binding.Hit,
    "import": binding.Imported,
    "jobs": binding.Diagnoses,
    "learn": binding.Learned,
    "report": binding.ReportedOutcome,
    "runbook": binding.Runbook,
    "summary": binding.Summary,
}
# docs/python.md says why.
WITHOUT_ATTRIBUTE = {"jobs.jobs.path", "summary.unknown.shapes"}


def results_in(hint):
    if isinstance(hint, type) and issubclass(hint, Result):
        yield hint
    for inner in typing.get_args(hint):
        yield from results_in(inner)


def keys_of(choices):
    """Each key with its schema, of any of these schemas, through arrays and maps."""
    for way in (way for schema in choices for way in schemas.alternatives(schema)):
        for key, inner in schemas.members_of(way).items():
            yield from keys_of([inner]) if key in ("[]", "*") else [(key, inner)]


def differences(path, kinds, choices):
    hints, keys = defaultdict(list), defaultdict(list)
    for kind in kinds:
        for name, hint in typing.get_type_hints(kind).items():
            if not name.startswith("_"):
                hints[name.rstrip("_")] += results_in(hint)
    for key, inner in keys_of(choices):
        keys[key].append(inner)
    yield from (f"{path}.{key}" for key in hints.keys() ^ keys.keys())
    for key in hints.keys() & keys.keys():
        yield from differences(f"{path}.{key}", hints[key], keys[key])


@pytest.mark.parametrize("name", RESULTS)
def test_attributes_and_keys_agree_at_every_depth(name):
    expected = {path for path in WITHOUT_ATTRIBUTE if path.startswith(name + ".")}
    assert set(differences(name, [RESULTS[name]], [schemas.named(name)])) == expected
