"""The KnowledgeBase, and the default one behind the package's functions."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable, Iterable
from datetime import datetime
from types import MethodType
from typing import TYPE_CHECKING, Any, TypeVar

from ._declarations import REPORT, Mode, ScannerOptions
from ._extras import require
from ._job import Progress
from ._library import Handle, c_text, json_from, report_json
from ._matches import Matches
from ._scan import Scan
from ._scanning import Environment, Scanner, SeverityName, report_on, scanner_options, with_warnings
from ._sources import (
    Document,
    Source,
    c_sources,
    documents_of,
    encoding_for,
    inputs_of,
    paths_of,
)
from ._store import Store
from ._summary import Summary
from ._values import Json
from ._verdict import Diagnoses, Verdict

if TYPE_CHECKING:
    import pandas
    from typing_extensions import Concatenate, ParamSpec, Self

    Arguments = ParamSpec("Arguments")

Answer = TypeVar("Answer")


def _bound(time: str | datetime | None) -> bytes | None:
    if isinstance(time, datetime):
        time = time.replace(tzinfo=None).isoformat(timespec="seconds")
    return None if time is None else c_text(time)


class KnowledgeBase(Store):
    """The built-in catalog with the user's store over it.

    Each call sees the store as it then is. Threads may share one, and it survives a fork.
    """

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _matcher(self, lang: str) -> Handle:
        return self._handles().matcher(lang)

    def match(
        self,
        source: Source,
        *,
        env: Environment | None = None,
        tried: Iterable[str] = (),
        encoding: str | None = None,
        lang: str | None = None,
    ) -> Matches:
        """The records found in a pasted error or an exception, best first.

        `env` is such as {"torch": "2.4.1"}, and `tried` the ids of fixes to leave out.
        """
        lang = self._language(lang)
        inputs = inputs_of(source, lang)
        encoding = encoding_for(inputs, encoding, lang)
        options = scanner_options(Mode.MATCH, lang, env=env, tried=tried, encoding=encoding)
        report = report_on(self._matcher(lang), inputs, options, progress=False)
        return Matches(with_warnings(report_json(report), lang), lang)

    def diagnose(
        self,
        source: Source,
        *,
        env: Environment | None = None,
        tried: Iterable[str] = (),
        since: str | datetime | None = None,
        until: str | datetime | None = None,
        nodes: str | Iterable[str] | None = None,
        include: Iterable[str] = (),
        exclude: Iterable[str] = (),
        encoding: str | None = None,
        name: str | None = None,
        lang: str | None = None,
        progress: Progress = True,
    ) -> Verdict:
        """The verdict on one job, from all its evidence. A str is text; pass paths as Path.

        `since` and `until`, by the logs' own clocks, and `nodes` ("gpu[01-04]") take the place of
        what is inferred.
        """
        lang = self._language(lang)
        inputs = inputs_of(source, lang, name)
        options = scanner_options(
            Mode.DIAGNOSE,
            lang,
            env=env,
            tried=tried,
            include=include,
            exclude=exclude,
            encoding=encoding_for(inputs, encoding, lang),
        )
        options.since, options.until = _bound(since), _bound(until)
        if nodes is not None:
            options.nodes = c_text(nodes if isinstance(nodes, str) else ",".join(nodes))
        report = report_on(self._matcher(lang), inputs, options, progress)
        return Verdict._view(with_warnings(report_json(report), lang), lang)

    def diagnose_each(
        self,
        jobs: Iterable[Source],
        *,
        env: Environment | None = None,
        encoding: str | None = None,
        lang: str | None = None,
        progress: Progress = True,
    ) -> Diagnoses:
        """A verdict for each job, and the nodes, GPUs and ports that several of them blame."""
        lang = self._language(lang)
        reports = []
        for job in documents_of(jobs):
            inputs = inputs_of(job, lang)
            options = scanner_options(
                Mode.DIAGNOSE, lang, env=env, encoding=encoding_for(inputs, encoding, lang)
            )
            reports.append(report_on(self._matcher(lang), inputs, options, progress))
        pointers = (REPORT * len(reports))(*(report.pointer for report in reports))
        recurring = json_from("reports_recurring", pointers, len(reports), lang=lang)
        verdicts = [with_warnings(report_json(report), lang) for report in reports]
        return Diagnoses._view({"jobs": verdicts, "recurring": recurring}, lang)

    def scan(
        self,
        source: Source,
        *,
        severity: SeverityName = "warning",
        include: Iterable[str] = (),
        exclude: Iterable[str] = (),
        encoding: str | None = None,
        redact: bool = False,
        follow: bool = False,
        threads: int = 0,
        name: str | None = None,
        lang: str | None = None,
        progress: Progress = True,
    ) -> Scan:
        """Every hit in files, folders, archives or text. A str is text; pass paths as Path.

        `include` and `exclude` are shell globs for what lies below a path. `follow` goes on with
        all that is added to the paths, until the loop is left.
        """
        lang = self._language(lang)
        inputs = inputs_of(paths_of(source, "follow", lang) if follow else source, lang, name)
        options = scanner_options(
            Mode.SUMMARY,  # The fastest, as it does not prepare advice for each hit.
            lang,
            severity=severity,
            include=include,
            exclude=exclude,
            encoding=encoding_for(inputs, encoding, lang),
            redact=redact,
            threads=threads,
        )
        options.no_unknown = True
        matcher = functools.partial(self._matcher, lang)
        return Scan(
            matcher, inputs, options, False if follow and progress is True else progress, follow
        )

    def summarize(
        self,
        source: Source,
        *,
        baseline: Document | None = None,
        unknown: bool = True,
        severity: SeverityName = "warning",
        env: Environment | None = None,
        include: Iterable[str] = (),
        exclude: Iterable[str] = (),
        encoding: str | None = None,
        redact: bool = False,
        threads: int = 0,
        name: str | None = None,
        lang: str | None = None,
        progress: Progress = True,
    ) -> Summary:
        """Counts the hits in logs, and with `unknown` groups the errors that no record knows.

        `baseline` is an earlier summary, its JSON or that file's path, to compare with.
        """
        lang = self._language(lang)
        inputs = inputs_of(source, lang, name)
        options = scanner_options(
            Mode.SUMMARY,
            lang,
            severity=severity,
            env=env,
            include=include,
            exclude=exclude,
            encoding=encoding_for(inputs, encoding, lang),
            redact=redact,
            threads=threads,
        )
        options.no_unknown = not unknown
        earlier = self._compare_with(baseline, options, lang)
        summary = report_json(report_on(self._matcher(lang), inputs, options, progress))
        return self._summary(with_warnings(summary, lang), lang, earlier, env)

    def merge(
        self,
        summaries: Document | Iterable[Document],
        *,
        baseline: Document | None = None,
        env: Environment | None = None,
        redact: bool = False,
        lang: str | None = None,
    ) -> Summary:
        """One summary of all their logs. Each is a Summary, its JSON or that file's path."""
        lang = self._language(lang)
        options = scanner_options(Mode.SUMMARY, lang, env=env, redact=redact)
        earlier = self._compare_with(baseline, options, lang)
        return self._summary(self._merged(documents_of(summaries), options), lang, earlier, env)

    def _merged(self, summaries: Iterable[Document], options: ScannerOptions) -> Json:
        lang = options.language.decode()
        scanner = Scanner(self._matcher(lang), options)
        for number, summary in enumerate(summaries, 1):
            scanner.call("add_summary", c_sources([summary], lang, number)[0])
        return report_json(scanner.finish())

    def _compare_with(
        self, baseline: Document | None, options: ScannerOptions, lang: str
    ) -> Json | None:
        """Gives the baseline as a value, since its file may change or be readable only once."""
        if baseline is None:
            return None
        if isinstance(baseline, Summary):
            earlier = baseline._data
        else:
            earlier = self._merged([baseline], scanner_options(Mode.SUMMARY, lang))
        options.baseline = c_sources([earlier], lang)[0]
        return earlier

    def _summary(
        self, data: Json, lang: str, baseline: Json | None, env: Environment | None
    ) -> Summary:
        redact = functools.partial(
            self.merge, baseline=baseline, env=dict(env or {}), redact=True, lang=lang
        )
        return Summary(data, lang, redact)

    def label(
        self,
        messages: pandas.Series[Any] | Iterable[str | bytes | BaseException | None],
        *,
        severity: SeverityName = "warning",
        env: Environment | None = None,
        encoding: str | None = None,
        threads: int = 0,
        lang: str | None = None,
        progress: Progress = True,
    ) -> pandas.DataFrame:
        """For each message, the record that `match` would rank first, under the same index.

        The columns are `id`, `signature`, `severity` and `general`, which is true for a catch-all
        that claims no specific cause. All are missing where the message is, or no record knows it.
        """
        require("pandas", extra="pandas")
        from ._labels import label

        lang = self._language(lang)
        options = scanner_options(
            Mode.MATCH, lang, severity=severity, env=env, encoding=encoding, threads=threads
        )
        return label(self._matcher(lang), messages, options, progress)


@functools.lru_cache(maxsize=1)
def _knowledge_base_for(*_variables: str | None) -> KnowledgeBase:
    return KnowledgeBase()


def default_knowledge_base() -> KnowledgeBase:
    """The one that the package's functions use. It follows changes of $ERRKB_DB."""
    names = ("ERRKB_DB", "XDG_DATA_HOME", "XDG_CACHE_HOME", "HOME")
    return _knowledge_base_for(*map(os.environ.get, names))


def _on_default(
    method: Callable[Concatenate[KnowledgeBase, Arguments], Answer],
) -> Callable[Arguments, Answer]:
    def function(*arguments: Arguments.args, **options: Arguments.kwargs) -> Answer:
        return method(default_knowledge_base(), *arguments, **options)

    # Through a bound method, help() shows the signature without `self`.
    functools.update_wrapper(function, MethodType(method, KnowledgeBase))
    function.__module__, function.__qualname__ = "errkb", method.__name__
    return function


match = _on_default(KnowledgeBase.match)
diagnose = _on_default(KnowledgeBase.diagnose)
scan = _on_default(KnowledgeBase.scan)
summarize = _on_default(KnowledgeBase.summarize)
merge = _on_default(KnowledgeBase.merge)
label = _on_default(KnowledgeBase.label)
