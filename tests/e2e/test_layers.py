"""Dependencies go one way: a layer includes only what its link line leads to."""

import re

import pytest
from conftest import ROOT

SOURCE = ROOT / "src"
LINK_LINES = re.findall(
    r"^errkb_layer\((\w+)(.*?)\)", (SOURCE / "CMakeLists.txt").read_text(), re.M | re.S
)
USES = {layer: re.findall(r"errkb_(\w+)", line) for layer, line in LINK_LINES}
# The C API is where the built-in catalog is linked in.
OTHERS = {"capi": {"catalog"}, "render": {"words"}}
CLIENTS = {
    "cli": {"client", "http", "lsp", "words"},
    "http": {"client"},
    "lsp": {"client"},
    "man": {"cli"},
    "client": set(),
    "words": set(),
}


def reachable(layer):
    return {layer}.union(*map(reachable, USES[layer]))


def included_by(folder):
    text = "".join(path.read_text() for path in (SOURCE / folder).glob("*.?pp"))
    return set(re.findall(r'#include "(\w+)/', text)) - {"generated"}


@pytest.mark.parametrize("layer", USES)
def test_a_layer_includes_only_those_below_it(layer):
    included = included_by(layer)
    assert layer in included
    assert included <= reachable(layer) | OTHERS.get(layer, set())


@pytest.mark.parametrize("folder", CLIENTS)
def test_a_client_knows_the_library_by_its_public_header_alone(folder):
    assert included_by(folder) - {folder} == CLIENTS[folder]


def test_the_architecture_page_has_every_folder():
    page = (ROOT / "docs/architecture.md").read_text()
    named = {
        name
        for row in re.findall(r"^\| (`.*?) \|", page, re.M)
        for name in re.findall(r"`(\w+)`", row)
    }
    assert named == {path.name for path in SOURCE.iterdir() if path.is_dir()}
