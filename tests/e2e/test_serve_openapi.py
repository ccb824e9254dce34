"""schemathesis holds the service to its own OpenAPI document."""

import subprocess
import sys

import pytest
from conftest import record
from serving import TOKEN, serving


@pytest.mark.heavy
def test_generated_requests_find_no_fault_and_no_mismatch(errkb, monkeypatch):
    monkeypatch.setenv("ERRKB_TOKEN", TOKEN)
    errkb.add(record("myapp/queue-full"))  # The document's example.
    with serving(errkb) as service:
        command = [sys.executable, "-m", "schemathesis.cli", "run", service.url + "openapi.json"]
        options = ["--checks", "all", "--max-examples", "50", "--seed", "1", "--no-color"]
        options += ["--suppress-health-check", "all", "--header", f"Authorization: Bearer {TOKEN}"]
        done = subprocess.run([*command, *options], capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        assert "Tested: 5" in done.stdout  # All but the route that gives the document.
        assert service.errors.read_text() == ""
