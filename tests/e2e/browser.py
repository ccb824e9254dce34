"""Headless Chromium, for the tests of HTML output."""

import json
import os
import shutil

QUIET_FLAGS = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    # Whatever a page under test asks for, it reaches no other machine.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)


def program(name):
    path = shutil.which(name)
    assert path, f"{name} is not on the PATH; scripts/test --all installs it"
    return path


class Browser:
    def __init__(self, profile):
        # Imported late, so that the tests can be collected where Selenium is not installed.
        from selenium import webdriver
        from selenium.webdriver.chrome.service import Service

        options = webdriver.ChromeOptions()
        options.binary_location = program("chromium")
        for flag in (*QUIET_FLAGS, f"--user-data-dir={profile}"):
            options.add_argument(flag)
        if os.geteuid() == 0:
            options.add_argument("--no-sandbox")
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        self.driver = webdriver.Chrome(service=Service(program("chromedriver")), options=options)

    def close(self):
        self.driver.quit()

    def open(self, path, width=1280, height=900, dark=False, scripts=True, policy=True):
        """A file or a URL. With policy=False, its Content-Security-Policy is ignored."""
        command = self.driver.execute_cdp_cmd
        self.driver.get("about:blank")
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        scheme = {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}
        command("Emulation.setDeviceMetricsOverride", size)
        command("Emulation.setEmulatedMedia", {"features": [scheme]})
        command("Emulation.setScriptExecutionDisabled", {"value": not scripts})
        command("Page.setBypassCSP", {"enabled": not policy})
        self.requests()
        self.complaints()
        self.driver.get(path if isinstance(path, str) else path.resolve().as_uri())

    def requests(self):
        """The addresses asked for since the last call, by anything but Chromium's own pages."""
        events = (json.loads(entry["message"]) for entry in self.driver.get_log("performance"))
        return [
            event["params"]["request"]["url"]
            for event in (wrapper["message"] for wrapper in events)
            if event["method"] == "Network.requestWillBeSent"
            and not event["params"]["documentURL"].startswith("chrome")
        ]

    def complaints(self):
        """Script errors and violations of the policy since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser")]

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def texts(self, selector):
        """The text of each such element that is not hidden or folded away."""
        return self.run(
            """return [...document.querySelectorAll(arguments[0])]
                 .filter((element) => element.checkVisibility())
                 .map((element) => element.textContent)""",
            selector,
        )

    def choose(self, menu, value):
        self.find(f'select[name={menu}] option[value="{value}"]').click()

    def drag(self, start, end):
        from selenium.webdriver import ActionChains

        actions = ActionChains(self.driver, duration=0)
        actions.click_and_hold(start).move_to_element(end).release().perform()

    def scrolls_sideways(self):
        return self.run(
            "const page = document.documentElement; return page.scrollWidth > page.clientWidth"
        )
