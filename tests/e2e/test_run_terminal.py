"""`errkb run` on a terminal."""

import signal
import subprocess
import sys

import pytest
from emulated_terminal import EmulatedTerminal


@pytest.fixture
def run(errkb):
    def run(code, **options):
        errkb.write("job.py", code)
        return EmulatedTerminal(errkb.program, "run", sys.executable, "job.py", **options)

    return run


@pytest.fixture
def shell(errkb):
    variables = {"PS1": "ready$ ", "HISTFILE": "", "ERRKB": str(errkb.program), "LESS": ""}
    with EmulatedTerminal("bash", "--norc", "-i", variables=variables, rows=40) as terminal:
        terminal.expect("ready$")
        yield terminal


def test_the_command_sees_a_terminal_and_its_bytes_are_unchanged(run):
    code = "import os; print(*map(os.isatty, range(3)), *os.get_terminal_size())\n"
    with run(code + r"print('\x1b[31mred\x1b[0m\t1%\r2%')", rows=30, columns=90) as terminal:
        assert terminal.wait() == 0
        assert terminal.received == b"True True True 90 30\r\n\x1b[31mred\x1b[0m\t1%\r2%\r\n"


def test_a_redirected_stream_is_no_terminal_and_the_explanation_has_colour(run):
    with run("import os; print(os.isatty(1), os.isatty(2)); import zorp", stdout=-1) as terminal:
        assert terminal.wait() == 1
        assert terminal.process.communicate()[0] == b"False True\n"
        assert b"\x1b[1;31merror" in terminal.received


def test_prompts_work_and_what_is_typed_ahead_is_left_for_the_shell(errkb, shell):
    errkb.write("job.py", "import getpass; print(getpass.getpass() + input('name? ') + '!')")
    shell.press(f"$ERRKB run {sys.executable} job.py\n")
    shell.expect("Password:")
    shell.press("ab\n")
    shell.expect("name?")
    shell.press("cd\necho $((6 * 7))\n")
    shell.expect("abcd!", "\n42")
    assert "Password:\n" in shell.text


def test_the_window_size_follows(run):
    code = """
import os, signal
signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGWINCH})
while print("size", *os.get_terminal_size()) or signal.sigwait({signal.SIGWINCH}): pass
"""
    with run(code) as terminal:
        terminal.expect("size 100 24")
        terminal.resize(30, 70)
        terminal.expect("size 70 30")


def test_ctrl_c_arrives_once_and_gets_no_advice(run):
    code = """
import signal
wanted = {signal.SIGINT, signal.SIGRTMIN}
signal.pthread_sigmask(signal.SIG_BLOCK, wanted)
print("No space left on device")
while signal.sigwait(wanted) == signal.SIGINT: print("interrupt")
exit(130)
"""
    with run(code) as terminal:
        terminal.expect("No space")
        terminal.press("\x03")
        terminal.expect("interrupt")
        terminal.process.send_signal(signal.SIGRTMIN)
        assert terminal.wait() == 130
        assert terminal.text.count("interrupt") == 1
        assert terminal.text.strip().endswith("failed with exit status 130")


def test_ctrl_c_ends_a_shells_loop(shell):
    shell.press("for n in 1 2; do $ERRKB run sh -c 'echo round $0; exec sleep 600' $n; done\n")
    shell.expect("round 1")
    shell.press("\x03")
    shell.expect("killed by SIGINT\n\nready$")
    assert "round 2" not in shell.text


def test_ctrl_z_stops_the_job_and_fg_resumes_it(shell):
    shell.press("$ERRKB run sh -c 'echo $((1 + 1)) waits; read word; echo got $word; exit 3'\n")
    shell.expect("2 waits")
    shell.press("\x1a")
    shell.expect("Stopped")
    shell.press("fg; echo status $?\nhello\n")
    shell.expect("got hello", "status 3")


def test_a_full_screen_program_gets_single_keys(run):
    code = """
import curses
def main(screen):
    screen.addstr("press")
    return screen.getkey()
print("\\npressed", curses.wrapper(main))
"""
    with run(code) as terminal:
        terminal.expect("press")
        terminal.press("x")
        assert terminal.wait() == 0
        assert "pressed x" in terminal.text and terminal.is_line_buffered()


def test_a_pager_can_be_paged_stopped_and_left(errkb, shell):
    errkb.write("long.txt", subprocess.check_output(["seq", "-f", "row %g.", "500"]))
    shell.press("$ERRKB run less long.txt\n")
    shell.expect("row 39.")
    shell.press("G")
    shell.expect("row 500.")
    shell.press("\x1a")
    shell.expect("Stopped")
    shell.press("fg; echo status $?\n")
    shell.wait_until(lambda: "Stopped" not in shell.text and "(END)" in shell.text)
    shell.press("q")
    shell.expect("status 0")


@pytest.mark.parametrize("selector", ["SelectSelector", "PollSelector", "EpollSelector"])
@pytest.mark.parametrize("mode", ["tty.setraw(2)", ""])
def test_keys_reach_a_command_that_polls_its_output(run, selector, mode):
    code = f"""
import os, selectors, tty
{mode}
waiting = selectors.{selector}()
waiting.register(2, selectors.EVENT_READ)
print("press")
waiting.select()
print("got", os.read(2, 1))
"""
    with run(code) as terminal:
        terminal.expect("press")
        terminal.press("x\n")
        terminal.expect("got b'x'")


def test_ctrl_d_reaches_a_command_that_reads_its_output(run):
    with run("import os; print('press'); print('got', os.read(2, 1))") as terminal:
        terminal.expect("press")
        terminal.press("\x04")
        terminal.expect("got b''")


def test_keys_wait_for_a_busy_command_that_reads_its_input(run):
    code = "import os, time, tty; tty.setraw(1); print('press'); time.sleep(1)\n"
    with run(code + "print('got', os.read(0, 1))") as terminal:
        terminal.expect("press")
        terminal.press("x")
        terminal.expect("got b'x'")


def test_a_background_job_stops_when_it_sets_modes_and_goes_on_with_fg(errkb, shell):
    errkb.write("job.py", "import os, tty; tty.setcbreak(1); print('press'); print(os.read(0, 1))")
    shell.press(f"$ERRKB run {sys.executable} job.py & wait\n")
    shell.expect("Stopped")
    shell.press("fg; echo status $?\n")
    shell.expect("press")
    shell.press("x")
    shell.expect("b'x'", "status 0")


def test_a_command_that_turns_output_processing_on_gets_one_return(run):
    code = """
import termios
modes = termios.tcgetattr(1)
modes[1] |= termios.OPOST | termios.ONLCR
termios.tcsetattr(1, termios.TCSANOW, modes)
print("one\\ntwo")
"""
    with run(code) as terminal:
        assert terminal.wait() == 0
        assert terminal.received == b"one\r\ntwo\r\n"
