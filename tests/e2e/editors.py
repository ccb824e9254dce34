"""What the tests of real editors share."""

import os
import re
import shutil
import time

from conftest import BUILD, ROOT

OUT_OF_MEMORY = "CUDA out of memory. Tried to allocate 2.00 GiB"
LEAD = "训练 🚀🚀 失败：RuntimeError: "
LOG = (
    "加载 10%\r加载 100%\n"
    f"{LEAD}{OUT_OF_MEMORY} 了\n"
    "torch.distributed.elastic.multiprocessing.errors.ChildFailedError:\n"
)


def search_path():
    """With errkb, the editors, and the Node.js that code-server needs."""
    return os.pathsep.join([str(BUILD), str(BUILD / "editors/bin"), os.environ["PATH"]])


def editor(name):
    path = shutil.which(name, path=search_path())
    assert path, f"{name} is missing; scripts/test --all installs it"
    return path


def documented(language):
    """The one block of this language in the manual."""
    manual = (ROOT / "docs/editors.md").read_text()
    (block,) = re.findall(rf"^```{language}\n(.*?)^```", manual, re.DOTALL | re.MULTILINE)
    return block


def home_of(errkb):
    """An environment with none of the user's settings."""
    folders = {
        f"XDG_{kind.upper()}_HOME": str(errkb.folder / kind) for kind in ("config", "data", "state")
    }
    return {**os.environ, **folders, "HOME": str(errkb.folder), "PATH": search_path()}


def wait_for(condition, describe=lambda: ""):
    deadline = time.monotonic() + 180
    while not (value := condition()):
        assert time.monotonic() < deadline, describe()
        time.sleep(0.2)
    return value
