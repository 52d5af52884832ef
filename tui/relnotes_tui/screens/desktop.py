"""The web browser, the clipboard and the editor. Nothing here goes through a shell."""

import os
import shlex
import signal
import subprocess
import sys
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

from textual.app import App, SuspendNotSupported

from relnotes.errors import RelnotesError, reason
from relnotes.fetching.programs import find_program

# How editors take a line number, where it is not as `+LINE FILE`.
_LINE_ARGUMENTS = {
    **dict.fromkeys(("code", "codium", "cursor", "code-insiders"), ("--goto", "{file}:{line}")),
    **dict.fromkeys(("subl", "hx", "helix", "zed"), ("{file}:{line}",)),
    "notepad": ("{file}",),
}
_SPECIAL_IN_BATCH_FILES = frozenset('&|<>^%!"')


def open_link(app: App[Any], url: str) -> None:
    if not url.lower().startswith(("http://", "https://")):
        raise RelnotesError("Only http and https links are opened.")
    browse = partial(_browse, quote(url, safe="%/:?#[]@!&()*+,;=~"))
    if not app.is_headless and _browser_needs_terminal():
        _lend_terminal(app, browse)
    else:
        browse()


def _browse(url: str) -> None:
    if not webbrowser.open(url):
        raise RelnotesError(f"No web browser could open {url}. Set $BROWSER.")


def _browser_needs_terminal() -> bool:
    """Python waits for text browsers such as lynx, and for any command in $BROWSER that it does not know."""
    try:
        browser = webbrowser.get()
    except webbrowser.Error:
        return False
    return type(browser) in (webbrowser.GenericBrowser, webbrowser.Elinks)


def copy(app: App[Any], text: str, report: Callable[[bool], None]) -> None:
    """Copy through the terminal, which works over SSH but never answers, and through the system's clipboard.

    `report` is told whether the system's clipboard now holds the text.
    """
    import pyperclip

    app.copy_to_clipboard(text)
    write, read = (None, None) if app.is_headless else pyperclip.determine_clipboard()
    if not (write and read):
        report(False)
        return

    def copy_and_check() -> None:
        try:
            write(text)
            has_arrived = read().split() == text.split()  # some clipboards change the line ends
        except (RuntimeError, OSError, ValueError):
            has_arrived = False
        app.call_later(report, has_arrived)

    threading.Thread(target=copy_and_check, daemon=True).start()


def suspend(app: App[Any]) -> None:
    """The terminal is restored first, since the shell takes it back as soon as a launcher such as `uvx` has stopped."""
    if sys.platform == "win32" or app.is_headless:
        raise RelnotesError("This kind of terminal cannot suspend a program.")

    def stop_job() -> None:
        os.killpg(0, signal.SIGTSTP)
        with suppress(OSError):
            while os.tcgetpgrp(0) != os.getpgrp():  # `bg` has woken it, and there it has nothing to do
                os.killpg(0, signal.SIGTSTP)

    _lend_terminal(app, stop_job)


def edit(app: App[Any], file: str, line: int) -> None:
    _lend_terminal(app, partial(_run_editor, editor_command(str(Path(file).absolute()), line)))


def _run_editor(command: list[str]) -> None:
    try:
        status = subprocess.run(command, check=False).returncode
    except OSError as error:
        raise RelnotesError(f"Cannot start the editor {command[0]}: {reason(error)}. Set $VISUAL or $EDITOR.") from None
    if status:
        raise RelnotesError(f"The editor {Path(command[0]).name} ended with status {status}.")


def editor_command(file: str, line: int) -> list[str]:
    name, *options = _editor()
    if not (program := find_program(str(Path(name).absolute()) if Path(name).name != name else name)):
        raise RelnotesError(f"Cannot start the editor {name}: there is no such program. Set $VISUAL or $EDITOR.")
    if Path(program).suffix.lower() in (".cmd", ".bat") and not _SPECIAL_IN_BATCH_FILES.isdisjoint(file):
        raise RelnotesError(f"{name} is a batch file, which would run part of the name {file}. Open the file yourself.")
    arguments = _LINE_ARGUMENTS.get(Path(name).stem.lower(), ("+{line}", "{file}"))
    return [program, *options, *(argument.format(file=file, line=line) for argument in arguments)]


def _editor() -> list[str]:
    """The user's editor and its options."""
    for variable in ("VISUAL", "EDITOR"):
        try:
            words = shlex.split(os.environ.get(variable, ""), posix=sys.platform != "win32")
        except ValueError as error:
            raise RelnotesError(f"${variable} cannot be read: {error}. Check its quotes.") from None
        if words:
            return [word.strip('"') for word in words]
    return ["notepad" if sys.platform == "win32" else "nano" if find_program("nano") else "vi"]


def _lend_terminal(app: App[Any], run: Callable[[], None]) -> None:
    """Leave the screen to another program until it ends."""
    failure = None
    try:
        with app.suspend():
            try:  # Textual does not take the screen back after an exception
                run()
            except RelnotesError as error:
                failure = error
            except KeyboardInterrupt:
                failure = RelnotesError("The program was interrupted.")
    except SuspendNotSupported:
        failure = RelnotesError("Another program cannot be opened from this kind of terminal.")
    if failure:
        raise failure
