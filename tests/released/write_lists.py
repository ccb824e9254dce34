#!/usr/bin/env python3
"""Writes what the built errkb offers into a folder, as lists that later releases must keep.

Usage: tests/released/write_lists.py tests/released/1.1
"""

import inspect
import json
import os
import re
import subprocess
import sys
import typing
from pathlib import Path
from unittest.mock import MagicMock

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("ERRKB_BUILD_DIR", ROOT / "build"))
sys.path[:0] = [str(ROOT / "bindings/python"), str(ROOT / "tests/e2e")]
# Only signatures are read, so these need not be installed.
sys.modules.update(dask=MagicMock(), fsspec=MagicMock())

import abi  # noqa: E402
import errkb.dask  # noqa: E402
import schemas  # noqa: E402

OPTION = re.compile(r"^ +(-[-\w,]+)(?: (\S+\|\S+|[A-Z]{2}\S*|N\b))?", re.MULTILINE)
LOG = """\
2025-03-06 17:42:19 RuntimeError: CUDA out of memory
2025-03-06 17:43:00 ERROR courier 7 refused the parcel
2025-03-07 08:00:00 ERROR courier 12 refused the parcel
"""


def output_of(*arguments, stdin=LOG):
    settings = os.environ | {"ERRKB_DB": "/nonexistent/store.db", "LC_ALL": "C.UTF-8"}
    command = [BUILD / "errkb", *arguments]
    return subprocess.check_output(command, input=stdin.encode(), env=settings).decode()


def json_of(*arguments):
    return json.loads(output_of(*arguments, "--json"))


def ids():
    names = [record["id"] for record in json_of("list")["records"]]
    for record in json_of("export", *names):
        yield f"record {record['id']}"
        for fix in record.get("workarounds", []) + record.get("dead_ends", []):
            yield f"record {record['id']} fix {fix['id']}"
    for component in json_of("about")["components"]:
        yield f"component {component['id']}"
    for name in (runbook["name"] for runbook in json_of("runbook")["runbooks"]):
        yield from (f"runbook {name} step {it['id']}" for it in json_of("runbook", name)["steps"])
    for path in ROOT.glob("kb/rules/*.json"):
        yield from (f"rule {rule['id']}" for rule in json.loads(path.read_text()))
    for path in ROOT.glob("kb/decoders/*.json"):
        for entry in json.loads(path.read_text())["entries"]:
            yield f"decoder {path.stem} class {entry['class']}"


def cli():
    for command in ["", *re.findall(r"^  (\w+)  ", output_of("--help"), re.MULTILINE)]:
        name, text = f"errkb {command}".strip(), output_of(*command.split(), "--help")
        operands = re.search(r"^Usage: .*\[OPTIONS\](.*)", text, re.MULTILINE)[1]
        yield name + re.sub(r"[A-Z]+", "OPERAND", operands)
        for flags, value in OPTION.findall(text):
            values = value.split("|") if "|" in value else ["VALUE" if value else ""]
            yield from (f"{name} {flag} {it}".strip() for flag in flags.split(",") for it in values)
    for options in ["--format", "csv"], ["--summary", "--format", "csv"]:
        for number, column in enumerate(output_of("scan", *options).split()[0].split(","), 1):
            yield f"errkb scan {' '.join(options)}: column {number} is {column}"


def calls(name, function, is_method=False):
    parameters = list(inspect.signature(function).parameters.values())[is_method:]
    needed = [it for it in parameters if it.default is it.empty]
    yield f"{name}({', '.join(str(it.replace(annotation=it.empty)) for it in needed)})"
    for position, it in enumerate(parameters, 1):
        if it.default is not it.empty:
            yield f"{name}({it.name}={it.default!r})"
        if it.kind is it.POSITIONAL_OR_KEYWORD:
            yield f"{name}: argument {position} is {it.name}"


def unexported_classes(hint):
    if isinstance(hint, type) and hint.__module__.startswith("errkb."):
        yield from [] if hint.__name__ in errkb.__all__ else [hint]
    for inner in typing.get_args(hint):
        yield from unexported_classes(inner)


def attributes(name, kind):
    """A class that is not exported is known only by the attribute that gives it."""
    for key, hint in typing.get_type_hints(kind).items():
        if not key.startswith("_"):
            yield f"{name}.{key}"
            for inner in unexported_classes(hint):
                yield from attributes(f"{name}.{key}", inner)


def members(name, kind):
    yield from attributes(name, kind)
    own = [base for base in kind.__mro__ if base.__module__.startswith("errkb")]
    for key in {key for base in own for key in vars(base)}:
        if key in ("__iter__", "__contains__", "__enter__"):
            yield f"{name}.{key}"
        elif not key.startswith("_") and not (issubclass(kind, list) and hasattr(list, key)):
            member = getattr(kind, key)
            yield f"{name}.{key}"
            if callable(member):
                yield from calls(f"{name}.{key}", member, inspect.isfunction(member))


def python():
    for module in errkb, errkb.dask:
        for key in module.__all__:
            name, value = f"{module.__name__}.{key}", getattr(module, key)
            yield name
            if inspect.isfunction(value):
                yield from calls(name, value)
            elif isinstance(value, type):
                yield from members(name, value)
                for base in value.__mro__[1:-1]:
                    if base.__module__ == "builtins" or base.__name__ in errkb.__all__:
                        yield f"{name} is a {base.__name__}"
    yield from calls("errkb.KnowledgeBase", errkb.KnowledgeBase)
    yield from (f"errkb.Error.{key}" for key in vars(errkb.Error("")))


def routes():
    document = json.loads((ROOT / "src/http/openapi.json").read_text())

    def resolved(item):
        kind, name = item["$ref"].split("/")[2:] if "$ref" in item else (None, None)
        return document["components"][kind][name] if kind else item

    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            route = f"{method.upper()} {path}"
            parameters = [resolved(it) for it in operation.get("parameters", [])]
            yield f"{route} needs {sorted(it['name'] for it in parameters if it.get('required'))}"
            for it in parameters:
                values = it["schema"].get("enum", [it["schema"]["type"].upper()])
                yield from (f"{route} takes {it['name']}={value}" for value in values)
            for kind, body in operation["responses"]["200"]["content"].items():
                yield f"{route} gives {kind} {Path(body['schema'].get('$ref', '')).name}".strip()


def keys(path, choices):
    """`choices` are schemas, any of which the value may fit."""
    ways = [way for schema in choices for way in schemas.alternatives(schema)]
    parts = [each for way in ways for each in way if not each.is_input]
    if types := set().union(*map(schemas.types_of, parts)):
        yield f"{path}: {' or '.join(sorted(types))}"
    for value in (value for each in parts for value in schemas.values_of(each)):
        if value is not None:
            yield f"{path} = {json.dumps(value)}"
    shapes = [way for way in ways if schemas.members_of(way) or way[-1].is_input]
    for key in {key for way in shapes for key in schemas.members_of(way)}:
        inner = path + key if key == "[]" else f"{path}.{key}"
        is_needed = all(any(key in each.get("required", []) for each in way) for way in shapes)
        found = [schemas.members_of(way)[key] for way in shapes if key in schemas.members_of(way)]
        for line in keys(inner, found):
            is_optional = not is_needed and key not in ("[]", "*")
            yield line + ", or absent" * (is_optional and line.startswith(inner + ":"))


def json_keys():
    for name in schemas.NAMES:
        yield from keys(name, [schemas.named(name)])


def main(folder):
    folder.mkdir(parents=True, exist_ok=True)
    lists = {"ids": ids, "cli": cli, "python": python, "routes": routes, "json": json_keys}
    for name, lines in lists.items():
        (folder / f"{name}.txt").write_text("".join(line + "\n" for line in sorted(set(lines()))))
    (folder / "abi.xml").write_text(abi.record((ROOT / "include/errkb.h").read_text()))
    # Users keep these, as baselines and to merge.
    (folder / "summary.json").write_text(output_of("scan", "--summary", "--json"))


if __name__ == "__main__":
    main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
