"""A summary's timeline and most frequent errors, drawn with matplotlib."""

from __future__ import annotations

from collections import Counter
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any

from ._extras import require
from ._language import say

if TYPE_CHECKING:
    from collections.abc import Iterable

    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from . import Summary

# The first five are those of the HTML report.
_COLOURS = (
    *("#3f7fdb", "#e8913a", "#2fa893", "#cf5c8e", "#9a7be0"),
    *("#8a6d3b", "#b5b531", "#45b6dd", "#d9534f", "#4a7a3a"),
)
_OTHERS = "#98a2b1"
_IN_TIMELINE = 6
_MOST_COLUMNS = 100
_LONGEST_NAME = 48
_CHINESE_FONTS = (
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "Source Han Sans SC", "PingFang SC"),
    *("Microsoft YaHei", "SimHei", "WenQuanYi Micro Hei", "WenQuanYi Zen Hei"),
)
_UNITS = ("minute", "hour", "day", "month", "year")
# A column's duration: the finest unit that it is made of, how many of those, and its name.
_STEPS = (
    ("minute", 1, "minute", "分钟"),
    ("minute", 5, "5 minutes", " 5 分钟"),
    ("minute", 15, "15 minutes", " 15 分钟"),
    ("hour", 1, "hour", "小时"),
    ("hour", 3, "3 hours", " 3 小时"),
    ("hour", 6, "6 hours", " 6 小时"),
    ("day", 1, "day", "天"),
    ("day", 7, "week", "周"),
    ("month", 1, "month", "月"),
    ("year", 1, "year", "年"),
)


def overview(summary: Summary, top: int = 10) -> Figure:
    _check_top(top)
    pyplot = _pyplot()
    bars_inches = _bars_inches(summary, top)
    figure: Figure = pyplot.figure(figsize=(10, 3 + bars_inches), layout="constrained")
    above, below = figure.subplots(2, height_ratios=(3, bars_inches))
    coloured = min(top, _IN_TIMELINE)
    timeline(summary, top=coloured, ax=above)
    top_errors(summary, top=top, ax=below)
    for bar in below.patches[coloured:]:
        bar.set_color(_OTHERS)
    if "inline" in pyplot.get_backend():
        pyplot.close(figure)  # Or a notebook would show it twice: as left open, and as returned.
    return figure


def timeline(summary: Summary, top: int = _IN_TIMELINE, ax: Axes | None = None) -> Axes:
    _check_top(top)
    axes: Any = ax or _pyplot().subplots(figsize=(10, 3.2), layout="constrained")[1]
    words = _Words(summary.lang)
    times = {name: _time_of(name) for record in summary.signatures for name in record.timeline}
    if not times:
        return _blank(axes, words, "No hit has a time in its log", "命中的日志都没有时间")
    unit, count, english, chinese = _step_for(times.values(), summary.timeline_unit)
    series: dict[int, Counter[tuple[datetime, datetime]]] = {}
    for index, record in enumerate(summary.signatures):
        for name, hits in record.timeline.items():
            series.setdefault(min(index, top), Counter())[_column(times[name], unit, count)] += hits

    stacked: Counter[tuple[datetime, datetime]] = Counter()
    bars, names = [], []
    for index, columns in series.items():
        bars.append(
            axes.bar(
                [begin for begin, _ in columns],
                list(columns.values()),
                width=[(end - begin) * 0.9 for begin, end in columns],
                bottom=[stacked[column] for column in columns],
                align="edge",
                color=_colour(index) if index < top else _OTHERS,
            )
        )
        stacked.update(columns)
        names.append(
            _name(summary.signatures[index].id) if index < top else words("others", "其他")
        )

    dates = require("matplotlib.dates", extra="plot")
    axes.xaxis.set_major_formatter(dates.ConciseDateFormatter(axes.xaxis.get_major_locator()))
    axes.set_ylim(0, 1.05 * max(stacked.values()))
    axes.yaxis.get_major_locator().set_params(integer=True)
    title = words(f"Hits per {english}", f"每{chinese}的命中次数")
    if undated := summary.hits - sum(stacked.values()):
        title += words(f" ({undated:,} without a time)", f"（另有 {undated:,} 次没有时间）")
    legend = axes.legend(
        bars, [""] * len(bars), loc="upper left", bbox_to_anchor=(1, 1), frameon=False
    )
    for text, name in zip(legend.get_texts(), names):
        text.set(text=name, **words.style)
    return _finish(axes, title, words)


def top_errors(summary: Summary, top: int = 10, ax: Axes | None = None) -> Axes:
    _check_top(top)
    size = (10, _bars_inches(summary, top))
    axes: Any = ax or _pyplot().subplots(figsize=size, layout="constrained")[1]
    words = _Words(summary.lang)
    records = summary.signatures[:top]
    if not records:
        return _blank(axes, words, "No known errors found", "未发现已知错误")
    rows = range(len(records))
    bars = axes.barh(rows, [record.count for record in records], color=list(map(_colour, rows)))
    axes.bar_label(bars, [f"{record.count:,}" for record in records], padding=3)
    axes.set_yticks(rows, [_name(record.id) for record in records], **words.style)
    axes.invert_yaxis()
    axes.xaxis.get_major_locator().set_params(integer=True)
    axes.margins(x=0.08)
    return _finish(axes, words("Most frequent errors", "最常见的错误"), words)


class _Words:
    """Chinese where a font for it is installed; else English, since it would be empty boxes."""

    def __init__(self, lang: str) -> None:
        fonts = require("matplotlib.font_manager", extra="plot").fontManager.ttflist
        chinese = [name for name in _CHINESE_FONTS if any(font.name == name for font in fonts)]
        self._lang = lang if chinese else "en"
        families = [*_pyplot().rcParams["font.family"], *chinese[:1]]
        self.style = {"fontfamily": families, "parse_math": False, "usetex": False}

    def __call__(self, english: str, chinese: str) -> str:
        return say(self._lang, english, chinese)


def _pyplot() -> Any:
    return require("matplotlib.pyplot", extra="plot")


def _check_top(top: int) -> None:
    if top < 1:
        raise ValueError(f"top must be at least 1, not {top}")


def _bars_inches(summary: Summary, top: int) -> float:
    return 1 + 0.28 * min(top, len(summary.signatures))


def _colour(index: int) -> str:
    return _COLOURS[index % len(_COLOURS)]


def _name(record_id: str) -> str:
    name = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in record_id)
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"


def _time_of(bucket: str) -> datetime:
    return datetime.fromisoformat(bucket + "0000-01-01T00:00"[len(bucket) :])


def _step_for(times: Iterable[datetime], finest_unit: str) -> tuple[str, int, str, str]:
    first, last = min(times := list(times)), max(times)
    for step in _STEPS:
        begin, end = _column(first, step[0], step[1])
        fits = last - begin < _MOST_COLUMNS * (end - begin)
        if fits and _UNITS.index(step[0]) >= _UNITS.index(finest_unit):
            return step
    return _STEPS[-1]


def _column(time: datetime, unit: str, count: int) -> tuple[datetime, datetime]:
    """The start and end of the column that holds the time."""
    if unit == "year":
        return datetime(time.year, 1, 1), datetime(time.year, 12, 31)
    if unit == "month":
        begin = datetime(time.year, time.month, 1)
        return begin, (begin + timedelta(days=31)).replace(day=1)
    length = timedelta(**{f"{unit}s": count})
    begin = time - (time - datetime.min) % length  # datetime.min is a Monday.
    return begin, begin + length


def _blank(axes: Axes, words: _Words, english: str, chinese: str) -> Axes:
    axes.set_axis_off()
    style: dict[str, Any] = words.style
    axes.text(0.5, 0.5, words(english, chinese), ha="center", transform=axes.transAxes, **style)
    return axes


def _finish(axes: Axes, title: str, words: _Words) -> Axes:
    style: dict[str, Any] = words.style
    axes.set_title(title, loc="left", **style)
    for side in ("top", "right"):
        axes.spines[side].set_visible(False)
    return axes
