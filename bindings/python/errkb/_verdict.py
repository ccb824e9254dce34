"""A diagnosis. docs/diagnose.md describes the keys."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ._errors import Problem
from ._matches import DeadEnd, Displayed, Evidence, Match, Workaround, span_of_text
from ._values import Json, Result, converted, each, one


class UnknownRoot(Result):
    """An error that no record knows, with those keys of a match that can still be given."""

    __slots__ = ()
    _shown = ("file", "line", "text")
    id: None
    signature: None
    root_cause: None
    general: bool
    file: str | None
    line: int | None
    text: str
    captures: Mapping[str, str]
    workarounds: Sequence[Workaround]
    dead_ends: Sequence[DeadEnd]


class Citation(Evidence):
    """A line that a verdict rests on."""

    __slots__ = ()
    span: tuple[int, int] = span_of_text()
    """What matched: `text[span[0]:span[1]]`."""


class ErrorGroup(Citation):
    """Errors of one kind, and the first of them."""

    __slots__ = ()
    _shown = ("id", "count", "text")
    id: str | None
    count: int
    ranks: Sequence[int]


class DecodedCode(Result):
    __slots__ = ()
    table: str
    code: str
    name: str
    class_: str
    meaning: str


class NextStep(Result):
    __slots__ = ()
    action: str
    how: str


class RunbookMark(Result):
    __slots__ = ()
    id: str
    title: str
    status: str


class RunbookProgress(Result):
    __slots__ = ()
    name: str
    steps: Sequence[RunbookMark] = each(RunbookMark)


class ReadCounts(Result):
    __slots__ = ()
    files: int
    ranks: int
    nodes: int


def _root(root: Json, verdict: Result) -> Result:
    return (UnknownRoot if root["id"] is None else Match)._view(root, verdict.lang)


class Verdict(Result, Displayed):
    """How one job ended, why, and who is to blame."""

    __slots__ = ()
    _shown = ("terminal_state", "sub_domain", "ranks", "nodes", "recovery", "root")
    terminal_state: str
    sub_domain: str | None
    candidates: Sequence[str]
    ranks: Sequence[int]
    nodes: Sequence[str]
    gpus: Sequence[str]
    ports: Sequence[str]
    recovery: str | None
    summary: str
    rule: str | None
    root: Match | UnknownRoot | None = converted(_root)
    decoded: Sequence[DecodedCode] = each(DecodedCode)
    symptoms: Sequence[ErrorGroup] = each(ErrorGroup)
    other_errors: Sequence[ErrorGroup] = each(ErrorGroup)
    set_aside: Sequence[ErrorGroup] = each(ErrorGroup)
    evidence: Sequence[Citation] = each(Citation)
    next_steps: Sequence[NextStep] = each(NextStep)
    runbook: RunbookProgress | None = one(RunbookProgress)
    read: ReadCounts = one(ReadCounts)
    problems: Sequence[Problem] = each(Problem)
    warnings: Sequence[Problem] = each(Problem)
    partial: bool


class Recurrence(Result):
    __slots__ = ()
    name: str
    count: int
    jobs: Sequence[int]
    """Indexes into the diagnoses' `jobs`."""


class Recurring(Result):
    """What two or more jobs blame."""

    __slots__ = ()
    nodes: Sequence[Recurrence] = each(Recurrence)
    gpus: Sequence[Recurrence] = each(Recurrence)
    ports: Sequence[Recurrence] = each(Recurrence)


class Diagnoses(Result):
    __slots__ = ()
    jobs: Sequence[Verdict] = each(Verdict)
    recurring: Recurring = one(Recurring)
