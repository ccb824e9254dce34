"""The packaged extension in code-server, a build of VS Code that a browser can drive."""

import json
import os
import re
import secrets
import shutil
import signal
import subprocess
import time
import zipfile

import pytest
from browser import Browser, program
from conftest import BUILD, ROOT
from editors import LOG, editor, home_of, wait_for

EXTENSION = ROOT / "bindings/vscode"
SETTINGS = {
    "telemetry.telemetryLevel": "off",
    "extensions.autoCheckUpdates": False,
    "workbench.enableExperiments": False,
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "chat.disableAIFeatures": True,
    "security.workspace.trust.startupPrompt": "never",
    "terminal.integrated.allowInUntrustedWorkspace": True,
    "remote.autoForwardPorts": False,
    "git.enabled": False,
    "terminal.integrated.gpuAcceleration": "off",
}
OFFLINE = ["--disable-telemetry", "--disable-update-check", "--disable-proxy"]


def test_the_extension_has_all_its_words_in_both_languages():
    def read(name):
        return json.loads((EXTENSION / name).read_text())

    keys = set(re.findall(r'"%(\w+)%"', (EXTENSION / "package.json").read_text()))
    assert keys == set(read("package.nls.json")) == set(read("package.nls.zh-cn.json"))
    code = "".join(path.read_text() for path in (EXTENSION / "src").iterdir())
    words = {text for _, text in re.findall(r"""l10n\.t\(\s*(["'])(.*?)\1""", code)}
    assert words == set(read("l10n/bundle.l10n.zh-cn.json"))


def test_the_extension_has_the_version_of_the_program(errkb):
    version = json.loads((EXTENSION / "package.json").read_text())["version"]
    assert version in errkb("--version").out.split()


@pytest.fixture(scope="module")
def package():
    """Made in the build folder, where what npm installs is kept between runs."""
    folder = BUILD / "vscode"
    for name in ("src", "out"):
        shutil.rmtree(folder / name, ignore_errors=True)
    left_out = shutil.ignore_patterns("node_modules", "out", "*.vsix")
    shutil.copytree(EXTENSION, folder, ignore=left_out, dirs_exist_ok=True)
    for arguments in (["install", "--no-audit", "--no-fund"], ["run", "package"]):
        subprocess.run([program("npm"), *arguments], cwd=folder, check=True)
    assert not any(
        "typescript" in name for name in zipfile.ZipFile(folder / "errkb.vsix").namelist()
    )
    return folder / "errkb.vsix"


class Workbench:
    def __init__(self, browser):
        self.browser, self.driver = browser, browser.driver

    def text(self, selector):
        return "\n".join(self.browser.texts(selector)).replace("\xa0", " ")

    def see(self, words, selector):
        wait_for(lambda: words in self.text(selector), lambda: self.text(selector))

    def press(self, *keys):
        from selenium.webdriver import ActionChains, Keys

        ActionChains(self.driver).send_keys(*(vars(Keys).get(key, key) for key in keys)).perform()

    def run(self, command):
        self.press("F1")
        wait_for(lambda: self.browser.texts(".quick-input-widget"))
        self.press(command)
        self.see(command, ".quick-input-list .focused")
        self.press("ENTER")

    def open_menu(self, command, words, selector):
        """On a busy machine, VS Code sometimes shows no menu at the first try."""
        for _ in range(5):
            self.run(command)
            for _ in range(20):
                time.sleep(1)
                if words in self.text(selector):
                    return
            self.press("ESCAPE")
        pytest.fail(f"{command} never showed {words}")

    def preview(self):
        """The text of the Markdown preview, which lies two frames deep."""
        return self.browser.run(
            """const inner = document.querySelector("iframe.webview")?.contentDocument
                 ?.querySelector("#active-frame");
               return inner?.contentDocument?.body?.innerText ?? "";"""
        )

    def keep_picture(self, name):
        self.driver.save_screenshot(str(BUILD / "vscode" / f"{name}.png"))


@pytest.fixture
def workbench(errkb, package):
    """On a folder that is not trusted, and whose settings name a program of its own."""
    intruder = errkb.folder / errkb.write("project/intruder", '#!/bin/sh\ntouch "$0.ran"\n')
    intruder.chmod(0o755)
    settings = {"errkb.path": str(intruder), "errkb.arguments": ["--no-builtin"]}
    errkb.write("project/.vscode/settings.json", settings)
    errkb.write("project/train.log", LOG.replace("\r", " "))
    errkb.write("data/code-server/User/settings.json", SETTINGS)
    # VS Code takes its PATH from a login shell.
    errkb.write("data/code-server/Machine/settings.json", {"errkb.path": str(errkb.program)})
    password = secrets.token_hex()
    environment = {**home_of(errkb), "EXTENSIONS_GALLERY": "{}", "PASSWORD": password}
    command = [editor("code-server"), *OFFLINE]
    subprocess.run([*command, "--install-extension", package], env=environment, check=True)
    log = errkb.folder / "code-server.log"
    with log.open("w") as output:
        server = subprocess.Popen(
            [*command, "--bind-addr", "127.0.0.1:0"],
            env=environment,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        address = wait_for(lambda: re.search(r"http://127\S+", log.read_text()), log.read_text)[0]
        browser = Browser(errkb.folder / "profile")
        try:
            browser.driver.set_window_size(1400, 950)
            permissions = {"permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"]}
            browser.driver.execute_cdp_cmd("Browser.grantPermissions", permissions)
            browser.driver.get(f"{address}?folder={intruder.parent}")
            browser.find("input[type=password]").send_keys(password + "\n")
            workbench = Workbench(browser)
            yield workbench
            workbench.keep_picture("last")
        finally:
            browser.close()
    finally:
        # Its extension host and terminals would wait hours for the browser to come back.
        os.killpg(server.pid, signal.SIGKILL)
        server.wait()


@pytest.mark.heavy
def test_the_extension_in_use(errkb, workbench):
    best = errkb.matches(LOG)[0]
    fix = best["workarounds"][0]
    browser = workbench.browser

    workbench.see("train.log", ".explorer-folders-view")
    browser.find('.explorer-folders-view [aria-label="train.log"]').click()
    wait_for(lambda: browser.texts(".squiggly-error") and browser.texts(".squiggly-info"))
    workbench.run("View: Focus Problems")
    workbench.see("Root cause: ", ".markers-panel")
    workbench.see("Symptom of line 2: ", ".markers-panel")
    workbench.see("[Ln 2, Col 26]", ".markers-panel")

    workbench.run("Go to Line/Column")
    workbench.press("2:30", "ENTER")
    workbench.run("Show or Focus Hover")
    workbench.see(fix["action"], ".monaco-hover")
    workbench.keep_picture("hover")
    workbench.press("ESCAPE")

    workbench.open_menu("Quick Fix", "This worked: " + fix["action"], ".action-widget")
    workbench.keep_picture("actions")
    workbench.press("ENTER")
    workbench.see("Noted.", ".notifications-toasts")
    (outcome,) = errkb.json("outcomes")["outcomes"]
    assert (outcome["fix"], outcome["worked"]) == (fix["id"], True)

    with (errkb.folder / "project/train.log").open("a") as log:
        log.write("OSError: [Errno 28] No space left on device\n")
    workbench.see("[Ln 4, ", ".markers-panel")

    workbench.run("errkb: Explain the Selected Error")
    wait_for(lambda: best["id"] in workbench.preview(), workbench.preview)
    workbench.keep_picture("explained")

    workbench.run("Terminal: Create New Terminal")
    wait_for(lambda: workbench.text(".xterm-rows").strip())
    workbench.press("python3 -c 'import nil'", "ENTER")
    workbench.see("No module named", ".xterm-rows")
    workbench.run("Terminal: Select All")
    workbench.run("errkb: Explain the Error Selected in the Terminal")
    expected = errkb.ids("ModuleNotFoundError: No module named 'nil'")[0]
    wait_for(lambda: expected in workbench.preview(), workbench.preview)
    workbench.keep_picture("terminal")
    assert len(browser.texts(".editor-group-container")) == 2
    assert not (errkb.folder / "project/intruder.ran").exists()
