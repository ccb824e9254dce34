"""A progress bar under a notebook's cell, for scans that last long enough to want one."""

from __future__ import annotations

import multiprocessing
import sys
import threading
import time
import uuid
from typing import Any

from ._language import say

_DELAY_S = 0.7
_INTERVAL_S = 0.25


def start(lang: str) -> Bar | None:
    """None anywhere but in a kernel's own thread: elsewhere no cell is waiting for the scan."""
    shell = sys.modules["IPython"].get_ipython()
    in_cell = (
        getattr(shell, "kernel", None) is not None
        and threading.current_thread() is threading.main_thread()
        and multiprocessing.parent_process() is None
    )
    return Bar(shell.display_pub, lang) if in_cell else None


class Bar:
    def __init__(self, publisher: Any, lang: str) -> None:
        self._publisher = publisher
        self._lang = lang
        self._display_id = uuid.uuid4().hex
        self._is_shown = False
        self._next_time = time.monotonic() + _DELAY_S

    def update(self, bytes_read: int, bytes_total: int) -> None:
        now = time.monotonic()
        if now < self._next_time:
            return
        self._next_time = now + _INTERVAL_S
        amount, extent = _size(bytes_read), ""
        if bytes_total > 0:
            amount += f" / {_size(bytes_total)}"
            extent = f' value="{min(bytes_read, bytes_total)}" max="{bytes_total}"'
        text = say(self._lang, f"errkb has read {amount}", f"errkb 已读取 {amount}")
        self._show(f"<progress{extent}></progress> {text}", text)

    def close(self) -> None:
        if self._is_shown:
            self._show("", "")

    def _show(self, html: str, text: str) -> None:
        self._publisher.publish(
            {"text/html": html, "text/plain": text},
            transient={"display_id": self._display_id},
            update=self._is_shown,
        )
        self._is_shown = True


def _size(byte_count: int) -> str:
    for power, unit in ((40, "TiB"), (30, "GiB"), (20, "MiB"), (10, "KiB")):
        if byte_count >= 2**power:
            return f"{byte_count / 2**power:.1f} {unit}"
    return f"{byte_count} B"
