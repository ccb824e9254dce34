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
OTHERS = {"capi": {"catalog"}}


def reachable(layer):
    return {layer}.union(*map(reachable, USES[layer]))


@pytest.mark.parametrize("layer", USES)
def test_a_layer_includes_only_those_below_it(layer):
    text = "".join(path.read_text() for path in (SOURCE / layer).glob("*.?pp"))
    included = set(re.findall(r'#include "(\w+)/', text)) - {"generated"}
    assert layer in included
    assert included <= reachable(layer) | OTHERS.get(layer, set())


def test_the_architecture_page_has_every_folder():
    page = (ROOT / "docs/architecture.md").read_text()
    named = {
        name
        for row in re.findall(r"^\| (`.*?) \|", page, re.M)
        for name in re.findall(r"`(\w+)`", row)
    }
    assert named == {path.name for path in SOURCE.iterdir() if path.is_dir()}
