"""Real Helix in tmux, set up as the manual says."""

import subprocess

import pytest
from editors import LOG, documented, editor, home_of, wait_for

pytestmark = pytest.mark.heavy


def test_marks_hover_and_code_action(errkb):
    def tmux(*arguments):
        command = ["tmux", "-u", "-S", "tmux.socket", "-f", "/dev/null", *arguments]
        return subprocess.check_output(command, env=home_of(errkb), text=True)

    def screen():
        return tmux("capture-pane", "-p")

    def press(keys, until):
        tmux("send-keys", *keys)
        wait_for(lambda: until in screen(), screen)

    errkb.write("config/helix/languages.toml", documented("toml"))
    tmux("new-session", "-d", "-x", "160", "-y", "50", editor("hx"), errkb.write("train.log", LOG))
    try:
        wait_for(lambda: "●" in screen(), screen)
        press(["]", "d"], until="Root cause: ")
        press(["Space", "k"], until="Try")
        press(["Space", "a"], until="This worked: ")
        press(["Enter"], until="Noted.")
        # Going to a mark selects its text, which is then replaced.
        press(["c", "MARKED"], until="MARKED")
        assert "RuntimeError: MARKED 了" in screen()
    finally:
        tmux("kill-server")
    assert [outcome["worked"] for outcome in errkb.json("outcomes")["outcomes"]] == [True]
