"""Shares a scan or a summary out as a graph of Dask tasks."""

from __future__ import annotations

import functools
import os
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Union

from . import _dask_tasks as tasks
from ._dask_files import File, files_of
from ._dask_tasks import Batch, Plan, Range, Records
from ._errors import ArgumentError
from ._extras import require
from ._knowledge import KnowledgeBase, default_knowledge_base
from ._language import say
from ._scanning import Environment, Scanner, SeverityName, with_warnings
from ._sources import Document
from ._summary import Summary

if TYPE_CHECKING:
    from dask.dataframe import DataFrame

_dask = require("dask", extra="dask")

_Path = Union[str, "os.PathLike[str]"]
_Key = tuple[str, int]
_BLOCKSIZE = "128MiB"
_MOST_FILES_IN_A_TASK = 100
# Each depends on all before it, and Dask takes the square of their number to order them.
_MOST_PARTS_OF_A_FILE = 1000
_SUMMARIES_IN_A_MERGE = 16


def scan(
    paths: _Path | Iterable[_Path],
    *,
    severity: SeverityName = "warning",
    include: Iterable[str] = (),
    exclude: Iterable[str] = (),
    encoding: str | None = None,
    redact: bool = False,
    strict: bool = False,
    blocksize: int | str = _BLOCKSIZE,
    storage_options: Mapping[str, Any] | None = None,
    kb: KnowledgeBase | None = None,
    lang: str | None = None,
) -> DataFrame:
    """A lazy Dask DataFrame of every hit, in input order, with the columns of `to_pandas()`.

    Each task reads about `blocksize` bytes. `storage_options` go to fsspec. What cannot be read
    gives a warning, or with `strict` an error. The files, their sizes and the records of `kb` are
    taken as they are at this call.
    """
    frames = require("dask.dataframe", extra="dask")
    from ._frames import hits_frame

    kb = default_knowledge_base() if kb is None else kb
    options = _choices(severity, include, exclude, encoding) | {"redact": redact}
    plan = Plan(Records.of(kb), kb._language(lang), options, lists_hits=True, strict=strict)
    shares = _shares(_files(paths, storage_options, plan, kb), _bytes_in(blocksize, plan.lang))
    graph = _Graph(plan)
    partitions = []
    for work in shares:
        if isinstance(work, Batch):
            partitions.append(graph.add(tasks.hits, work))
            continue
        earlier = None
        for part in work:
            found = graph.add(tasks.search, part)
            partitions.append(graph.add(tasks.hits, [earlier, found]))
            if part is not work[-1]:
                earlier = graph.add(tasks.skip, earlier, found)
    meta = frames.utils.clear_known_categories(hits_frame([]), cols=["file", "id"], index=False)
    divisions = (None,) * (len(partitions) + 1)
    frame: DataFrame = frames.from_graph(graph.tasks, meta, divisions, partitions, "errkb-scan")
    return frame


def summarize(
    paths: _Path | Iterable[_Path],
    *,
    baseline: Document | None = None,
    unknown: bool = True,
    severity: SeverityName = "warning",
    env: Environment | None = None,
    include: Iterable[str] = (),
    exclude: Iterable[str] = (),
    encoding: str | None = None,
    redact: bool = False,
    strict: bool = False,
    blocksize: int | str = _BLOCKSIZE,
    storage_options: Mapping[str, Any] | None = None,
    kb: KnowledgeBase | None = None,
    lang: str | None = None,
) -> Summary:
    """As `errkb.summarize`, computed at once on Dask's current scheduler. See `scan`."""
    kb = default_knowledge_base() if kb is None else kb
    options = _choices(severity, include, exclude, encoding)
    lang = kb._language(lang)
    plan = Plan(Records.of(kb), lang, options, lists_hits=False, unknown=unknown, strict=strict)
    shares = _shares(_files(paths, storage_options, plan, kb), _bytes_in(blocksize, lang))
    # A wrong baseline or setting is refused before the cluster has worked for an hour.
    earlier = None if baseline is None else kb.merge([baseline], lang=lang)
    kb.merge([], env=env, lang=lang)

    graph = _Graph(plan)
    keys = []
    for work in shares:
        parts = work if isinstance(work, Batch) else [graph.add(tasks.search, it) for it in work]
        keys.append(graph.add(tasks.summary, parts))
    while len(keys) > 1:
        starts = range(0, len(keys), _SUMMARIES_IN_A_MERGE)
        keys = [graph.add(tasks.merge, keys[at : at + _SUMMARIES_IN_A_MERGE]) for at in starts]
    counted = require("dask.delayed", extra="dask").Delayed(keys[0], graph.tasks).compute()

    # The advice is worded here, where the user's outcomes are.
    summary = kb.merge([counted], baseline=earlier, env=env, redact=redact, lang=lang)
    tasks.refuse_if_strict(plan, summary._data)
    with_warnings(summary._data, lang)
    return summary


def _choices(
    severity: SeverityName, include: Iterable[str], exclude: Iterable[str], encoding: str | None
) -> dict[str, Any]:
    def listed(globs: Iterable[str]) -> list[str]:
        return [globs] if isinstance(globs, str) else list(globs)

    return {
        "severity": severity,
        "include": listed(include),
        "exclude": listed(exclude),
        "encoding": encoding,
    }


class _Graph:
    """Holds the plan once, since the user's records may be large."""

    def __init__(self, plan: Plan) -> None:
        self._token = uuid.uuid4().hex
        self._plan = f"errkb-plan-{self._token}"
        self.tasks: dict[object, object] = {self._plan: plan}

    def add(self, function: Any, *arguments: object) -> _Key:
        key = (f"errkb-{function.__name__}-{self._token}", len(self.tasks))
        self.tasks[key] = (function, self._plan, *arguments)
        return key


def _files(
    paths: _Path | Iterable[_Path],
    storage_options: Mapping[str, Any] | None,
    plan: Plan,
    kb: KnowledgeBase,
) -> Iterator[File]:
    matcher = kb._matcher(plan.lang)
    Scanner(matcher, plan.c_options())  # Wrong options are refused here, not on a worker.
    is_excluded = functools.partial(tasks.is_excluded, plan, matcher)
    for path in [paths] if isinstance(paths, (str, bytes, os.PathLike)) else paths:
        # fsspec takes an empty path for the current folder.
        if not (typed := os.fsdecode(path)):
            raise ArgumentError(say(plan.lang, "a path is empty", "路径为空"))
        yield from files_of(typed, storage_options or {}, is_excluded, plan.lang)


def _shares(files: Iterable[File], most_bytes: int) -> Iterator[Batch | list[Range]]:
    """In input order, small files together and each large one in even ranges. At least one."""
    batch: list[File] = []
    batch_bytes = 0
    has_ranges = False
    for file in files:
        if batch and (batch_bytes + file.size > most_bytes or len(batch) == _MOST_FILES_IN_A_TASK):
            yield Batch(batch)
            batch, batch_bytes = [], 0
        if file.size <= most_bytes:
            batch.append(file)
            batch_bytes += file.size
            continue
        count = min(-(-file.size // most_bytes), _MOST_PARTS_OF_A_FILE)
        cuts = [file.size * number // count for number in range(count + 1)]
        yield [Range(file, begin, end) for begin, end in zip(cuts, cuts[1:])]
        has_ranges = True
    if batch or not has_ranges:
        yield Batch(batch)


def _bytes_in(blocksize: int | str, lang: str) -> int:
    with suppress(ValueError):
        if (count := int(_dask.utils.parse_bytes(blocksize))) > 0:
            return count
    raise ArgumentError(
        say(
            lang,
            f'`blocksize` is a positive size such as "64MiB", not {blocksize!r}',
            f'`blocksize` 应为正的大小，如 "64MiB"，而不是 {blocksize!r}',
        )
    )
