"""What runs on Dask's workers. Each task depends on its arguments alone, so it can be run again."""

from __future__ import annotations

import ctypes
import errno
import functools
import json
import sys
import tempfile
import threading
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _declarations, _forking
from ._dask_files import File, Reader
from ._declarations import Mode, ReadAtCallback, ScannerOptions
from ._errors import Error, FileError, InputWarning, Problem
from ._job import Job
from ._knowledge import KnowledgeBase
from ._language import say
from ._library import Handle, c_text, invoke, make, report_json
from ._scanning import Scanner, scanner_options
from ._sources import c_sources
from ._values import Json, views

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True)
class Records:
    """All that a matcher is made of, for a worker that shares no disk with the client."""

    json_lines: str
    with_builtin: bool
    version: str

    @classmethod
    def of(cls, kb: KnowledgeBase) -> Records:
        version = invoke("version").decode()
        if kb._settings.catalog is not None:
            return cls(kb.export(*(record.id for record in kb.records())), False, version)
        return cls(kb.export(), kb._settings.builtin, version)


@dataclass(frozen=True)
class Plan:
    """What all the tasks of one scan share."""

    records: Records
    lang: str
    options: Mapping[str, Any]
    """For scanner_options."""
    lists_hits: bool
    unknown: bool = False
    strict: bool = False

    def c_options(self) -> ScannerOptions:
        options = scanner_options(Mode.SUMMARY, self.lang, **self.options)
        options.no_unknown = not self.unknown
        return options


@dataclass(frozen=True)
class Range:
    file: File
    begin: int
    end: int


@dataclass(frozen=True)
class Batch:
    """Files that are each one part. Dask would look into every item of a bare list."""

    files: Sequence[File]


_compiling: dict[int, threading.Lock] = {}


@functools.lru_cache(maxsize=4)
def _compile(records: Records, _generation: int) -> Handle:
    with tempfile.TemporaryDirectory(prefix="errkb-") as folder:
        kb = KnowledgeBase(Path(folder, "store.db"), builtin=records.with_builtin, cache=False)
        if records.json_lines:
            kb.import_records(records.json_lines)
        return kb._matcher(kb._language())  # It needs the store no longer.


def _matcher(plan: Plan) -> Handle:
    """One for each process and set of records, however many threads ask at once."""
    ours, theirs = invoke("version").decode(), plan.records.version
    if ours != theirs:
        raise Error(
            say(
                plan.lang,
                f"a worker has errkb {ours}, but the client has {theirs}",
                f"某个 worker 上的 errkb 是 {ours}，而客户端上的是 {theirs}",
            )
        )
    with _compiling.setdefault(_forking.generation, threading.Lock()):
        return _compile(plan.records, _forking.generation)


class _PartScanner(Scanner):
    def __init__(self, plan: Plan, matcher: Handle | None = None) -> None:
        self.job = Job(plan.lang, progress=False, has_output=plan.lists_hits)
        super().__init__(matcher or _matcher(plan), plan.c_options(), self.job)

    def search(self, part: Range) -> bytes:
        file = part.file
        with closing(Reader(file)) as reader:
            read = self.job._as_callback(reader.read)
            described = _declarations.File(
                ctypes.sizeof(_declarations.File),
                c_text(file.name),
                None if file.folder is None else c_text(file.folder),
                file.size,
                file.modified,
                ReadAtCallback(lambda *given: errno.ECANCELED if read(*given) else reader.failure),
            )
            arguments = (self._handle, described, part.begin, part.end)
            return _part_from("scanner_search_part", *arguments, lang=self._lang)

    def parts_in(self, work: Batch | Iterable[bytes | None]) -> Iterable[bytes]:
        if isinstance(work, Batch):
            return (self.search(Range(file, 0, file.size)) for file in work.files)
        return filter(None, work)

    def add_up(self, work: Batch | Iterable[bytes | None]) -> Handle:
        for part in self.parts_in(work):
            self.call("add_part", part)
        return self.finish()


def _part_from(function: str, *arguments: object, lang: str) -> bytes:
    made = make(function, *arguments, free="string_free", lang=lang)
    part: bytes | None = made.pointer.value
    if part is None:
        # Where a callback has failed, the job raises that failure in place of this.
        raise Error(say(lang, "the scan was stopped", "扫描已停止"))
    return part


def is_excluded(plan: Plan, matcher: Handle, name: str, folder: str) -> bool:
    """For the client's listing. The library knows the globs, and never tries what they exclude."""
    if not plan.options["exclude"]:
        return False
    scanner = _PartScanner(replace(plan, lists_hits=False), matcher)
    absent = Batch([File(None, name, name, folder, failure=errno.ENOENT)])
    return not invoke("report_problem_count", scanner.job.result(lambda: scanner.add_up(absent)))


def search(plan: Plan, part: Range) -> bytes:
    scanner = _PartScanner(plan)
    return scanner.job.result(lambda: scanner.search(part))


def skip(plan: Plan, earlier: bytes | None, part: bytes) -> bytes:
    return _part_from("part_skip", earlier, part, lang=plan.lang)


def hits(plan: Plan, work: Batch | Sequence[bytes | None]) -> pandas.DataFrame:
    from ._frames import hits_frame

    scanner = _PartScanner(plan)
    report: Json = {}

    def rows() -> Iterator[Json]:
        outputs = scanner.job.outputs(lambda: report.update(report_json(scanner.add_up(work))))
        with closing(outputs):
            for lines in outputs:
                yield from json.loads(b"[%b]" % lines[:-1].replace(b"\n", b","))

    frame = hits_frame(rows())
    refuse_if_strict(plan, report)
    if messages := [problem["message"] for problem in report["problems"] + report["warnings"]]:
        _warn_client("\n".join(messages))
    return frame


def summary(plan: Plan, work: Batch | Sequence[bytes]) -> bytes:
    scanner = _PartScanner(plan)
    return _json_of(scanner.job.result(lambda: scanner.add_up(work)))


def merge(plan: Plan, summaries: Sequence[bytes]) -> bytes:
    scanner = Scanner(_matcher(plan), plan.c_options())
    for one in summaries:
        scanner.call("add_summary", c_sources([one], plan.lang)[0])
    return _json_of(scanner.finish())


def _json_of(report: Handle) -> bytes:
    text: bytes | None = invoke("report_json", report)
    if text is None:
        raise MemoryError
    return text


def refuse_if_strict(plan: Plan, report: Json) -> None:
    if plan.strict and (problems := views(Problem, report["problems"], plan.lang)):
        raise FileError("\n".join(problem.message for problem in problems), problems)


def _warn_client(message: str) -> None:
    # A plain warning would stay in the worker's own log.
    getattr(sys.modules.get("distributed"), "warn", warnings.warn)(message, InputWarning)
