"""Completion, by pressing Tab in the real shells, and the man page, in the real man."""

import os
import re
import subprocess

import pytest
from conftest import BUILD, record
from emulated_terminal import EmulatedTerminal

# What is typed, and what Tab makes of it.
CASES = {
    "errkb diag": "errkb diagnose",
    "errkb --lang zh --json withd": "errkb --lang zh --json withdraw",
    "errkb --vers": "errkb --version",
    "errkb --db scan runb": "errkb --db scan runbook",
    "errkb --db the-l": "errkb --db the-log.txt",
    "errkb scan --summa": "errkb scan --summary",
    "errkb scan --format sa": "errkb scan --format sarif",
    "errkb scan --format=cs": "errkb scan --format=csv",
    "errkb graph --format s": "errkb graph --format svg",
    "errkb scan -j 2 --env torch=2.4 the-log.txt the-l": (
        "errkb scan -j 2 --env torch=2.4 the-log.txt the-log.txt"
    ),
    "errkb scan with": r"errkb scan with\ space.log",
    "errkb check --rules the": "errkb check --rules the-rules/",
    "errkb match the-l": "errkb match the-l",
    "errkb show app/queue-f": "errkb show app/queue-full",
    "errkb export git/unrelated-h": "errkb export git/unrelated-histories",
    "errkb report --env a=1 app/queue-full dr": "errkb report --env a=1 app/queue-full drain",
    "errkb report app/queue-full drain --wo": "errkb report app/queue-full drain --worked",
    "errkb runbook nccl-t": "errkb runbook nccl-timeout",
    "errkb about slu": "errkb about slurm",
    "errkb withdraw first-": "errkb withdraw first-outcome",
    "errkb completion f": "errkb completion fish",
    "errkb run --al": "errkb run --all",
    "errkb run --all -- mkfif": "errkb run --all -- mkfifo",
    "errkb run cat the-l": "errkb run cat the-log.txt",
}
# How a shell starts, and a line after which Ctrl-T shows what is typed between << and >>.
SHELLS = {
    "bash": (
        ["bash", "--norc"],
        r"""bind -x '"\C-t": printf "<""<%s>>\n" "$READLINE_LINE"; READLINE_LINE=' """,
    ),
    "zsh": (
        ["zsh", "-f"],
        r"""s() { print; print -r "<""<$BUFFER>>"; BUFFER=; }; zle -N s; bindkey -e '^T' s""",
    ),
    "fish": (
        ["fish", "--private"],
        r"""bind \ct 'printf "\n<""<%s>>\n" (commandline); commandline ""'""",
    ),
}
heavy = pytest.mark.heavy


@pytest.fixture
def share(errkb):
    subprocess.run(
        ["cmake", "--install", BUILD, "--prefix", "usr"], check=True, capture_output=True
    )
    return errkb.folder / "usr/share"


def assert_completes(errkb, shell, setup, cases, **variables):
    outcome = {"record": "app/queue-full", "fix": "drain", "worked": True}
    outcome["time"] = "2025-03-06T17:00:00Z"
    fixes = [{"id": "drain", "action": "Drain it", "how": "echo ${a[dry]}"}]
    errkb.add(record(workarounds=fixes), {"outcome": "first-outcome", **outcome})
    for name in ("the-log.txt", "with space.log", "the-rules/a.json", "home/.keep"):
        errkb.write(name, "")
    command, binding = SHELLS[shell]
    home = errkb.folder / "home"
    variables |= {"PATH": f"{BUILD}:{os.environ['PATH']}", "HOME": str(home), "INPUTRC": os.devnull}
    variables |= {f"XDG_{kind}_HOME": str(home / kind) for kind in ("CONFIG", "DATA")}
    # With this folder there, fish starts no search of the man pages for completions.
    (home / "DATA/fish/generated_completions").mkdir(parents=True)
    with EmulatedTerminal(*command, columns=200, variables=variables) as terminal:

        def after(keys):
            terminal.received = b""
            terminal.press(keys + "\x14")
            shown = terminal.wait_until(lambda: re.search(rb"<<(.*)>>", terminal.received))
            return shown[1].decode().strip()

        terminal.press(f"{setup}; {binding}; echo set''up\r")
        terminal.expect("setup")
        terminal.wait_until(lambda: not terminal.is_line_buffered())
        assert {typed: after(typed + "\t") for typed in cases} == cases
        terminal.press("exit\r")


@pytest.mark.unsanitized
@pytest.mark.parametrize(
    "shell, setup",
    [
        ("bash", "source <(errkb completion bash)"),
        pytest.param(
            "zsh", "autoload compinit; compinit -uD; source <(errkb completion zsh)", marks=heavy
        ),
        pytest.param("fish", "errkb completion fish | source", marks=heavy),
    ],
)
def test_tab_completes_commands_flags_choices_files_and_ids(errkb, shell, setup):
    assert_completes(errkb, shell, setup, CASES)


@heavy
@pytest.mark.parametrize(
    "shell, setup",
    [
        ("bash", "source /usr/share/bash-completion/bash_completion"),
        ("zsh", "fpath+=$XDG_DATA_DIRS/zsh/site-functions; autoload compinit; compinit -uD"),
        ("fish", "true"),
    ],
)
def test_the_shell_finds_the_installed_script(errkb, share, shell, setup):
    wrapped = {"errkb run -- ls --almost": "errkb run -- ls --almost-all"}
    cases = {"errkb diag": "errkb diagnose", **wrapped}
    assert_completes(errkb, shell, setup, cases, XDG_DATA_DIRS=str(share))


def flags_by_command(errkb):
    names = re.findall(r"^  ([a-z]+)  ", errkb("--help").out, re.M)
    return {
        name: set(re.findall(r"^ +(?:-\w,)?(--[a-z-]+)", errkb(name, "--help").out, re.M))
        for name in names
    }


def test_bash_offers_every_command_and_flag_of_the_help(errkb):
    def offered(*words):
        script = 'source it; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _errkb "$1" "${!#}"'
        command = ["bash", "-c", script + '; echo "${COMPREPLY[@]}"', "bash", "errkb", *words]
        return set(subprocess.check_output(command, text=True).split())

    errkb.write("it", errkb.json("completion", "bash", "--lang", "zh")["script"])
    flags = flags_by_command(errkb)
    assert offered("") == set(flags)
    assert {name: offered(name, "--") for name in flags} == flags


def test_another_shell_is_refused(errkb):
    assert "bash" in errkb("completion", "tcsh", status=2).err


@heavy
@pytest.mark.parametrize("locale, heading", [("C.UTF-8", "COMMANDS"), ("zh_CN.UTF-8", "命令")])
def test_the_man_page_has_every_command_with_its_flags(errkb, share, locale, heading):
    page = subprocess.run(
        ["man", "--warnings=w", f"--locale={locale}", "--encoding=UTF-8", "errkb"],
        env=os.environ | {"MANPATH": str(share / "man"), "MANWIDTH": "80"},
        capture_output=True,
        text=True,
        check=True,
    )
    assert page.stderr == ""
    common, commands = page.stdout.split(f"\n{heading}\n")
    sections = dict(re.findall(r"^   errkb (\w+)(.*\n(?:    .*\n|\n)*)", commands, re.M))
    flags = flags_by_command(errkb)
    assert list(sections) == list(flags)
    for name, section in sections.items():
        assert flags[name] <= set(re.findall(r"--[a-z-]+", common + section))
    assert "'*.log'" in sections["scan"]
