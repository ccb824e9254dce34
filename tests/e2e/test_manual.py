"""Every example in the manual and in the help runs, and every link leads somewhere.

A block's language says how it is run. manual_scene.py has the files and programs that it may name.
"""

import json
import re
import sys
from pathlib import Path

import pytest
import tomllib
from conftest import BUILD, ROOT, record
from manual_pages import PAGES, Block, anchors_of, blocks_of, code_spans_of, links_of, prose_of
from manual_scene import Scene, moved_inside

# Some examples load the library into Python or a C program. Other files sanitize what the rest do.
pytestmark = pytest.mark.foreign_host

BLOCKS = [block for page in PAGES for block in blocks_of(page)]

# The start of a shell command that installs, builds or needs a terminal, and what runs it instead:
# a test, or a script and the words in it. The rest of its block is run here.
COMMANDS_ELSEWHERE = {
    "python3 -m venv ": "test_wheel.py::test_the_three_calls",
    "pip install ": "test_wheel.py::test_the_three_calls",
    "python -m errkb ": "test_wheel.py::test_the_command_answers_as_the_checkouts_does",
    "scripts/wheel": "test_wheel.py::test_one_wheel_serves_every_python_and_offers_the_extras",
    "scripts/bench ": "test_bench.py::test_the_benchmark_measures_a_folder_of_logs",
    "scripts/test": ".ci/run: scripts/test",
    "(cd build && cpack)": "test_deb.py::test_the_command_does_the_main_job",
    "make -C examples/viewer": "test_viewer.py::test_keys_jump_between_hits_and_show_their_fixes",
    "examples/viewer/errkb-view ": "test_viewer.py::test_paging_and_resizing",
}
# A whole block, by its page and a pattern for its language and text.
BLOCKS_ELSEWHERE = {
    ("docs/editors.md", r"^lua\n"): "test_neovim.py::test_marks_hover_and_code_action",
    ("docs/editors.md", r"^toml\n"): "test_helix.py::test_marks_hover_and_code_action",
    ("docs/editors.md", r"npm run package"): "test_vscode.py::test_the_extension_in_use",
    ("docs/install.md", r"cannot be built without"): (
        "test_install.py::test_only_the_missing_packages_are_named_and_in_one_command"
    ),
    ("docs/embedding.md", r"^c\n"): "examples/viewer/scan.c: ",
}
# What is slow, or `scripts/test` has only with --all.
HEAVY = re.compile(
    r"pandas|dask|\.label\(|\.plot|^%|\b(curl|jq|openssl|cpack|match_tests)\b|^\[tools\]", re.M
)

FAILED = """{block} failed. Mend the example, or in tests/e2e:
- give it a file or program that it names, in manual_scene.py;
- name the test that runs it instead, in COMMANDS_ELSEWHERE or BLOCKS_ELSEWHERE of test_manual.py.

{output}"""


def succeeds(block, scene, *command):
    status, output = scene.run(*command)
    assert status == 0, FAILED.format(block=block, output=output)
    return output


def shell_script(block, commands):
    for command in re.findall(r"pip install (.*)", commands):
        offered = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
        extras = ",".join(re.findall(r"\[(.*?)\]", command)).split(",")
        assert set(extras) <= {"", *offered["optional-dependencies"]}, f"{block}: no such extra"
    elsewhere = "|".join(map(re.escape, COMMANDS_ELSEWHERE))
    commands = re.sub(rf"^({elsewhere}).*", ":", commands, flags=re.M)
    # manual_shell.sh leaves a service running by itself, but only once it answers.
    commands = re.sub(r"^(errkb serve.*) &", r"\1", commands, flags=re.M)
    return f'source "{ROOT}/tests/e2e/manual_shell.sh"\n{moved_inside(commands)}\nexit 0'


def run_shell(block, errkb):
    output = succeeds(
        block, Scene(errkb, block.text), "bash", "-c", shell_script(block, block.text)
    )
    if Path(".failures").exists():
        pytest.fail(FAILED.format(block=block, output=Path(".failures").read_text() + output))


def run_console(block, errkb):
    """What follows each `$ COMMAND` is its output, however it is wrapped. `…` leaves some out."""
    scene = Scene(errkb, block.text)
    steps = re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block.text, re.M)
    assert steps, f"{block}: a console block starts each command with `$ `"
    for command, shown in steps:
        output = succeeds(block, scene, "bash", "-c", shell_script(block, command))
        pieces = ["".join(piece.split()) for piece in shown.split("…")]
        is_shown = re.fullmatch(".*".join(map(re.escape, pieces)), "".join(output.split()))
        assert is_shown, f"{block}: `{command}` now prints this:\n\n{output}"


IN_IPYTHON = """
import sys
from IPython import InteractiveShell
InteractiveShell.instance().run_cell(sys.argv[1]).raise_error()
"""


def run_python(block, errkb):
    """With what the page has imported before it. A warning of errkb's is a failure."""
    before = [each for each in BLOCKS if each.page == block.page and each.line < block.line]
    earlier = "".join(each.text for each in before if each.language == "python")
    imports = "".join(re.findall(r"^(?:from \S+ )?import .*\n", earlier, re.M))
    strict = "import errkb as _e, warnings as _w; _w.simplefilter('error', _e.InputWarning)\n"
    code = strict + imports + moved_inside(block.text)
    arguments = [IN_IPYTHON, code] if re.search("^%", code, re.M) else [code]
    succeeds(block, Scene(errkb, block.text), sys.executable, "-c", *arguments)


AROUND_C = """
#include <errkb.h>
#include <stdio.h>
#include <string.h>
int main(void) {
  errkb_db* db = NULL;
  errkb_matcher* matcher = NULL;
  errkb_scanner* scanner = NULL;
  errkb_report* report = NULL;
  errkb_error* error = NULL;
  const char* bytes = "CUDA out of memory";
  size_t length = strlen(bytes);
  EXAMPLE
  if (error != NULL) puts(errkb_error_message(error, NULL));
  return error != NULL;
}
"""
MAKING_A_REPORT = """
  errkb_db_open(NULL, NULL, &db, &error);
  errkb_matcher_new(db, NULL, &matcher, &error);
  errkb_scanner_new(matcher, NULL, &scanner, &error);
  errkb_scanner_feed(scanner, bytes, length, &error);
  errkb_scanner_finish(scanner, &report, &error);
"""


def run_c(block, errkb):
    """A whole program, or statements that print what is found in `bytes` or is in `report`."""
    is_whole = "int main" in block.text
    statements = ("" if "errkb_db_open" in block.text else MAKING_A_REPORT) + block.text
    errkb.write("example.c", block.text if is_whole else AROUND_C.replace("EXAMPLE", statements))
    scene = Scene(errkb, block.text)
    flags = ["-std=c99", "-Wall", "-Werror", f"-I{ROOT}/include", f"-Wl,-rpath,{BUILD}"]
    succeeds(block, scene, "cc", *flags, "example.c", BUILD / "liberrkb.so")
    output = succeeds(block, scene, "./a.out")
    assert is_whole or "out of memory" in output, FAILED.format(block=block, output=output)


def run_json(block, errkb):
    """A record, a rule, an outcome or a condition."""
    document = json.loads(block.text)
    errkb.write("example/it.json", block.text)
    if "signature" in document:
        errkb("check", "example")
    elif "priority" in document:
        errkb("check", "--rules", "example", "-", stdin=json.dumps(record()))
    elif "outcome" in document:
        errkb("import", "example")
    else:
        fix = {"action": "Wait", "condition": "It holds", "when": document}
        checked = errkb.json("check", "-", stdin=json.dumps(record(workarounds=[fix])))
        faults = [each["message"] for each in checked["warnings"] if "when" in str(each["field"])]
        assert not faults, FAILED.format(block=block, output=f"As a condition: {faults}")


def run_recipe(block, errkb):
    sys.path.append(str(ROOT / "tests/recipes"))
    from recipe import Recipe, attempt

    ((name, keys),) = (item for item in tomllib.loads(block.text).items() if item[0] != "tools")
    recipe, locale = Recipe(name, **keys), {"LANG": "C.UTF-8"}
    for change in ["", *recipe.dead_ends.values()]:
        first = errkb.matches(attempt(recipe, change, locale).output)[0]
        assert (first["id"], [first["workarounds"][0]["id"]]) == (name, list(recipe.fix))
        assert set(recipe.dead_ends) <= {dead_end["id"] for dead_end in first["dead_ends"]}
    assert attempt(recipe, *recipe.fix.values(), locale).status == 0


RUNNERS = {
    "sh": run_shell,
    "console": run_console,
    "python": run_python,
    "c": run_c,
    "json": run_json,
    "toml": run_recipe,
}


def is_claimed(block, page, pattern):
    return block.page == page and re.search(pattern, f"{block.language}\n{block.text}")


def marked(block):
    marks = [pytest.mark.heavy] if HEAVY.search(block.text) else []
    return pytest.param(block, marks=marks, id=str(block))


@pytest.mark.parametrize(
    "block",
    [marked(each) for each in BLOCKS if not any(is_claimed(each, *by) for by in BLOCKS_ELSEWHERE)],
)
def test_the_example_runs(errkb, block):
    assert block.language in RUNNERS, FAILED.format(
        block=block, output=f"No test runs it: its language is none of {list(RUNNERS)}."
    )
    RUNNERS[block.language](block, errkb)


def holds(reference, quoted=""):
    if "::" in reference:
        file, test = reference.split("::")
        return f"def {test}(" in (ROOT / "tests/e2e" / file).read_text()
    file, words = reference.split(": ")
    return " ".join((words or quoted).split()) in " ".join((ROOT / file).read_text().split())


def test_what_is_said_to_run_elsewhere_is_there():
    for start, reference in COMMANDS_ELSEWHERE.items():
        assert holds(reference), f"`{start}` is no longer run by {reference}"
        assert any(start in block.text for block in BLOCKS), f"drop `{start}`: no example has it"
    for claim, reference in BLOCKS_ELSEWHERE.items():
        claimed = [block for block in BLOCKS if is_claimed(block, *claim)]
        assert len(claimed) == 1, f"{claim} should name one block, and names {len(claimed)}"
        assert holds(reference, claimed[0].text), f"{claimed[0]} is no longer in {reference}"


@pytest.mark.parametrize(
    "language, text",
    [
        ("sh", "errkb scan --no-such-flag build.log | cat\ntrue\n"),
        ("sh", "errkb run --no-such-flag -- make\n"),
        ("sh", "cat absent.log\ntrue\n"),
        ("sh", "echo https://example.com/\n"),
        ("console", "$ errkb --version\nerrkb 0.0\n"),
        ("json", '{"sean": "cuda/out-of-memory"}'),
        ("ruby", "puts 1\n"),
    ],
)
def test_a_wrong_example_is_noticed(errkb, language, text):
    with pytest.raises((AssertionError, pytest.fail.Exception)):
        test_the_example_runs(errkb, Block("wrong.md", 1, language, text))


def commands_of(errkb):
    return re.findall(r"^  ([a-z]+)  ", errkb("--help").out, re.M)


def test_the_command_lines_page_has_every_command(errkb):
    table = (ROOT / "docs/cli.md").read_text().split("| Command | Does |")[1].split("\n\n")[0]
    first_cells = "".join(re.findall(r"^\| (.*?) \| ", table, re.M))
    assert sorted(re.findall(r"`([a-z]+)", first_cells)) == sorted(commands_of(errkb))


@pytest.mark.heavy
def test_the_examples_in_the_help_run(errkb, monkeypatch):
    top = errkb.folder
    for name in ["", *commands_of(errkb)]:
        example = errkb(*name.split(), "--help").out.split("Example:\n")[1].split("\n\n")[0]
        errkb.folder = top / f"for {name}"
        errkb.folder.mkdir()
        monkeypatch.chdir(errkb.folder)
        monkeypatch.setenv("ERRKB_DB", str(errkb.folder / "store.db"))
        run_shell(Block(f"errkb {name} --help", 1, "sh", example), errkb)


def test_the_flags_that_the_prose_gives_a_command_are_its_own(errkb):
    helps = {name: errkb(name, "--help").out for name in commands_of(errkb)}
    for page in PAGES:
        for span in code_spans_of(page):
            name, *words = span.removeprefix("errkb ").split(" -- ")[0].split() or [""]
            for flag in (
                re.findall(r"(?<![\w-])--[a-z-]+", " ".join(words)) if name in helps else []
            ):
                assert re.search(rf"{flag}\s", helps[name]), f"{page.name}: `{span}`: no {flag}"


def test_the_c_names_in_the_prose_are_the_headers():
    declared = set(re.findall(r"\berrkb_\w+", (ROOT / "include/errkb.h").read_text()))
    for page in PAGES:
        named = {span for span in code_spans_of(page) if re.fullmatch(r"errkb_\w+", span)}
        assert named <= declared, page.name
    # There, `_list` after `errkb_db_search` stands for errkb_db_list.
    ends = [span for span in code_spans_of(ROOT / "docs/api.md") if re.fullmatch(r"_\w+", span)]
    assert ends
    for end in ends:
        assert any(re.fullmatch(f"errkb_[a-z]+{end}", name) for name in declared), end


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_their_anchors_lead_somewhere(page):
    assert "```" not in re.sub(r"`` .*? ``", "", prose_of(page)), "a block is not closed"
    for link in links_of(page):
        if "://" not in link:
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            assert target.exists(), link
            assert not anchor or anchor in anchors_of(target), link


ENGLISH, CHINESE = ROOT / "README.md", ROOT / "README.zh.md"


def figures_of(text):
    return re.findall(r"\d+(?:[.,]\d+)*%?", re.sub(r"\]\(.*?\)", "", text))


def test_the_readme_leads_to_every_page():
    linked = {link.partition("#")[0] for link in links_of(ENGLISH)}
    assert linked >= {str(page.relative_to(ROOT)) for page in PAGES if page != ENGLISH}


def test_both_readmes_have_the_same_commands_figures_and_links():
    def commands(page):
        code = [
            block.text.split("\n")[0] if block.language == "console" else block.text
            for block in blocks_of(page)
        ]
        return [re.sub(r" *(#.*|/\*.*\*/| --lang zh)", "", text) for text in code]

    assert commands(CHINESE) == commands(ENGLISH)
    assert sorted(code_spans_of(CHINESE)) == sorted(code_spans_of(ENGLISH))
    assert sorted(figures_of(prose_of(CHINESE))) == sorted(figures_of(prose_of(ENGLISH)))
    assert {*links_of(CHINESE)} ^ {*links_of(ENGLISH)} == {"README.md", "README.zh.md"}


def test_the_readmes_figures_are_those_of_the_pages_that_they_link_to():
    section = prose_of(ENGLISH).split("\n## Figures\n")[1].split("\n## ")[0]
    claims = section.split("\n- ")[1:]
    assert claims
    for claim in claims:
        pages = re.findall(r"\]\((docs/\w+\.md)", claim)
        stated = figures_of(" ".join((ROOT / page).read_text() for page in pages))
        assert set(figures_of(claim)) <= set(stated), f"not as in {pages}: {claim}"
