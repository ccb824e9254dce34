"""Logs, counted."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any

from ._declarations import Format
from ._errors import Problem
from ._library import render
from ._matches import DeadEnd, Displayed, Workaround, span_of_text
from ._values import Json, Result, each, moment, one

if TYPE_CHECKING:
    import pandas
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


class Sample(Result):
    __slots__ = ()
    file: str | None
    line: int
    time: datetime | None = moment()
    text: str


class HitSample(Sample):
    __slots__ = ()
    span: tuple[int, int] = span_of_text()
    captures: Mapping[str, str]


class FileCount(Result):
    __slots__ = ()
    file: str | None
    count: int


class Counted(Result):
    __slots__ = ()
    count: int
    first: datetime | None = moment()
    last: datetime | None = moment()


class SignatureCount(Counted):
    """One record's hits."""

    __slots__ = ()
    _shown = ("id", "count")
    id: str
    signature: str
    severity: str
    root_cause: str
    role: str
    general: bool
    domain: str
    files: int
    top_files: Sequence[FileCount] = each(FileCount)
    """Those with the most hits."""
    timeline: Mapping[str, int]
    samples: Sequence[HitSample] = each(HitSample)
    workarounds: Sequence[Workaround] = each(Workaround)
    dead_ends: Sequence[DeadEnd] = each(DeadEnd)
    verification_tier: str
    sources: Sequence[str]


class TemplateCount(Counted):
    """Errors that no record knows, and that are worded alike."""

    __slots__ = ()
    _shown = ("template", "count")
    template: str
    sample: Sample = one(Sample)


class Change(Result):
    """Of a record, which has an `id`, or else of a `template`."""

    __slots__ = ()
    id: str | None
    signature: str | None
    template: str | None
    count: int
    before: int


class Changes(Result):
    __slots__ = ()
    lines: int
    """The baseline's."""
    new: Sequence[Change] = each(Change)
    gone: Sequence[Change] = each(Change)
    growing: Sequence[Change] = each(Change)


class Summary(Result, Displayed):
    """As `errkb scan --summary --json`."""

    __slots__ = ("_redact",)
    _shown = ("files", "bytes", "lines", "hits")
    format: int
    files: int
    bytes: int
    lines: int
    hits: int
    binary_files: int
    first: datetime | None = moment()
    last: datetime | None = moment()
    guessed_years: int
    timeline_unit: str
    redacted: bool
    signatures: Sequence[SignatureCount] = each(SignatureCount)
    unknown: Sequence[TemplateCount] = each(TemplateCount)
    unknown_lines: int | None
    unknown_ungrouped: int
    baseline: Changes | None = one(Changes)
    problems: Sequence[Problem] = each(Problem)
    warnings: Sequence[Problem] = each(Problem)
    partial: bool

    def __init__(
        self, data: Json, lang: str, redact: Callable[[Summary], Summary] | None = None
    ) -> None:
        """`redact` goes by the records and the baseline that the summary was made with."""
        Result.__init__(self, data, lang)
        # Once masked, it must not carry an unmasked baseline along.
        self._redact = None if data["redacted"] else redact

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._data, self._lang, self._redact)

    def to_html(self, *, redact: bool = True) -> str:
        """A whole page, which loads nothing. Pages get passed round, so secrets are masked."""
        from ._knowledge import merge

        shown = self
        if redact and not self.redacted:
            shown = self._redact(self) if self._redact else merge(self, redact=True, lang=self.lang)
        return render(shown.to_json(), Format.HTML, self.lang)

    def to_csv(self) -> str:
        """A row for each record and each unknown template."""
        return render(self.to_json(), Format.CSV, self.lang)

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each record, then for each unknown template."""
        from ._frames import summary_frame

        return summary_frame(self._data)

    def plot(self, top: int = 10) -> Figure:
        """The timeline and the most frequent errors."""
        from . import _plot

        return _plot.overview(self, top=top)

    def plot_timeline(self, top: int = 6, ax: Axes | None = None) -> Axes:
        from . import _plot

        return _plot.timeline(self, top=top, ax=ax)

    def plot_top(self, top: int = 10, ax: Axes | None = None) -> Axes:
        from . import _plot

        return _plot.top_errors(self, top=top, ax=ax)
