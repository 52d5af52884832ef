"""The web browser, the clipboard and the editor. Nothing here goes through a shell."""

import os
import shlex
import shutil
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from textual.app import App, SuspendNotSupported

from relnotes.errors import RelnotesError, reason

# How editors take a line number, where it is not as `+LINE FILE`.
_LINE_ARGUMENTS = {
    **dict.fromkeys(("code", "codium", "cursor", "code-insiders"), ("--goto", "{file}:{line}")),
    **dict.fromkeys(("subl", "hx", "helix", "zed"), ("{file}:{line}",)),
    "notepad": ("{file}",),
}


def open_link(app: App[Any], url: str) -> None:
    if not url.lower().startswith(("http://", "https://")):
        raise RelnotesError("Only http and https links are opened.")
    app.open_url(quote(url, safe="%/:?#[]@!&()*+,;=~"))


def copy(app: App[Any], text: str) -> None:
    """Through the terminal, which works over SSH, and through the system, for terminals that ignore that."""
    app.copy_to_clipboard(text)
    if not app.is_headless:
        import pyperclip

        with suppress(pyperclip.PyperclipException, OSError):
            copy_to_system, _ = pyperclip.determine_clipboard()
            threading.Thread(target=_quietly, args=(copy_to_system, text), daemon=True).start()


def edit(app: App[Any], file: str, line: int) -> None:
    command = editor_command(str(Path(file).absolute()), line)
    failure = None
    try:
        with app.suspend():
            try:  # Textual does not take the screen back after an exception
                if status := subprocess.run(command, check=False).returncode:
                    failure = f"The editor {command[0]} ended with status {status}."
            except OSError as error:
                failure = f"Cannot start the editor {command[0]}: {reason(error)}. Set $EDITOR."
            except KeyboardInterrupt:
                failure = "The editor was interrupted."
    except SuspendNotSupported:
        failure = "An editor cannot be opened from this kind of terminal."
    if failure:
        raise RelnotesError(failure)


def editor_command(file: str, line: int) -> list[str]:
    fallback = "notepad" if sys.platform == "win32" else "nano" if shutil.which("nano") else "vi"
    setting = os.environ.get("EDITOR", "").strip() or os.environ.get("VISUAL", "").strip() or fallback
    try:
        editor = [word.strip('"') for word in shlex.split(setting, posix=sys.platform != "win32")]
    except ValueError as error:
        raise RelnotesError(f"$EDITOR cannot be read: {error}. Check its quotes.") from None
    arguments = _LINE_ARGUMENTS.get(Path(editor[0]).stem.lower(), ("+{line}", "{file}"))
    return [*editor, *(argument.format(file=file, line=line) for argument in arguments)]


def _quietly(copy_to_system: Callable[[str], None], text: str) -> None:
    with suppress(RuntimeError, OSError):  # pyperclip's way to say that there is no clipboard
        copy_to_system(text)
