"""The schemas of schema/output/, and a stricter reading of them than users are held to."""

import json
from functools import cache
from pathlib import Path

import jsonschema

FOLDER = Path(__file__).resolve().parents[2] / "schema/output"
NAMES = sorted({path.name.split(".")[0] for path in FOLDER.iterdir()} - {"parts"})
TYPES = {dict: "object", list: "array", str: "string", bool: "boolean", type(None): "null"}
TYPES |= {int: "integer", float: "number"}


class Schema(dict):
    """One object of a schema file. `place` says where it stands."""

    place = ""
    __hash__ = object.__hash__

    @property
    def is_input(self):
        """A form that errkb reads too, whose keys are up to its writer."""
        return self.place.startswith("../")


@cache
def _loaded(path):
    """Each $ref becomes an allOf that holds its target, which then needs no resolver."""
    references = []

    def read(value, place):
        if isinstance(value, list):
            return [read(item, f"{place}/{index}") for index, item in enumerate(value)]
        if not isinstance(value, dict):
            return value
        schema = Schema({key: read(item, f"{place}/{key}") for key, item in value.items()})
        schema.place = place
        if "$ref" in schema:
            references.append(schema)
        return schema

    text = path.read_text()
    jsonschema.Draft7Validator.check_schema(json.loads(text))
    root = read(json.loads(text), "../" * (path.parent != FOLDER) + path.name + "#")
    for schema in references:
        file, _, pointer = schema.pop("$ref").partition("#")
        target = _loaded((path.parent / file).resolve()) if file else root
        for key in pointer.split("/")[1:]:
            target = target[key]
        schema["allOf"] = [target]
    return root


def named(name):
    return _loaded((FOLDER / f"{name}.schema.json").resolve())


def alternatives(schema):
    """Each is a list of schemas that hold together, with allOf, oneOf and anyOf undone."""
    ways = [[schema]]
    if schema.is_input:
        return ways
    groups = [[base] for base in schema.get("allOf", [])]
    groups += [schema[key] for key in ("oneOf", "anyOf") if key in schema]
    for group in groups:
        ways = [way + more for way in ways for one in group for more in alternatives(one)]
    return ways


def values_of(schema):
    return [schema["const"]] if "const" in schema else schema.get("enum", [])


def types_of(schema):
    stated = schema.get("type", [])
    return {TYPES[type(value)] for value in values_of(schema)}.union(
        [stated] if isinstance(stated, str) else stated
    )


def members_of(way):
    """The schemas of what is inside, by key; "[]" is an array's items, "*" a map's values."""
    members = {}
    for schema in way:
        if not schema.is_input:
            members |= schema.get("properties", {})
            inner = {"[]": schema.get("items"), "*": schema.get("additionalProperties")}
            members |= {key: value for key, value in inner.items() if value}
    return members


class Checker:
    """Refuses keys that a schema does not name, and notes which types it has seen where."""

    def __init__(self):
        self.seen = set()

    def check(self, name, document):
        jsonschema.Draft7Validator(named(name)).validate(document)
        self._visit(named(name), document, name)
        return document

    def _visit(self, schema, value, path):
        *others, last = alternatives(schema)
        fitting = (w for w in others if jsonschema.Draft7Validator({"allOf": w}).is_valid(value))
        way = next(fitting, last)
        self.seen |= {(each.place, kind) for each in way for kind in (TYPES[type(value)], "any")}
        members = members_of(way)
        if isinstance(value, list) and "[]" in members:
            for item in value:
                self._visit(members["[]"], item, path + "[]")
        elif isinstance(value, dict) and not any(each.is_input for each in way):
            for key, item in value.items():
                assert key in members or "*" in members, f"{path}.{key} is in no schema"
                self._visit(members.get(key) or members["*"], item, f"{path}.{key}")

    def unseen(self):
        """Each key, item and type that the schemas allow, and that no document has shown."""
        allowed, waiting = set(), set(map(named, NAMES))
        while waiting:
            for way in alternatives(waiting.pop()):
                allowed |= {(each.place, kind) for each in way for kind in {*types_of(each), "any"}}
                waiting.update(members_of(way).values())
        return sorted(allowed - self.seen)
