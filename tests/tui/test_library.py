import json
import shutil
from pathlib import Path

import pytest

from relnotes.loading.load import load_all
from relnotes.storage import locations
from relnotes_tui.state.library import Library
from relnotes_tui.state.library_search import LibrarySearch, NewSource
from tests.driving import HandFedLoader, browsing
from tests.support import ROOT, mark, marked, write

PULL = "([#7](https://github.com/org/ferry/pull/7))"


@pytest.fixture
def ferry():
    newest = f"## 2.0.0\n- Taller sails\n- Removed `--old-ramp-timeout`\n- Fixed the bell {PULL}\n"
    return write("ferry/CHANGELOG.md", f"{newest}## 1.0.1\n- Fixed the bell {PULL}\n## 1.0.0\n- A steel hull\n")


@pytest.fixture
def barge():
    return write("barge/CHANGELOG.md", "## 0.2.0\n- A longer rope\n- A wider deck\n## 0.1.0\n- Initial release\n")


def line_with(app, words):
    return next(line for line in app.pane("library") if words in line)


async def choose(app, words):
    await app.type(f"{words}\n")
    await app.loaded()


async def test_it_lists_projects_with_range_and_progress_and_what_is_kept(ferry, barge):
    async with browsing(ferry, from_version="1.0.1") as app:
        await app.type("agcAsk Ada\ntd")
    async with browsing(barge) as app:
        await app.type("jbL")
        assert all(part in line_with(app, "org/ferry") for part in ("1.0.1 → 2.0.0", "2/3"))
        assert ("○" in line_with(app, "Taller sails"), "★" in line_with(app, "A wider deck")) == (True, True)
        assert "old-ramp" not in app.screen
        await app.type("ADA")
        assert ("Taller sails" in app.screen, "A wider deck" in app.screen) == (True, False)
        await app.press("escape")
        assert "A wider deck" in app.row


async def test_a_note_opens_even_if_the_remembered_view_hides_it(ferry, barge):
    async with browsing(ferry) as app:
        await app.type("Gbr1.0.1\n/sails\n")
    async with browsing(barge) as app:
        await choose(app, "Lsteel")
        assert "A steel hull" in app.row
        await app.type("d")
    assert marked(ferry) == {"A steel hull": "done"}


async def test_of_two_projects_with_the_same_note_the_right_one_opens(barge):
    raft = write("raft/CHANGELOG.md", "## 0.1.0\n- Initial release\n")
    async with browsing(f"barge={barge}", f"raft={raft}") as app:
        await app.type("Gbg")
    async with browsing() as app:
        await choose(app, "initial")
        assert "Note · raft 0.1.0" in app.screen


@pytest.mark.parametrize(
    ("new_text", "row", "notice"),
    [("- A wider deck, at last\n", "A wider deck, at last", "reworded"), ("", "A wider deck", "no longer in")],
)
async def test_a_note_that_has_changed_is_still_found(barge, new_text, row, notice):
    mark(barge, "wider", bookmarked=True)
    barge.write_text(barge.read_text().replace("- A wider deck\n", new_text))
    async with browsing() as app:
        await choose(app, "wider")
        assert (row in app.row, notice in app.screen) == (True, True)


async def test_reopening_from_another_folder_restores_match_hidden_notes_and_the_team(ferry, monkeypatch):
    write("app.yaml", "args: [--old-ramp-timeout]\n")
    write("ferry/NEWS.md", f"- A note under no version {PULL.replace('7', '8')}\n")
    async with browsing(
        "ferry=ferry/NEWS.md", f"ferry={ferry}", from_version="1.0.1", match=("app.yaml",), team_folder=Path("team")
    ) as app:
        await app.type(".t")
    monkeypatch.chdir(ferry.parent)
    async with browsing() as app:
        await choose(app, "old-ramp")
        assert ("○" in app.row, "app.yaml:1" in app.detail, "shown (.)" in app.screen) == (True, True, True)


async def test_the_same_sources_match_the_same_files_until_those_are_gone(ferry):
    config = write("app.yaml", "args: [--old-ramp-timeout]\n")
    async with browsing(ferry, match=("app.yaml",)):
        pass
    async with browsing(ferry) as app:
        assert ("in your files" in app.screen, "Matching app.yaml, as last time" in app.screen) == (True, True)
    config.unlink()
    async with browsing(ferry, size=(250, 30)) as app:
        assert "app.yaml, which is not matched now" in app.screen


async def test_an_empty_match_forgets_the_files(ferry):
    write("app.yaml", "args: [--old-ramp-timeout]\n")
    for match in (("app.yaml",), ("",), ()):
        async with browsing(ferry, match=match) as app:
            assert ("in your files" in app.screen) == any(match)


async def test_the_memory_of_release_0_1_opens(ferry):
    stored = (ROOT / "tests/fixtures/memory-0.1.json").read_text(encoding="utf-8")
    write(locations.state_dir() / "memory.json", stored.replace("/home/ada", Path.cwd().resolve().as_posix()))
    async with browsing() as app:
        assert "1.0.0 → newest" in line_with(app, "ferry/CHANGELOG.md")
        await choose(app, "")
        assert "2.0.0 · 2 hits" in app.screen
        assert ("1.0.0 → 2.0.0" in app.screen, "old-ramp" in app.row) == (True, True)
        assert "Last time you passed --match app.yaml" in app.screen


@pytest.mark.parametrize("visit", [7, {"sources": [1]}, {"sources": ["/a"], "projects": [{"total": "x", "name": 3}]}])
async def test_a_damaged_memory_is_passed_over(visit):
    write(locations.state_dir() / "memory.json", json.dumps({"format": 1, "visits": [visit], "searches": 5}))
    async with browsing() as app:
        assert "Demo" in app.screen


async def test_a_source_that_is_gone_is_named_and_its_marks_follow_a_move(ferry):
    async with browsing(ferry) as app:
        await app.type("b")
    shutil.move("ferry", "moved")
    async with browsing(size=(250, 30)) as app:
        await app.type("sails\n")
        assert "CHANGELOG.md is gone. If it has moved, type its new path" in app.screen
        await app.press("ctrl+u")
        await choose(app, "moved")
        assert "★" in app.row


async def test_piped_notes_are_reached_only_while_they_are_open():
    async with browsing("-", piped=b"## 1.0.0\n- Sails\n- Ropes\n") as app:
        await choose(app, "jbkLropes")
        assert "Ropes" in app.row
    async with browsing() as app:
        await app.type("ropes\n")
        assert "was piped in, so it cannot be opened from here" in app.screen


async def test_a_choice_that_fails_loses_nothing(barge):
    async with browsing(barge) as app:
        await app.type("dLmissing.md\n")
        await app.until(lambda: "Cannot read missing.md" in app.screen)
        await app.press("escape", "u")
        assert "Undid the last mark" in app.screen


async def test_the_start_screen_offers_both_demos_and_finds_their_notes_again():
    async with browsing() as app:
        await choose(app, "diff")
        assert "changed packages" in app.screen
        await app.type("b")
    async with browsing() as app:
        await choose(app, "quote_name")
        assert "★ tidewater_db.quote_name" in app.row


@pytest.mark.parametrize(
    ("typed", "sources"),
    [
        ("quill", ["pypi:quill", "npm:quill", "crate:quill", "gem:quill"]),
        ("@ink/quill", ["npm:@ink/quill"]),
        ("ink/quill", ["github:ink/quill"]),
        ("example.org/ink/quill", ["go:example.org/ink/quill"]),
        (" pypi:quill ", ["pypi:quill"]),
        ("https://example.org/NEWS", ["https://example.org/NEWS"]),
        ("docs/NEWS.md", ["docs/NEWS.md"]),
        ("barge", ["barge"]),
    ],
)
def test_typed_text_may_be_a_path_an_address_or_a_package(barge, typed, sources):
    lines = LibrarySearch(Library([], [], [])).lines(typed)
    assert [line.source for line in lines if isinstance(line, NewSource)] == sources


async def test_foreign_text_stays_text():
    hostile = "[/bold] \x1b[2J\u202e[@click=app.quit]x"
    source = write("[b]\x1b.md", f"## 1.0.0\n- Note {hostile}\n".encode())
    mark(source, "Note", project=hostile, bookmarked=True, comment=hostile)
    async with browsing() as app:
        await app.press("tab")
        assert "[@click=app.quit]x" in line_with(app, "Note")
        assert not set(app.screen) & set("\x1b\u202e")


async def test_the_chosen_note_is_reached_while_other_notes_are_still_loading(barge, monkeypatch):
    mark(barge, "wider", bookmarked=True)
    monkeypatch.setattr("relnotes_tui.state.desk.Loader", lambda opening: HandFedLoader(*load_all(opening)))
    async with browsing(wait=False) as app:
        await app.type("wider\n")
        await app.until(lambda: "so far" in app.screen)
        assert "A wider deck" in app.row
