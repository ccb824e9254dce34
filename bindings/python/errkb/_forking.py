"""Makes a fork wait until no other thread is inside the library.

SQLite and ICU have locks for the whole process, and one that is held at a fork stays held in the
child for ever. So each thread holds a lock of its own while it is inside, and a fork takes all.
"""

from __future__ import annotations

import os
import threading
import time
import weakref

# A thread may be inside for good, reading a pipe that the child is to write to.
_LONGEST_WAIT_S = 10

generation = 0
"""How many forks lie between the first process and this one."""

_turnstile = threading.RLock()
_locks: weakref.WeakSet[threading.RLock] = weakref.WeakSet()
_taken: list[threading.RLock] = []
_own = threading.local()


def own_lock() -> threading.RLock:
    """For code that may run while the lock is held already, as a finaliser may."""
    lock: threading.RLock | None = getattr(_own, "lock", None)
    if lock is None:
        with _turnstile:
            lock = _own.lock = threading.RLock()
            _locks.add(lock)
    return lock


def entry() -> threading.RLock:
    """This thread's lock, once a waiting fork has had its turn."""
    with _turnstile:
        return own_lock()


def _before_fork() -> None:
    _turnstile.acquire()
    deadline = time.monotonic() + _LONGEST_WAIT_S
    for lock in list(_locks):
        if lock.acquire(timeout=max(0, deadline - time.monotonic())):
            _taken.append(lock)


def _after_fork() -> None:
    while _taken:
        _taken.pop().release()
    _turnstile.release()


def _in_child() -> None:
    global generation, _locks, _own
    generation += 1
    _locks, _own = weakref.WeakSet(), threading.local()
    _after_fork()


os.register_at_fork(before=_before_fork, after_in_parent=_after_fork, after_in_child=_in_child)
