from xml.etree import ElementTree

import pytest
from conftest import record

HOSTILE = '"]; <b>x</b> \\'


@pytest.fixture(autouse=True)
def _graph(errkb):
    errkb.add(
        record(
            "g/effect",
            "effect seen",
            transition_graph={"preceded_by": ["g/cause"], "leads_to": ["g/gone"]},
        ),
        record(
            "g/cause",
            "cause seen",
            transition_graph={
                "leads_to": [{"error_id": "g/ping", "probability": 0.4, "condition": HOSTILE}],
                "frequently_confused_with": [{"error_id": "g/twin", "distinction": "It is blue."}],
            },
        ),
        record("g/ping", "ping seen", transition_graph={"leads_to": ["g/pong", "g/ping"]}),
        record("g/pong", "pong seen", transition_graph={"leads_to": ["g/ping"]}),
        record("g/twin", "twin seen"),
    )


def test_a_format_outweighs_json(errkb):
    command = "graph", "cuda/out-of-memory", "--format", "dot"
    assert errkb(*command, "--json").out == errkb(*command).out


def test_edges_rank_a_cause_above_its_effect_and_a_cycle_by_line(errkb):
    assert errkb.ids("effect seen\ncause seen") == ["g/cause", "g/effect"]
    assert errkb.ids("pong seen\nping seen") == ["g/pong", "g/ping"]


def test_match_says_what_comes_next_and_what_looks_alike_from_either_side(errkb):
    [cause] = errkb.matches("cause seen")
    assert [(edge["id"], edge["probability"]) for edge in cause["leads_to"]] == [
        ("g/ping", 0.4),
        ("g/effect", None),
    ]
    assert "Not to be confused with\n  - g/cause: It is blue." in errkb("match", "twin seen").out
    assert errkb.matches("effect seen")[0]["leads_to"][0]["signature"] is None


def test_the_tree_survives_cycles_and_missing_ids(errkb):
    assert errkb("graph", "g/cause", "--depth", "100").out.splitlines() == [
        "g/cause",
        f"├─ leads to g/ping (est. 40%, {HOSTILE})",
        "│  ├─ leads to g/pong",
        "│  │  └─ leads to g/ping (see above)",
        "│  └─ leads to g/ping (see above)",
        "├─ leads to g/effect",
        "│  └─ leads to g/gone (no such record)",
        "└─ looks like g/twin: It is blue.",
    ]
    assert len(errkb.json("graph", "g/cause", "--depth", "1")["nodes"]) == 4
    errkb("graph", "g/gone", status=1)


def test_text_stays_text_in_dot_and_mermaid(errkb):
    dot = errkb("graph", "g/cause", "--format", "dot").out
    assert r'n0 -> n1 [label="est. 40%, \"]; <b>x</b> \\"];' in dot
    mermaid = errkb("graph", "g/cause", "--format", "mermaid").out
    assert 'n0 -->|"est. 40#37;, #34;#93;#59; #60;b#62;x#60;/b#62; #92;"| n1' in mermaid
    assert "n2 --> n0" in errkb("graph", "g/effect", "--format", "mermaid").out


def test_the_svg_has_causes_left_effects_right_and_no_box_on_another(errkb):
    errkb.add(record('g/<b>&"\uffff', "odd seen", transition_graph={"leads_to": ["g/cause"]}))
    drawing = ElementTree.fromstring(errkb("graph", "g/cause", "--format", "svg").stdout)
    boxes = {
        node.find("{*}text").text: [
            int(node.find("{*}rect").get(name)) for name in ("x", "y", "width", "height")
        ]
        for node in drawing.findall("{*}g[@class='node']")
    }
    lefts = sorted({box[0] for box in boxes.values()})
    assert [[name for name in boxes if boxes[name][0] == left] for left in lefts] == [
        ['g/<b>&"\ufffd'],
        ["g/cause", "g/twin"],
        ["g/ping", "g/effect"],
        ["g/pong", "g/gone"],
    ]
    for x, y, width, height in boxes.values():
        assert x + width < int(drawing.get("width")) and y + height < int(drawing.get("height"))
        assert (
            sum(x <= box[0] <= x + width and y <= box[1] <= y + height for box in boxes.values())
            == 1
        )
    assert len(drawing.findall("{*}g[@class='arrow']")) == 8
    assert {"est. 40%", f"est. 40%, {HOSTILE}", "It is blue."} <= set(drawing.itertext())
