"""Feeds inputs to a scanner, for a lookup, a diagnosis, a scan or a summary."""

from __future__ import annotations

import ctypes
import itertools
import numbers
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

from ._declarations import Mode, ScannerOptions, Severity
from ._errors import ArgumentError, FileError, MissingFileError, Problem, warn
from ._job import Job, Progress
from ._language import say
from ._library import Handle, c_count, c_text, c_texts, call, make, report_json
from ._sources import CHUNK_SIZE, Input, NamedPath, Stream, whole
from ._values import Json, views

SeverityName = Literal["error", "warning", "info"]
Environment = Mapping[str, object]
_MOST_WARNINGS = 10


def _version_text(name: str, value: object, lang: str) -> str:
    """A float has lost its last zeros: 2.10 would be read as the older 2.1."""
    if isinstance(value, str):
        return str.__str__(value)  # An enum's member would format as its name.
    is_fraction = isinstance(value, numbers.Real) and not isinstance(value, numbers.Integral)
    if value is None or is_fraction or isinstance(value, (bool, bytes, tuple, list)):
        kind = type(value).__name__
        raise TypeError(
            say(
                lang,
                f'`env[{name!r}]`: expected a str such as "2.10", or an int, not {kind}',
                f'`env[{name!r}]`：应为 "2.10" 这样的 str 或 int，而不是 {kind}',
            )
        )
    return str(value)


def c_environment(env: Environment | None, lang: str) -> tuple[Any, int]:
    settings = (env or {}).items()
    return c_texts(f"{name}={_version_text(name, value, lang)}" for name, value in settings)


def scanner_options(
    mode: Mode,
    lang: str,
    *,
    severity: SeverityName = "warning",
    encoding: str | None = None,
    env: Environment | None = None,
    tried: Iterable[str] = (),
    include: Iterable[str] = (),
    exclude: Iterable[str] = (),
    threads: int = 0,
    redact: bool = False,
) -> ScannerOptions:
    if severity not in ("error", "warning", "info"):
        raise ArgumentError(
            say(
                lang,
                f'`severity` is "error", "warning" or "info", not {severity!r}',
                f'`severity` 应为 "error"、"warning" 或 "info"，而不是 {severity!r}',
            )
        )
    options = ScannerOptions(
        ctypes.sizeof(ScannerOptions),
        mode,
        Severity[severity.upper()],
        lang.encode(),
        c_text(encoding) if encoding else None,
        threads=c_count(threads, "threads", 0, lang),
        redact=bool(redact),
    )
    options.environment, options.environment_count = c_environment(env, lang)
    options.tried, options.tried_count = c_texts(tried)
    options.include, options.include_count = c_texts(include)
    options.exclude, options.exclude_count = c_texts(exclude)
    return options


class Scanner:
    def __init__(self, matcher: Handle, options: ScannerOptions, job: Job | None = None) -> None:
        """With a job, it is fed on the job's thread."""
        self._lang: str = options.language.decode()
        self._job = job
        # A copy takes the callbacks, and keeps them alive for as long as the scanner.
        self._options = ScannerOptions.from_buffer_copy(options)
        if job is not None:
            self._options.on_progress = job.progress_callback()
            if job.has_output:
                self._options.on_output = job.output_callback()
        self._handle = make(
            "scanner_new", matcher, self._options, free="scanner_free", lang=self._lang
        )

    def call(self, name: str, *arguments: object) -> bool:
        return call(f"scanner_{name}", self._handle, *arguments, lang=self._lang)

    def feed(self, inputs: Iterable[Input]) -> None:
        for are_paths, group in itertools.groupby(inputs, lambda it: isinstance(it, NamedPath)):
            run: list[Any] = list(group)
            if are_paths:
                self.call("feed_paths", *c_texts(run))
            elif not all(self._feed_stream(stream) for stream in run):
                return

    def _feed_stream(self, stream: Stream) -> bool:
        name = None if stream.name is None else c_text(stream.name)
        if self._job is not None:
            return self.call("feed_stream", name, self._job.read_callback(stream.open), None)
        content = whole(stream)
        return self.call("start_input", name) and self.call("feed", content, len(content))

    def finish(self) -> Handle:
        """Gives the report, and closes the scanner."""
        with self._handle:
            return make("scanner_finish", self._handle, free="report_free", lang=self._lang)

    def close(self) -> None:
        self._handle.close()

    def read(self, inputs: Iterable[Input]) -> Handle:
        self.feed(inputs)
        return self.finish()


def require_readable(matcher: Handle, inputs: Iterable[Input], lang: str) -> None:
    """Fails before any work is done, in the library's words, if a named path cannot be opened."""
    paths = [it for it in inputs if isinstance(it, NamedPath)]
    if not (closed := [path for path in paths if not os.access(c_text(path), os.R_OK)]):
        return
    report = Scanner(matcher, scanner_options(Mode.SCAN, lang)).read(closed)
    if problems := views(Problem, report_json(report)["problems"], lang):
        kind = FileError if any(os.access(path, os.F_OK) for path in closed) else MissingFileError
        raise kind("\n".join(problem.message for problem in problems), problems)


def report_on(
    matcher: Handle, inputs: Sequence[Input], options: ScannerOptions, progress: Progress
) -> Handle:
    lang = options.language.decode()
    # A short text is done before a thread could start.
    only = inputs[0] if len(inputs) == 1 else None
    if isinstance(only, Stream) and only.is_text and (only.size or CHUNK_SIZE) < CHUNK_SIZE:
        return Scanner(matcher, options).read(inputs)
    require_readable(matcher, inputs, lang)
    job = Job(lang, progress)
    scanner = Scanner(matcher, options, job)
    return job.result(lambda: scanner.read(inputs))


def with_warnings(result: Json, lang: str) -> Json:
    """Warns of what was not searched, and gives the result back."""
    problems = result["problems"] + result.get("warnings", [])
    for problem in problems[:_MOST_WARNINGS]:
        warn(problem["message"])
    if (more := len(problems) - _MOST_WARNINGS) > 0:
        warn(
            say(
                lang,
                f"and {more} more: see the result's `problems` and `warnings`",
                f"另有 {more} 项：见结果的 `problems` 和 `warnings`",
            )
        )
    return result
