"""A program on a terminal of its own, with keys to press and a screen to read."""

import contextlib
import fcntl
import os
import select
import struct
import subprocess
import termios
import time

import pyte

PATIENCE_S = 60


def wait_until(condition, describe=str):
    deadline = time.monotonic() + PATIENCE_S
    while not (result := condition()):
        assert time.monotonic() < deadline, describe()
        time.sleep(0.01)
    return result


class EmulatedTerminal:
    def __init__(self, *command, rows=24, columns=100, variables=None, **streams):
        self.screen = pyte.Screen(columns, rows)
        self.parser = pyte.ByteStream(self.screen)
        self.received = b""
        self.ours, self.theirs = os.openpty()
        self.resize(rows, columns)
        self.process = subprocess.Popen(
            command,
            **(dict.fromkeys(("stdin", "stdout", "stderr"), self.theirs) | streams),
            # The emulator follows the Linux console, and lacks some of xterm's sequences.
            env=os.environ | {"TERM": "linux"} | (variables or {}),
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(self.theirs, termios.TIOCSCTTY, 0),
        )

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        os.close(self.ours)
        os.close(self.theirs)
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(5)
        self.process.kill()
        self.process.wait()

    def resize(self, rows, columns):
        self.screen.resize(rows, columns)
        fcntl.ioctl(self.ours, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def press(self, keys):
        os.write(self.ours, keys.encode())

    def read(self):
        while select.select([self.ours], [], [], 0)[0]:
            chunk = os.read(self.ours, 65536)
            self.received += chunk
            self.parser.feed(chunk)

    @property
    def rows(self):
        self.read()
        cells = (self.screen.buffer[row] for row in range(self.screen.lines))
        columns = range(self.screen.columns)
        return ["".join(row[column].data for column in columns).rstrip() for row in cells]

    @property
    def text(self):
        return "\n".join(self.rows)

    def wait_until(self, condition):
        return wait_until(lambda: self.read() or condition(), lambda: self.text)

    def expect(self, *texts):
        self.wait_until(lambda: all(text in self.text for text in texts))

    def wait(self):
        self.wait_until(lambda: self.process.poll() is not None)
        self.read()
        return self.process.returncode

    def is_line_buffered(self):
        return bool(termios.tcgetattr(self.theirs)[3] & termios.ICANON)
