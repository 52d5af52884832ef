"""The installed command in a real pseudo-terminal."""

import os
import pty
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from relnotes.storage.locations import config_dir
from tests.bench.generate import generate
from tests.support import marked, printed, write
from tests.terminal import COMMAND, Terminal

ENTERED, LEFT = b"\x1b[?1049h", b"\x1b[?1049l"


def is_restored(terminal):
    return terminal.output.rfind(LEFT) > terminal.output.rfind(ENTERED) >= 0


def test_open_search_bookmark_quit_and_reopen():
    with Terminal(COMMAND, "--demo") as terminal:
        terminal.wait_for("91 notes ━")
        terminal.send("/deadlokc\rb")  # in one burst, as from a fast typist
        terminal.wait_for("Bookmark saved")
        terminal.send("q")
        assert terminal.finish() == 0
        assert is_restored(terminal)
    with Terminal(COMMAND, "--demo") as terminal:
        terminal.wait_for("Bookmarked")
        terminal.send("B")
        terminal.wait_for("is:bookmarked")
        terminal.wait_for("1 hit")
        terminal.wait_for("Fixed a deadlock")
        terminal.wait_for("0/1 triaged")


def test_keys_work_after_piped_input():
    with Terminal("sh", "-c", f"printf -- '- One\\n- Two\\n' | {COMMAND}") as terminal:
        terminal.wait_for("2 notes ━")
        terminal.send("d")
        terminal.wait_for("1/2 triaged")
        terminal.send("\x03")
        assert terminal.finish() == 0


def test_a_missing_file_gets_one_message():
    with Terminal(COMMAND, "missing.md") as terminal:
        assert terminal.finish() == 1
        assert b"relnotes-tui: Cannot read missing.md" in terminal.output
        assert b"Traceback" not in terminal.output


def test_no_color_uses_no_colour():
    with Terminal(COMMAND, "--demo", env={"NO_COLOR": "1"}) as terminal:
        terminal.wait_for("91 notes ━")
        colours = re.findall(rb"[34]8;2;(\d+);(\d+);(\d+)", terminal.output)
        assert all(red == green == blue for red, green, blue in colours)
        assert re.search(rb"[\[;]7[;m]", terminal.output)  # the cursor, in reverse video


def test_the_editor_gets_file_and_line_without_a_shell():
    notes = write("-$(touch x); a.md", "## 1.0.0\n\n- Removed `--old-ramp-timeout`\n").resolve()
    mine = write("mine.yaml", "a: 1\nb: --old-ramp-timeout\n").resolve()
    editor = write("editor.py", "import sys; print(*sys.argv[1:], sep='|', file=open('calls', 'a'))")
    with Terminal(COMMAND, notes, "--match", mine, env={"EDITOR": f"{sys.executable} {editor} -w"}) as terminal:
        terminal.wait_for("mine.yaml:2")
        for count, keys in enumerate(["e", "\rje"], 2):
            terminal.send(keys)
            while terminal.output.count(ENTERED) < count or b"Source" not in terminal.output.split(ENTERED)[-1]:
                assert terminal.read(30)
    assert Path("calls").read_text().splitlines() == [f"-w|+2|{mine}", f"-w|+3|{notes}"]


@pytest.mark.parametrize(("editor", "message"), [("no-such-editor", "Cannot start the editor"), ("false", "status 1")])
def test_the_screen_returns_after_an_editor_fails(editor, message):
    with Terminal(COMMAND, "--demo", env={"EDITOR": editor}) as terminal:
        terminal.wait_for("91 notes ━")
        terminal.send("e")
        terminal.wait_for(message)
        terminal.send("q")
        assert (terminal.finish(), is_restored(terminal)) == (0, True)


def test_the_terminal_is_restored_after_a_signal():
    with Terminal(COMMAND, "--demo") as terminal:
        terminal.wait_for("91 notes ━")
        terminal.child.kill(signal.SIGTERM)
        terminal.finish()
        assert is_restored(terminal)


def test_a_crash_restores_the_terminal_and_shows_no_variables():
    script = """
        from relnotes_tui.cli import main
        from relnotes_tui.state import undo
        def crash(*arguments, **values):
            password = "hunter" + "2"
            raise ValueError("on purpose")
        undo.UndoHistory.save = crash
        main.main(["--demo"])
        """
    with Terminal(sys.executable, write("crash.py", script)) as terminal:
        terminal.wait_for("91 notes ━")
        terminal.send("b")
        assert (terminal.finish(), is_restored(terminal)) == (1, True)
        assert (b"on purpose" in terminal.output, b"hunter2" in terminal.output) == (True, False)


def descendants(pid):
    table = [line.split() for line in subprocess.check_output(["ps", "-Ao", "pid=,ppid="], text=True).splitlines()]
    children = [child for child, parent in table if parent == str(pid)]
    return children + [other for child in children for other in descendants(child)]


def is_running(pid):
    return (
        subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout.strip()[:1] not in "Z"
    )


@pytest.mark.parametrize("is_killed", [False, True])
def test_no_process_is_left_behind(is_killed, tmp_path, home):
    generate(tmp_path, 6)
    # With hang-ups ignored, the end of the terminal cannot be what stops the children.
    with Terminal("sh", "-c", f"trap '' HUP; exec {COMMAND} {tmp_path}") as terminal:
        terminal.wait_for("so far")
        children = descendants(terminal.child.pid)
        terminal.child.kill(signal.SIGKILL) if is_killed else terminal.send("q")
        terminal.finish()
    assert children
    deadline = time.monotonic() + 60
    while any(map(is_running, children)):
        assert time.monotonic() < deadline
    assert not list(home.rglob("*.catalog")), "the loader ran to its end"


def test_only_the_main_thread_imports():
    """Where imports go in a circle, as in rapidfuzz, a second thread is handed a half-made module."""
    watched = (
        "import sys, threading\n"
        "def watch(event, arguments):\n"
        "    if event == 'import':\n"
        "        print(threading.current_thread().name, arguments[0], file=log, flush=True)\n"
        "log = open('imports', 'w')\n"
        "sys.addaudithook(watch)\n"
        "from relnotes_tui.cli.main import main\n"
        "main()"
    )
    with Terminal(sys.executable, "-c", watched, "--demo", env={"PATH": ""}) as terminal:  # no clipboard
        terminal.wait_for("91 notes ━")
        while "filelock" not in Path("imports").read_text():  # the last of those made ahead of need
            assert time.perf_counter() - terminal.started < 60
            terminal.read(0.05)
        terminal.send("/deadlokc\rby")
        terminal.wait_for("Asked the terminal to copy")
        terminal.send("q")
        assert terminal.finish() == 0
    assert [line for line in Path("imports").read_text().splitlines() if not line.startswith("MainThread ")] == []


def test_painting_only_what_changed_leaves_nothing_stale():
    """Each step moves or covers widgets. Coming back from the editor paints all anew, and must change nothing."""
    steps = {
        "fkind:fix\r": "hits ━",
        "r2.3.1 9.9\r": "Notes may be missing",
        "z\t": "┏━ Note",
        "z\tr\x7f\r": "releases",
    }
    with Terminal(COMMAND, "--demo", env={"EDITOR": r"printf '\033[2Jedited %s'"}) as terminal:
        terminal.wait_for("91 notes ━")
        for keys, outcome in steps.items():
            terminal.send(keys)
            terminal.wait_for(outcome)
            painted_in_steps, start = terminal.settled_screen(), len(terminal.output)
            terminal.send("e")
            while b"edited" not in terminal.output[start:]:
                assert terminal.read(60)
            terminal.wait_for(outcome)
            assert terminal.settled_screen() == painted_in_steps


def test_a_terminal_that_takes_no_more_output_does_not_keep_the_process():
    with Terminal(COMMAND, "--demo") as terminal:
        terminal.wait_for("91 notes ━")
        for _ in range(60):  # nothing reads these frames, so painting blocks
            terminal.send("s")
            time.sleep(0.03)
        terminal.child.kill(signal.SIGHUP)
        deadline = time.monotonic() + 60
        while is_running(str(terminal.child.pid)):
            assert time.monotonic() < deadline
            time.sleep(0.05)


def test_two_quick_enters_close_the_palette_and_run_its_command_once():
    with Terminal(COMMAND, "--demo") as terminal:
        terminal.wait_for("91 notes ━")
        terminal.send("\x10only bookmarks\r\r")
        terminal.wait_for("Nothing matches is:bookmarked")
        assert "Nothing matches is:bookmarked" in terminal.settled_screen()  # a second run would switch it off
        terminal.send("q")
        assert terminal.finish() == 0


@pytest.mark.parametrize("key", ["\x1b[6~", "\x1b[5~", "\x1b[A", "\x1b[F", "\t"])
def test_any_key_may_come_straight_after_any_dialog_opens(key):
    with Terminal(COMMAND, "--demo") as terminal:
        terminal.wait_for("notes ━")
        terminal.send("".join(f"{opener}{key}\x1b[27u" for opener in "\x10Tfr:cEL?w") + "b")
        terminal.wait_for("Bookmark saved")
        terminal.send("q")
        assert terminal.finish() == 0


def test_the_browser_ends_when_its_terminal_goes_away_without_a_hang_up():
    screen, terminal = pty.openpty()  # not its controlling terminal, so no signal comes
    environment = {**os.environ, "TERM": "xterm-256color"}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    with subprocess.Popen([COMMAND, "--demo"], env=environment, start_new_session=True, **streams) as browser:
        try:
            os.close(terminal)
            shown = b""
            while b"triaged" not in shown:
                shown += os.read(screen, 1 << 16)
            os.close(screen)
            browser.wait(60)
        finally:
            browser.kill()


def test_a_letter_with_alt_is_a_key_of_its_own():
    write(config_dir() / "config.toml", '[keys]\ntodo = "alt+t"\n')
    with Terminal(COMMAND, write("a.md", "- One\n- Two\n")) as terminal:
        terminal.wait_for("2 notes ━")
        terminal.send("\x1bd")
        terminal.settled_screen()
        terminal.send("\x1bt")
        terminal.wait_for("1/2 triaged")
    assert marked("a.md") == {"One": "todo"}


def test_a_click_beside_a_dialog_reaches_nothing_under_it():
    def click(column, row):
        terminal.send(f"\x1b[<0;{column};{row}M")
        terminal.settled_screen()  # a hand holds the button for a frame or more
        terminal.send(f"\x1b[<0;{column};{row}m")
        return terminal.settled_screen()

    with Terminal(COMMAND, write("a.md", "- One\n- Two\n"), size=(80, 24)) as terminal:
        terminal.wait_for("2 notes ━")
        terminal.send("cMy words")
        terminal.wait_for("My words")
        assert "Enter saves" in click(40, 6)
        assert "Enter saves" not in click(4, 24)  # "Enter accept"
        terminal.send("r")
        terminal.wait_for("Upgrade range")
        assert "Upgrade range" not in click(17, 24)  # "Esc close"
    entries = printed("a.md")["entries"]
    assert [(entry["comment"], entry["status"]) for entry in entries] == [("My words", None), (None, None)]


def test_a_key_byte_that_is_not_utf8_is_harmless():
    with Terminal(COMMAND, write("a.md", "- One\n- Two\n")) as terminal:
        terminal.wait_for("2 notes ━")
        terminal.send(b"\xff\xe9d")
        terminal.wait_for("1/2 triaged")
        terminal.send("q")
        assert terminal.finish() == 0


def script(name, body):
    path = write(name, f"#!/bin/sh\n{body}\n").resolve()
    path.chmod(0o755)
    return path


def test_a_text_browser_gets_the_terminal_and_gives_it_back():
    browser = script("pager", 'echo "Reading $1"; read answer; echo "$answer" > answer')
    with Terminal(COMMAND, write("a.md", "- See <https://example.org/a>\n"), env={"BROWSER": str(browser)}) as terminal:
        terminal.wait_for("1 note ━")
        terminal.send("o")
        terminal.seconds_until("Reading https://example.org/a", timeout=60)
        assert is_restored(terminal)
        terminal.send("quit\r")
        terminal.wait_for("Opening https://example.org/a")
    assert Path("answer").read_text() == "quit\n"


@pytest.mark.skipif(sys.platform != "linux", reason="xclip is the clipboard only there")
@pytest.mark.parametrize(
    ("xclip", "notice"),
    [('case "$*" in *-o*) cat held;; *) cat > held;; esac', "Copied 1 note."), ("exit 1", "Asked the terminal")],
)
def test_copied_is_said_only_if_the_clipboard_holds_the_text(xclip, notice):
    folder = script("bin/xclip", xclip).parent
    environment = {"PATH": f"{folder}:/usr/bin:/bin", "DISPLAY": ":99", "WAYLAND_DISPLAY": ""}
    with Terminal(COMMAND, write("a.md", "- One\n"), env=environment) as terminal:
        terminal.wait_for("1 note ━")
        terminal.send("y")
        terminal.wait_for(notice)


@pytest.mark.parametrize(
    ("flags", "config", "has_mouse"), [((), "", True), (("--no-mouse",), "", False), ((), "mouse = false", False)]
)
def test_the_mouse_can_be_left_to_the_terminal(flags, config, has_mouse):
    write(config_dir() / "config.toml", config)
    with Terminal(COMMAND, write("a.md", "- One\n"), *flags) as terminal:
        terminal.wait_for("1 note ━")
        assert (b"\x1b[?1000h" in terminal.output) == has_mouse


def test_suspending_returns_to_the_shell_also_under_a_launcher():
    launcher = script("launcher", f"{COMMAND} a.md; echo ended")
    write("a.md", "- One\n- Two\n")
    with Terminal("sh", "-i", env={"PS1": "prompt> ", "ENV": ""}) as terminal:
        terminal.send(f"{launcher}\r")
        terminal.wait_for("2 notes ━")
        terminal.send("\x1a")
        terminal.seconds_until("Stopped", timeout=60)
        assert is_restored(terminal)
        terminal.send("bg\r")
        terminal.settled_screen()
        terminal.send("fg\r")
        while is_restored(terminal):
            assert terminal.read(30)
        terminal.send("d")
        terminal.wait_for("1/2 triaged")


def test_the_wheel_scrolls_the_reader_and_takes_the_cursor_along():
    notes = write("a.md", "## 1.0.0\n" + "".join(f"- Note {number}\n" for number in range(100)))
    with Terminal(COMMAND, notes, size=(80, 24)) as terminal:
        terminal.wait_for("100 notes ━")
        terminal.send("p")
        terminal.wait_for("1 of 100")
        terminal.send("\x1b[<65;40;10M" * 5)
        terminal.wait_for("13 of 100")
        terminal.send("d")
        terminal.wait_for("1/100 triaged")
    assert marked(notes) == {"Note 12": "done"}
