"""Choosing the editor, and a missing web browser."""

import pytest

from relnotes.errors import RelnotesError
from relnotes_tui.screens.desktop import editor_command
from tests.driving import browsing
from tests.support import write


def program(name, monkeypatch):
    path = write(f"bin/{name}", "").resolve()
    path.chmod(0o755)
    monkeypatch.setenv("PATH", str(path.parent))
    return str(path)


@pytest.mark.parametrize(("visual", "chosen"), [("full-editor", "full-editor"), (" ", "line-editor")])
def test_visual_comes_before_editor(visual, chosen, monkeypatch):
    monkeypatch.setenv("VISUAL", visual)
    monkeypatch.setenv("EDITOR", "line-editor")
    path = program(chosen, monkeypatch)
    assert editor_command("a.md", 3) == [path, "+3", "a.md"]


def test_an_editor_that_is_a_batch_file_is_found_and_gets_no_name_that_it_would_run(monkeypatch):
    monkeypatch.setenv("EDITOR", "code.CMD -w")
    path = program("code.CMD", monkeypatch)
    assert editor_command("a.md", 3) == [path, "-w", "--goto", "a.md:3"]
    with pytest.raises(RelnotesError, match="batch file"):
        editor_command("R&D.md", 3)


async def test_a_link_that_no_browser_opens_says_so(monkeypatch):
    monkeypatch.setattr("webbrowser.open", lambda url: False)
    async with browsing(write("a.md", "- See <https://example.org/a>\n")) as app:
        await app.type("o")
        await app.until(lambda: "No web browser could open" in app.screen)
        assert "Opening" not in app.screen
