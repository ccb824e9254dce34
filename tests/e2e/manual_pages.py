"""The manual's Markdown, taken apart: its fenced blocks, links and anchors."""

import re
import textwrap
from dataclasses import dataclass

from conftest import ROOT

PAGES = sorted([*ROOT.glob("README*.md"), ROOT / "CONTRIBUTING.md", *ROOT.glob("docs/*.md")])
FENCED = re.compile(
    r"^ *(?P<fence>`{3,}|~{3,})(?P<language>.*)\n(?P<text>(?:.*\n)*?) *(?P=fence)$", re.M
)


@dataclass(frozen=True)
class Block:
    page: str
    line: int
    language: str
    text: str

    def __str__(self):
        return f"{self.page}:{self.line}"


def blocks_of(page):
    source = page.read_text()
    return [
        Block(
            str(page.relative_to(ROOT)),
            source.count("\n", 0, found.start()) + 1,
            found["language"].strip(),
            textwrap.dedent(found["text"]),
        )
        for found in FENCED.finditer(source)
    ]


def prose_of(page):
    return FENCED.sub("", page.read_text())


def code_spans_of(page):
    return [span for _, span in re.findall(r"(`+)(.+?)\1", prose_of(page), re.S)]


def links_of(page):
    without_code = re.sub(r"(`+).+?\1", "", prose_of(page), flags=re.S)
    return re.findall(r"\]\(([^)\s]+)\)", without_code)


def anchors_of(page):
    """As GitHub names them."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
