"""Hits, found as they are asked for."""

from __future__ import annotations

import json
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from typing import TYPE_CHECKING, Any

from ._anchor import Anchor
from ._declarations import ScannerOptions
from ._errors import ArgumentError, Problem
from ._job import Job, Progress
from ._language import say
from ._library import Handle, c_texts, report_json
from ._matches import Hit
from ._scanning import Scanner, require_readable, with_warnings
from ._sources import Input, NamedPath, Stream
from ._values import Json, views

if TYPE_CHECKING:
    import pandas


class Scan:
    """The hits in some logs, in input order. Each loop over it reads them anew.

    The library stays only a little ahead of the loop, and stops when the loop is left.
    """

    def __init__(
        self,
        matcher: Callable[[], Handle],
        inputs: Sequence[Input],
        options: ScannerOptions,
        progress: Progress,
        follow: bool,
    ) -> None:
        self._matcher = matcher
        self._options = options
        self._progress = progress
        self._follow = follow
        self._lang: str = options.language.decode()
        self._has_started = False
        self._report: Json = {"problems": [], "warnings": []}
        # What is wrong with the call is raised at the call, not at the first hit.
        Scanner(matcher(), options).close()
        if not follow:
            require_readable(matcher(), inputs, self._lang)
        self._anchor = Anchor(inputs)
        self._inputs = self._anchor.inputs

    @property
    def problems(self) -> Sequence[Problem]:
        """The inputs that could not be read, once a loop has reached the end."""
        return views(Problem, self._report["problems"], self._lang)

    @property
    def warnings(self) -> Sequence[Problem]:
        return views(Problem, self._report["warnings"], self._lang)

    def __iter__(self) -> Iterator[Hit]:
        view: Callable[..., Hit] = Hit
        with closing(self.rows()) as rows:
            for row in rows:
                yield view(row, self._lang)

    def rows(self) -> Generator[dict[str, Any], None, None]:
        """The hits as plain dicts, like the lines of `errkb scan --format jsonl`."""
        self._start()
        job = Job(self._lang, self._progress, has_output=True)
        scanner = Scanner(self._matcher(), self._options, job)
        with closing(job.outputs(lambda: self._read(scanner))) as outputs:
            for lines in outputs:
                # One array parses several times faster than its lines.
                hits = json.loads(b"[%b]" % lines[:-1].replace(b"\n", b","))
                yield from self._anchor.restore_hits(hits)
        with_warnings(self._report, self._lang)

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each hit."""
        from ._frames import hits_frame

        if self._follow:
            raise ArgumentError(
                say(
                    self._lang,
                    "a scan that follows its files has no end; loop over it",
                    "跟踪文件的扫描不会结束；请用循环逐个读取",
                )
            )
        with closing(self.rows()) as rows:
            return hits_frame(rows)

    def _start(self) -> None:
        if self._has_started and any(
            isinstance(it, Stream) and it.size is None for it in self._inputs
        ):
            raise ArgumentError(
                say(
                    self._lang,
                    "an open file can be scanned only once; keep list(scan) to go over it again",
                    "已打开的文件只能扫描一次；如需再次遍历，请保存 list(scan)",
                )
            )
        self._has_started = True

    def _read(self, scanner: Scanner) -> None:
        if self._follow:
            scanner.call("follow", *c_texts(it for it in self._inputs if isinstance(it, NamedPath)))
        else:
            scanner.feed(self._inputs)
        report = report_json(scanner.finish())
        self._report = {key: self._anchor.restore_problems(report[key]) for key in self._report}

    def __repr__(self) -> str:
        return say(
            self._lang,
            "<errkb.Scan: loop over it, or call to_pandas()>",
            "<errkb.Scan：请遍历它，或调用 to_pandas()>",
        )
