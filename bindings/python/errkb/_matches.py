"""Hits, and the advice on them. docs/cli.md describes the keys."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any

from ._declarations import Format
from ._errors import Problem
from ._language import chosen
from ._library import render
from ._values import (
    FrozenDict,
    FrozenList,
    Json,
    Result,
    converted,
    copied,
    each,
    moment,
    one,
    views,
)

if TYPE_CHECKING:
    import pandas


def in_characters(span: Sequence[int], text: str) -> tuple[int, int]:
    """The library counts UTF-8 bytes."""
    if text.isascii():
        return span[0], span[1]
    encoded = text.encode()
    return len(encoded[: span[0]].decode()), len(encoded[: span[1]].decode())


def span_of_text() -> Any:
    return converted(lambda span, owner: in_characters(span, owner._data["text"]))


class Displayed:
    """A result that the library can write out."""

    __slots__ = ()

    if TYPE_CHECKING:

        @property
        def lang(self) -> str: ...

        def to_json(self) -> str: ...

    def to_html(self) -> str:
        """A whole page, which loads nothing."""
        return render(self.to_json(), Format.HTML, self.lang)

    def to_markdown(self) -> str:
        return render(self.to_json(), Format.MARKDOWN, self.lang)

    def _repr_html_(self) -> str | None:
        from . import _display

        return _display.html(self)


class Hit(Result):
    """One line that one record matches."""

    __slots__ = ()
    _shown = ("id", "file", "line", "text")
    id: str
    severity: str
    file: str | None
    line: int
    time: datetime | None = moment()
    """The last that the log shows at or before the line, by the log's own clock."""
    text: str
    captures: Mapping[str, str]
    span: tuple[int, int] = span_of_text()
    """What matched: `text[span[0]:span[1]]`."""
    byte_offset: int
    byte_length: int


class Evidence(Result):
    """A line that decided something."""

    __slots__ = ()
    file: str | None
    line: int | None
    text: str | None
    why: str


class Fix(Result):
    __slots__ = ()
    id: str
    action: str
    condition: str
    evidence: Sequence[Evidence] = each(Evidence)


class RatedFix(Fix):
    __slots__ = ()
    basis: str
    """Either "estimate", or "reported" once there are outcomes."""
    reports: int
    interval: Sequence[float] | None
    applies: bool | None
    """None where it is not known whether `condition` holds."""
    how_to_tell: str
    sources: Sequence[str]


class Workaround(RatedFix):
    __slots__ = ()
    _shown = ("id", "action", "success_rate", "basis")
    how: str
    success_rate: float
    kind: str
    risk: str


class DeadEnd(RatedFix):
    __slots__ = ()
    _shown = ("id", "action", "fail_rate", "basis")
    why_fails: str
    fail_rate: float


class Succession(Result):
    """How often one error followed another in the logs that were learned."""

    __slots__ = ()
    count: int
    out_of: int
    within_lines: int


class Neighbour(Result):
    """Another record, and how it bears on this one."""

    __slots__ = ()
    id: str
    signature: str | None
    probability: float | None
    learned: Succession | None = one(Succession)
    condition: str
    distinction: str


class Setting(Result):
    """A component's version, and the line that showed it."""

    __slots__ = ()
    value: str
    file: str | None
    line: int | None
    text: str | None


class Advice(Result, Displayed):
    """What a record has to say, best fix first."""

    __slots__ = ()
    id: str
    severity: str
    signature: str
    root_cause: str
    role: str
    general: bool
    """True for a family's catch-all, which claims no specific cause."""
    workarounds: Sequence[Workaround] = each(Workaround)
    dead_ends: Sequence[DeadEnd] = each(DeadEnd)
    ruled_out: Sequence[Fix] = each(Fix)
    tried: Sequence[str]
    outside_versions: bool
    notes: Sequence[str]
    leads_to: Sequence[Neighbour] = each(Neighbour)
    preceded_by: Sequence[Neighbour] = each(Neighbour)
    frequently_confused_with: Sequence[Neighbour] = each(Neighbour)
    verification_tier: str
    sources: Sequence[str]


def _settings(settings: Json, owner: Result) -> Mapping[str, Setting]:
    return FrozenDict({name: Setting._view(data, owner.lang) for name, data in settings.items()})


class Match(Hit, Advice):
    """A record found in the input, at its most telling line."""

    __slots__ = ()
    _shown = ("id", "signature", "line", "general")
    count: int
    environment: Mapping[str, Setting] = converted(_settings)


class SearchResult(Result):
    __slots__ = ()
    id: str
    signature: str
    score: float


class Matches(FrozenList[Match], Displayed):
    """A read-only list of matches, best first."""

    __slots__ = ("_data", "_lang")

    def __init__(self, data: Json, lang: str) -> None:
        super().__init__(views(Match, data["matches"], lang))
        self._data = data
        self._lang = lang

    @classmethod
    def from_dict(cls, data: Mapping[str, Any], lang: str = "en") -> Matches:
        """From what `to_dict()` gave, or the command's JSON."""
        return cls(copied(data), chosen(lang))

    @property
    def lang(self) -> str:
        return self._lang

    @property
    def similar(self) -> Sequence[SearchResult]:
        """Guesses, where nothing matched."""
        return views(SearchResult, self._data["similar"], self._lang)

    @property
    def problems(self) -> Sequence[Problem]:
        return views(Problem, self._data["problems"], self._lang)

    @property
    def warnings(self) -> Sequence[Problem]:
        return views(Problem, self._data["warnings"], self._lang)

    def to_json(self) -> str:
        """As `errkb match --json`."""
        return json.dumps(self._data, ensure_ascii=False)

    def to_dict(self) -> Json:
        return copied(self._data)

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each match, with its first fix."""
        from ._frames import matches_frame

        return matches_frame(self.to_dict()["matches"])

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._data, self._lang)
