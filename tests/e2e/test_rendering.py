"""errkb_render's fragments in Chromium, and its Markdown in a CommonMark parser."""

import json
import re

import pytest
from browser import Browser
from cluster import HANG, Cluster
from conftest import record
from errkb._declarations import Format
from errkb._library import render

pytestmark = [pytest.mark.heavy, pytest.mark.foreign_host]

MARKUP = [
    "[click](https://example.org/a) ![seen](x.png) <https://example.org> www.example.org",
    "me@example.org ftp://example.org/`a`",
    "<img src=x.png onerror=window.ran=1></pre><script>window.ran=1</script>",
    "**bold** _slanted_ __init__ ~~struck~~ `code` ``` &lt; &#60; \\* $x$ a_b_c \\",
    "# heading #",
    "> quoted",
    "- listed",
    "+ listed",
    "12. listed",
    "1) listed",
    "---",
    "===",
    "[name]: x.html",
    "| a | b |",
    "~~~",
    "````",
]
TEXT = "\n".join(MARKUP)
# As a notebook's own styles would: (text, background).
THEMES = {"light": ("#212121", "#fff"), "dark": ("#fff", "#111"), "dim": ("#ccc", "#1f1f1f")}
HOST = """
.host .output :is(p, pre, ol, code, a) { margin: 90px; color: #808080; background: #808080 }
.host .output svg { height: auto }
"""

# The least contrast, as WCAG defines it, between any text and what is behind it.
LEAST_CONTRAST = """
const pixel = document.createElement("canvas").getContext("2d", {willReadFrequently: true});
const paint = (colour) => {
  pixel.fillStyle = colour;
  pixel.fillRect(0, 0, 1, 1);
  const [r, g, b] = [...pixel.getImageData(0, 0, 1, 1).data].map((byte) => byte / 255)
    .map((part) => part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4);
  return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
};
const paintBehind = (element) => {
  if (element.parentElement) paintBehind(element.parentElement);
  return paint(getComputedStyle(element).backgroundColor);
};
return [...document.querySelectorAll(".errkb *")]
  .filter((element) => [...element.childNodes].some((node) => node.data?.trim()))
  .map((element) => {
    const ratio = paintBehind(element) / paint(getComputedStyle(element).color);
    return [Math.max(ratio, 1 / ratio), element.outerHTML.slice(0, 80)];
  }).sort((a, b) => a[0] - b[0])[0];
"""


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    chromium = Browser(tmp_path_factory.mktemp("profile"))
    yield chromium
    chromium.close()


@pytest.fixture
def hostile(errkb):
    """A match report, a verdict and a summary, with markup in the record and in the log."""
    fix = {"action": TEXT, "how": TEXT + "\n", "risk": TEXT, "success_rate": 0.5}
    advice = {"workarounds": [fix], "dead_ends": [{"action": "Wait", "why_fails": TEXT}]}
    errkb.add(record(regex="queue .+ is full", root_cause=TEXT, sources=MARKUP[:3], **advice))
    lines = "".join(f"ERROR queue {part} is full\nERROR flux failed {part}\n" for part in MARKUP)
    log = errkb.write("![a](b) <img src=x.png>", lines + "Job exited with exit code 1\n")
    return [
        errkb("match", "--json", stdin=lines).out,
        errkb("diagnose", "--json", log).out,
        errkb("scan", "--summary", "--json", log).out,
    ]


@pytest.fixture
def verdict(errkb):
    job = Cluster(errkb, 0, node_count=4)
    job.train()
    job.xid(job.node, HANG, 79, "GPU has fallen off the bus.")
    job.time_out()
    return job.verdict()


def hosted(errkb, results, theme="light"):
    text, background = THEMES[theme]
    fragments = "".join(render(result, Format.HTML_FRAGMENT, "en") for result in results)
    page = f"""<!DOCTYPE html><meta charset=utf-8>
        <style>body {{ color: {text}; background: {background} }} {HOST}</style>
        <body class=host><p class="card badge">outside</p><div class=output>{fragments}</div>"""
    return errkb.folder / errkb.write("host.html", page)


def test_markdown_keeps_all_text_as_text(hostile):
    from markdown_it import MarkdownIt

    parser = MarkdownIt("gfm-like")
    parser.linkify.set({"fuzzy_link": True})
    blocks = {"heading", "paragraph", "bullet_list", "ordered_list", "list_item", "inline", "fence"}
    for result in hostile:
        tokens = parser.parse(render(result, Format.MARKDOWN, "en"))
        assert {re.sub("_(open|close)", "", token.type) for token in tokens} <= blocks | {"hr"}
        inline = [child for token in tokens for child in token.children or []]
        assert {child.type for child in inline} <= {"text", "code_inline"}

    tokens = parser.parse(render(hostile[0], Format.MARKDOWN, "en"))
    lines = [
        "".join(child.content for child in token.children) for token in tokens if token.children
    ]
    cause = lines.index("Why") + 1
    assert lines[cause : cause + len(MARKUP) + 1] == [*MARKUP, "Try"]
    assert TEXT + "\n" in [token.content for token in tokens if token.type == "fence"]


def test_fragments_keep_all_text_as_text(errkb, browser, hostile):
    page = hosted(errkb, hostile)
    browser.open(page)
    assert TEXT in browser.texts(".prose")
    assert browser.run("return document.querySelectorAll('img, script, a').length") == 0
    assert browser.run("return window.ran") is None
    assert browser.requests() == [page.resolve().as_uri()]


def test_a_verdict_shows_root_culprit_recovery_evidence_and_symptoms(errkb, browser, verdict):
    browser.open(hosted(errkb, [json.dumps(verdict)]), scripts=False)
    assert browser.texts(".verdict > .headline") == ["Job: failed. Cause: hardware"]
    culprit, recovery = browser.texts(".conclusions p")
    assert f"node {verdict['nodes'][0]}" in culprit and recovery.endswith("retry on other nodes")
    begin, end = verdict["root"]["span"]
    assert verdict["root"]["text"][begin:end] in browser.texts(".evidence-lines mark")
    symptom = verdict["evidence"][1]
    marked = symptom["text"][slice(*symptom["span"])]
    assert "timeout" in marked and marked != symptom["text"]
    assert browser.texts(".evidence-lines mark")[1] == marked
    assert verdict["root"]["root_cause"] in browser.texts(".cause .prose")
    assert browser.texts(".fixes .badge")[0].startswith("est. ")
    assert verdict["symptoms"][0]["id"] in browser.texts(".symptoms")[0]
    assert browser.texts(".next-steps .action") == [
        step["action"] for step in verdict["next_steps"]
    ]


@pytest.mark.parametrize("theme", THEMES)
def test_fragments_go_by_the_hosts_theme_and_leave_the_host_alone(errkb, browser, verdict, theme):
    summary = errkb("scan", "--summary", "--json", "job").out
    # The system's preference is the opposite of the host's theme.
    browser.open(hosted(errkb, [json.dumps(verdict), summary], theme), dark=theme == "light")
    contrast, element = browser.run(LEAST_CONTRAST)
    assert contrast >= 4.5, element
    assert browser.find(".errkb .prose").value_of_css_property("margin-left") == "0px"
    assert browser.find("body > .card").value_of_css_property("padding-left") == "0px"
    assert browser.find(".errkb .sparkline").value_of_css_property("height") == "24px"
