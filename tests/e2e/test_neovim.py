"""Real Neovim, set up as the manual says."""

import json
import subprocess
from pathlib import Path

import pytest
from editors import LEAD, LOG, OUT_OF_MEMORY, documented, editor, home_of

pytestmark = pytest.mark.heavy


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_marks_hover_and_code_action(errkb, encoding):
    setup = documented("lua")
    if encoding == "utf-16":
        setup += """vim.lsp.config("errkb",
          { capabilities = { general = { positionEncodings = { "utf-16" } } } })"""
    errkb.write("config/nvim/init.lua", setup)
    script = Path(__file__).with_name("neovim_session.lua")
    done = subprocess.run(
        [editor("nvim"), "--headless", "-n", errkb.write("train.log", LOG), "-S", script],
        env=home_of(errkb),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stderr.decode()
    seen = json.loads(Path("seen.json").read_text())
    best = errkb.matches(LOG)[0]
    fix = best["workarounds"][0]

    assert seen["encoding"] == encoding
    root, symptom = seen["opened"]
    assert root == {"line": 1, "column": len(LEAD.encode()), "text": OUT_OF_MEMORY, "severity": 1}
    assert (symptom["line"], symptom["severity"]) == (2, 3)
    for words in (best["id"], fix["action"], best["dead_ends"][0]["action"]):
        assert words in seen["hover"].replace("\\", "")
    assert seen["action"] == "This worked: " + fix["action"]
    (outcome,) = errkb.json("outcomes")["outcomes"]
    assert (outcome["record"], outcome["fix"], outcome["worked"]) == (best["id"], fix["id"], True)
    moved, _, appended = seen["edited"]
    assert moved == {**root, "column": len(LEAD.replace("训练 🚀", "😀").encode())}
    assert (appended["line"], appended["text"]) == (3, "No space left on device")
