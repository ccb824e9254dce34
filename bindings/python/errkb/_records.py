"""What browsing and keeping records gives. docs/cli.md describes the keys."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from ._errors import ArgumentError, Problem
from ._language import say
from ._matches import Advice, Succession
from ._values import Json, Result, converted, each, one


class Record(Advice):
    """One record's advice, without a log to fit it to."""

    __slots__ = ()
    _shown = ("id", "signature")
    patterns: Sequence[str]
    origin: str


class RecordName(Result):
    __slots__ = ()
    id: str
    signature: str | None
    """None for an id that an edge names and no record has."""


class ListedRecord(Result):
    __slots__ = ()
    id: str
    signature: str
    domain: str
    severity: str
    origin: str


class Edge(Result):
    __slots__ = ()
    from_: str
    relation: str
    to: str
    probability: float | None
    learned: Succession | None = one(Succession)
    condition: str
    distinction: str


class Graph(Result):
    """What leads to a record, what it leads to, and its look-alikes."""

    __slots__ = ("_drawings",)
    _shown = ("id", "nodes")
    id: str
    nodes: Sequence[RecordName] = each(RecordName)
    edges: Sequence[Edge] = each(Edge)

    def __init__(self, data: Json, lang: str, drawings: Mapping[str, str] | None = None) -> None:
        Result.__init__(self, data, lang)
        self._drawings = drawings

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._data, self._lang, self._drawings)

    def _drawing(self, format: str) -> str:
        if self._drawings is None:
            raise ArgumentError(
                say(
                    self.lang,
                    "only a graph from KnowledgeBase.graph() can be drawn",
                    "只有 KnowledgeBase.graph() 返回的图才能绘制",
                )
            )
        return self._drawings[format]

    def to_tree(self) -> str:
        return self._drawing("TREE")

    def to_dot(self) -> str:
        return self._drawing("DOT")

    def to_mermaid(self) -> str:
        return self._drawing("MERMAID")

    def to_svg(self) -> str:
        return self._drawing("SVG")

    def _repr_html_(self) -> str | None:
        from . import _display

        return _display.html(self) if self._drawings else None


class Fact(Result):
    __slots__ = ()
    text: str
    confidence: float
    source: str | None
    verified: bool


class VersionChange(Result):
    __slots__ = ()
    version: str
    change: str
    source: str | None
    verified: bool


class ListedComponent(Result):
    __slots__ = ()
    id: str
    name: str


class Component(ListedComponent):
    __slots__ = ()
    _shown = ("id", "name", "summary")
    aliases: Sequence[str]
    summary: str
    facts: Sequence[Fact] = each(Fact)
    timeline: Sequence[VersionChange] = each(VersionChange)
    related: Sequence[str]
    records: Sequence[RecordName] = each(RecordName)


class StepResult(Result):
    __slots__ = ()
    if_: str
    then: str


class RunbookStep(Result):
    __slots__ = ()
    id: str
    title: str
    commands: Sequence[str]
    results: Sequence[StepResult] = each(StepResult)


class ListedRunbook(Result):
    __slots__ = ()
    name: str
    title: str
    summary: str


class Runbook(ListedRunbook):
    __slots__ = ()
    _shown = ("name", "title")
    steps: Sequence[RunbookStep] = each(RunbookStep)
    sources: Sequence[str]


class Imported(Result):
    __slots__ = ()
    store: str
    added: int
    replaced: int
    outcomes_added: int
    outcomes_known: int
    logs_added: int
    logs_known: int


class Checked(Result):
    __slots__ = ()
    records: int
    examples: int
    rule_tests: int
    problems: Sequence[Problem] = each(Problem)
    warnings: Sequence[Problem] = each(Problem)


class Outcome(Result):
    """Whether a fix cured an error, once."""

    __slots__ = ()
    outcome: str
    """Its id."""
    record: str
    fix: str
    worked: bool
    # Before 3.11, Python does not read the Z.
    time: datetime = converted(lambda text, _: datetime.fromisoformat(text.replace("Z", "+00:00")))
    environment: Mapping[str, str]
    withdrawn: bool


class ReportedOutcome(Outcome):
    """With the fix's new rate: a workaround's of success, or a dead end's of failure."""

    __slots__ = ()
    success_rate: float | None
    fail_rate: float | None
    basis: str
    reports: int
    interval: Sequence[float]


class LearnedEdge(Succession):
    __slots__ = ()
    from_: str
    to: str


class Learned(Result):
    __slots__ = ()
    store: str
    logs: int
    logs_added: int
    logs_known: int
    edges: Sequence[LearnedEdge] = each(LearnedEdge)
    problems: Sequence[Problem] = each(Problem)
