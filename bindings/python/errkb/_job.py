"""Runs a long call of the library on a thread of its own.

The library pushes hits through callbacks, while an iterator pulls; and ctypes drops an exception
that is raised inside a callback, as KeyboardInterrupt may be at any moment on the main thread. So
callbacks run on the job's thread, where no signal is handled, and only pass messages. The caller's
own code (its files' `read`, its progress display) runs on the caller's thread.
"""

from __future__ import annotations

import atexit
import ctypes
import functools
import queue
import sys
import threading
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, Union

from . import _forking
from ._declarations import Chars, OutputCallback, ProgressCallback, ReadCallback
from ._errors import Error
from ._language import say

Progress = Union[bool, Callable[[int, int], object]]
Outcome = TypeVar("Outcome")

_MOST_WAITING_PARTS = 4
_SIGNAL_CHECK_S = 0.2  # A signal that another thread receives does not end a wait.
_LONGEST_STOP_S = 2  # A read from a pipe that was named by its path cannot be interrupted.


class Job:
    """One piece of work, to be started once."""

    def __init__(self, lang: str, progress: Progress, has_output: bool = False) -> None:
        self.has_output = has_output
        self._lang = lang
        self._progress = progress
        self._messages: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
        self._answers: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._room: queue.SimpleQueue[None] = queue.SimpleQueue()
        self._latest_progress: tuple[int, int] | None = None
        self._thread: threading.Thread | None = None
        self._generation = _forking.generation
        self._failure: BaseException | None = None
        self._is_cancelled = False

    def progress_callback(self) -> Any:
        def note(progress: Any, _: object) -> None:
            self._note_progress(progress[0].bytes_read, progress[0].bytes_total)

        return ProgressCallback(self._as_callback(note))

    def output_callback(self) -> Any:
        for _ in range(_MOST_WAITING_PARTS):
            self._room.put(None)

        def send(text: Chars, length: int, _: object) -> None:
            self._room.get()
            self._messages.put(("output", ctypes.string_at(text, length)))

        return OutputCallback(self._as_callback(send))

    def read_callback(self, open_stream: Callable[[], Callable[[], bytes]]) -> Any:
        """The stream's chunks may be of any size; an empty one is the end."""
        opened = functools.cache(open_stream)
        chunk, given, has_ended = b"", 0, False

        def read(buffer: int, capacity: int, length: Any, _: object) -> None:
            nonlocal chunk, given, has_ended
            if given == len(chunk) and not has_ended:
                chunk, given = self._ask(lambda: opened()()), 0
                has_ended = not chunk
            part = chunk[given : given + capacity]
            ctypes.memmove(buffer, part, len(part))
            length[0] = len(part)
            given += len(part)

        return ReadCallback(self._as_callback(read))

    def _note_progress(self, bytes_read: int, bytes_total: int) -> None:
        is_announced = self._latest_progress is not None
        self._latest_progress = (bytes_read, bytes_total)
        if not is_announced:
            self._messages.put(("progress", None))

    def _ask(self, next_chunk: Callable[[], bytes]) -> bytes:
        """Has the caller's thread call it."""
        self._messages.put(("read", next_chunk))
        return self._answers.get()

    def _as_callback(self, step: Callable[..., None]) -> Callable[..., int]:
        def callback(*arguments: object) -> int:
            # The library holds no lock during a callback, so a fork may go ahead.
            _forking.own_lock().release()
            try:
                if not self._is_cancelled:
                    step(*arguments)
            except BaseException as failure:
                self._failure, self._is_cancelled = failure, True
            finally:
                _forking.entry().acquire()
            return self._is_cancelled

        return callback

    def _run(self, work: Callable[[], object]) -> None:
        try:
            self._messages.put(("end", work()))
        except BaseException as failure:
            self._failure = self._failure or failure
            self._messages.put(("end", None))

    def _next_message(self) -> tuple[str, Any]:
        while self._generation == _forking.generation:
            try:
                return self._messages.get(timeout=_SIGNAL_CHECK_S)
            except queue.Empty:
                continue
        raise Error(
            say(
                self._lang,
                "a scan that began before a fork cannot go on in the child",
                "fork 之前开始的扫描无法在子进程中继续",
            )
        )

    def outputs(self, work: Callable[[], Outcome]) -> Generator[bytes, None, Outcome]:
        """Yields what the output callback gets. Leaving early, for any reason, ends the work."""
        self._thread = threading.Thread(target=self._run, args=(work,), name="errkb", daemon=True)
        _jobs.add(self)
        try:
            with _progress_display(self._progress, self._lang) as show_progress:
                self._thread.start()
                while (message := self._next_message())[0] != "end":
                    kind, content = message
                    if kind == "output":
                        self._room.put(None)
                        yield content
                    elif kind == "read":
                        self._answers.put(content())
                    else:
                        latest, self._latest_progress = self._latest_progress, None
                        if show_progress and latest:
                            show_progress(*latest)
        finally:
            self.cancel()
        if self._failure is not None:
            raise self._failure
        outcome: Outcome = message[1]
        return outcome

    def result(self, work: Callable[[], Outcome]) -> Outcome:
        """For work without output."""
        outputs = self.outputs(work)
        while True:
            try:
                next(outputs)
            except StopIteration as end:
                outcome: Outcome = end.value
                return outcome

    def cancel(self) -> None:
        if self._generation != _forking.generation:
            return
        self._is_cancelled = True
        self._room.put(None)
        self._answers.put(b"")
        # The garbage collector may close an abandoned iterator on any thread, this job's too.
        thread = self._thread
        if thread and thread.is_alive() and thread.ident != threading.get_ident():
            thread.join(_LONGEST_STOP_S)
        _jobs.discard(self)


@contextmanager
def _progress_display(
    progress: Progress, lang: str
) -> Iterator[Callable[[int, int], object] | None]:
    display = None
    if progress is True and "IPython" in sys.modules:
        from . import _progress

        display = _progress.start(lang)
    if display is None:
        yield progress if callable(progress) else None
        return
    try:
        yield display.update
    finally:
        display.close()


_jobs: set[Job] = set()


@atexit.register
def _cancel_all() -> None:
    """Python would otherwise end their threads in the midst of C++ code, which aborts."""
    for job in list(_jobs):
        job.cancel()
