"""Local files for fsspec, where one process hangs in the midst of a scan until it is killed."""

import itertools
import os
import time
from pathlib import Path

import fsspec
from fsspec.implementations.local import LocalFileSystem

PREFIX = "stalling://"
OPENS_BEFORE = 6  # So that the process has finished parts, which die with it.

_opens = {}


class StallingFileSystem(LocalFileSystem):
    protocol = "stalling"

    def __init__(self, victim):
        """`victim` becomes a link to the id of the process that hangs."""
        super().__init__()
        self.victim = victim

    @classmethod
    def _strip_protocol(cls, path):
        return path.removeprefix(PREFIX)

    def _open(self, *arguments, **options):
        opened = super()._open(*arguments, **options)
        if next(_opens.setdefault(self.victim, itertools.count())) == OPENS_BEFORE:
            try:
                Path(self.victim).symlink_to(str(os.getpid()))
            except FileExistsError:
                return opened
            time.sleep(600)
        return opened


fsspec.register_implementation(StallingFileSystem.protocol, StallingFileSystem)
