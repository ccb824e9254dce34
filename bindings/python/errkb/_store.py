"""The half of a KnowledgeBase that browses and keeps records."""

from __future__ import annotations

import ctypes
import itertools
import json
import os
import threading
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from . import _records
from ._declarations import DbOptions, GraphFormat, Mode
from ._errors import NotFoundError
from ._job import Job, Progress
from ._language import chosen, say
from ._library import Handle, c_count, c_text, c_texts, call, invoke, json_from, make, text_from
from ._matches import SearchResult
from ._scanning import Environment, c_environment, require_readable, scanner_options, with_warnings
from ._sources import Document, PathLike, c_sources, documents_of, encoded, paths_of
from ._values import views


class Settings(NamedTuple):
    """The arguments of a KnowledgeBase, with absolute paths."""

    path: Path | None
    builtin: bool
    catalog: Path | None
    rules: Path | None
    cache: bool | Path
    lang: str | None


class _Handles:
    """Those of one process."""

    def __init__(self, settings: Settings) -> None:
        def optional(path: Path | None) -> bytes | None:
            return None if path is None else c_text(path)

        cache = settings.cache
        options = DbOptions(
            ctypes.sizeof(DbOptions),
            not settings.builtin,
            optional(settings.catalog),
            c_text(cache) if isinstance(cache, Path) else (None if cache else b""),
            optional(settings.rules),
        )
        lang = chosen(settings.lang)
        self.db = make("db_open", optional(settings.path), options, free="db_close", lang=lang)
        self._matcher: Handle | None = None
        self._compiling = threading.RLock()

    def matcher(self, lang: str) -> Handle:
        matcher = self._matcher
        if matcher is not None and invoke("matcher_is_current", matcher):
            return matcher
        with self._compiling:
            if self._matcher is None or not invoke("matcher_is_current", self._matcher):
                self._matcher = make("matcher_new", self.db, None, free="matcher_free", lang=lang)
            return self._matcher


def _absolute(path: str | os.PathLike[str] | None) -> Path | None:
    """So that a later change of folder does not change the store."""
    return None if path is None else Path(path).expanduser().absolute()


class Store:
    def __init__(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        builtin: bool = True,
        catalog: str | os.PathLike[str] | None = None,
        rules: str | os.PathLike[str] | None = None,
        cache: bool | str | os.PathLike[str] = True,
        lang: str | None = None,
    ) -> None:
        """`path` is the user's store: by default $ERRKB_DB, else in the XDG data folder.

        `catalog` is a folder of records to use in place of the built-in ones, `rules` one of
        diagnosis rules to use over them, and `cache` where the user's records are kept compiled.
        """
        self._settings = Settings(
            _absolute(path),
            builtin,
            _absolute(catalog),
            _absolute(rules),
            cache if isinstance(cache, bool) else Path(cache).expanduser().absolute(),
            lang,
        )
        self._opened: _Handles | None = _Handles(self._settings)

    def close(self) -> None:
        """Releases its memory once no call uses it. A later call opens it again."""
        self._opened = None

    def __repr__(self) -> str:
        return type(self).__name__ + repr(self._settings).removeprefix("Settings")

    def __getstate__(self) -> Settings:
        return self._settings

    def __setstate__(self, settings: Settings) -> None:
        self._settings, self._opened = settings, None

    def _handles(self) -> _Handles:
        opened = self._opened
        if opened is None or opened.db.is_inherited:
            opened = self._opened = _Handles(self._settings)
        return opened

    def _language(self, lang: str | None = None) -> str:
        return chosen(lang or self._settings.lang)

    def _text(self, name: str, *arguments: object) -> str:
        return text_from(f"db_{name}", self._handles().db, *arguments, lang=self._language())

    def _ask(self, name: str, *arguments: object, lang: str | None) -> tuple[Any, str]:
        """Calls a function whose last input is a language. Gives its JSON, and that language."""
        lang = self._language(lang)
        db = self._handles().db
        return json_from(f"db_{name}", db, *arguments, lang.encode(), lang=lang), lang

    def records(self, *, lang: str | None = None) -> Sequence[_records.ListedRecord]:
        """All of them, in order of id."""
        listed, lang = self._ask("list", lang=lang)
        return views(_records.ListedRecord, listed["records"], lang)

    def record(self, id: str, *, lang: str | None = None) -> _records.Record:
        return _records.Record._view(*self._ask("describe", c_text(id), lang=lang))

    def __contains__(self, id: str) -> bool:
        try:
            self.export(id)
        except NotFoundError:
            return False
        return True

    def search(
        self, query: str, limit: int = 10, *, lang: str | None = None
    ) -> Sequence[SearchResult]:
        """Records by words in either language, best first. Any text is a query."""
        limit = c_count(limit, "limit", 1, self._language(lang))
        found, lang = self._ask("search", encoded(query.replace("\0", " ")), limit, lang=lang)
        return views(SearchResult, found["records"], lang)

    def graph(self, id: str, depth: int = 3, *, lang: str | None = None) -> _records.Graph:
        lang = self._language(lang)
        arguments = (self._handles().db, c_text(id), c_count(depth, "depth", 1, lang))
        drawings = {
            format.name: text_from("db_graph", *arguments, format, lang.encode(), lang=lang)
            for format in GraphFormat
        }
        return _records.Graph(json.loads(drawings.pop("JSON")), lang, drawings)

    def components(self, *, lang: str | None = None) -> Sequence[_records.ListedComponent]:
        listed, lang = self._ask("about", None, lang=lang)
        return views(_records.ListedComponent, listed["components"], lang)

    def about(self, component: str, *, lang: str | None = None) -> _records.Component:
        """Facts on a component such as "nccl", its timeline and its records."""
        return _records.Component._view(*self._ask("about", c_text(component), lang=lang))

    def runbooks(self, *, lang: str | None = None) -> Sequence[_records.ListedRunbook]:
        listed, lang = self._ask("runbook", None, lang=lang)
        return views(_records.ListedRunbook, listed["runbooks"], lang)

    def runbook(self, name: str, *, lang: str | None = None) -> _records.Runbook:
        return _records.Runbook._view(*self._ask("runbook", c_text(name), lang=lang))

    def _c_sources(self, sources: Iterable[Document | Iterable[Document]]) -> tuple[Any, int]:
        documents = itertools.chain.from_iterable(map(documents_of, sources))
        return c_sources(documents, self._language())

    def import_records(self, *sources: Document | Iterable[Document]) -> _records.Imported:
        """Stores all these records and outcomes, or none.

        Each is a dict, JSON or JSON Lines as text, bytes or an open file, or the path of a file or
        folder.
        """
        imported = json.loads(self._text("import", *self._c_sources(sources)))
        return _records.Imported._view(imported, self._language())

    def check(
        self, *sources: Document | Iterable[Document], lang: str | None = None
    ) -> _records.Checked:
        """Validates records and runs their examples, storing nothing; with no sources, all."""
        # An empty list of records is no wish to check all.
        given = self._c_sources([*sources, b""] if sources else [])
        return _records.Checked._view(*self._ask("check", *given, lang=lang))

    def export(self, *ids: str) -> str:
        """These records, or with no ids all the user's own, as JSON Lines."""
        return self._text("export", *c_texts(ids))

    def export_all(self) -> str:
        """A backup of records, outcomes and all that was learned, for `import_records`."""
        return self._text("export_all")

    def remove(self, id: str) -> None:
        call("db_remove", self._handles().db, c_text(id), lang=self._language())

    def draft(self, lines: str | bytes | Iterable[str], id: str | None = None) -> dict[str, Any]:
        """A record made from sample lines, to complete and then import."""
        if not isinstance(lines, bytes):
            lines = encoded(lines if isinstance(lines, str) else "\n".join(lines))
        name = None if id is None else c_text(id)
        return json_from("record_draft", lines, len(lines), name, lang=self._language())

    def report(
        self, id: str, fix: str, *, worked: bool, env: Environment | None = None
    ) -> _records.ReportedOutcome:
        """Stores whether a record's workaround or dead end cured the error."""
        lang = self._language()
        kind = type(worked).__name__
        is_numpys = type(worked).__module__ == "numpy" and kind in ("bool", "bool_")
        if not isinstance(worked, bool) and not is_numpys:
            raise TypeError(
                say(
                    lang,
                    f"`worked`: expected True or False, not {kind}",
                    f"`worked`：应为 True 或 False，而不是 {kind}",
                )
            )
        settings = c_environment(env, lang)
        text = self._text("add_outcome", c_text(id), c_text(fix), bool(worked), *settings)
        return _records.ReportedOutcome._view(json.loads(text), lang)

    def withdraw(self, outcome: str | _records.Outcome) -> None:
        name = c_text(outcome.outcome if isinstance(outcome, _records.Outcome) else outcome)
        call("db_withdraw_outcome", self._handles().db, name, lang=self._language())

    def outcomes(self, id: str | None = None) -> Sequence[_records.Outcome]:
        """One record's, or all."""
        lines = self.export_outcomes(id).split("\n")[:-1]
        return views(_records.Outcome, [json.loads(line) for line in lines], self._language())

    def export_outcomes(self, id: str | None = None) -> str:
        """As JSON Lines that `import_records` takes."""
        return self._text("export_outcomes", None if id is None else c_text(id))

    def learn(
        self,
        paths: PathLike | Iterable[PathLike],
        *,
        include: Iterable[str] = (),
        exclude: Iterable[str] = (),
        encoding: str | None = None,
        lang: str | None = None,
        progress: Progress = True,
    ) -> _records.Learned:
        """Stores which known errors follow which in these logs. If interrupted, stores nothing."""
        lang = self._language(lang)
        named, handles = paths_of(paths, "learn", lang), self._handles()
        require_readable(handles.matcher(lang), named, lang)
        job = Job(lang, progress)
        options = scanner_options(
            Mode.MATCH, lang, include=include, exclude=exclude, encoding=encoding
        )
        options.on_progress = job.progress_callback()
        arguments = (handles.db, *c_texts(named), options)
        learned = job.result(lambda: text_from("db_learn", *arguments, lang=lang))
        return _records.Learned._view(with_warnings(json.loads(learned), lang), lang)

    def forget(self) -> int:
        """Removes all that was learned, and gives the number of logs that it came from."""
        return int(json.loads(self._text("forget"))["logs_forgotten"])
