"""The first screen of a bump or a range: the short list, the user's own lines, and what is left."""

import pytest

from relnotes.loading.load import load_all
from relnotes.loading.messages import Arrived, Finished, Matched
from relnotes.loading.opening import Diff, Opening
from relnotes.storage.locations import config_dir
from relnotes_tui.settings.demo_bump import with_demo_bump
from relnotes_tui.settings.options import DEMO_BUMP
from tests.driving import HandFedLoader, browsing
from tests.repositories import Repository
from tests.support import git, printed, write
from tests.terminal import COMMAND, Terminal


def statuses(*arguments):
    return {entry["text"]: entry["status"] for entry in printed(*arguments)["entries"] if entry["status"]}


def loader_before_the_findings():
    """A loader that has sent the demo bump's notes, and the messages that end its work."""
    messages = load_all(with_demo_bump(Opening()))
    notes, findings = ([one for one in messages if isinstance(one, kind)] for kind in (Arrived, Matched))
    return HandFedLoader(*notes), [*findings, Finished()]


def upstream(name, releases):
    """A repository with a tag for each release, oldest first."""
    repository, text = Repository(name), ""
    for version, (notes, files) in releases.items():
        text = f"## {version}\n{notes}\n{text}"
        repository.commit(version, {"CHANGELOG.md": text, **files}, f"v{version}")
    return repository


def source_of_quill(*functions):
    code = "".join(f"def {name}(): ...\n" for name in functions)
    return {"pyproject.toml": '[project]\nname = "quill"\n', "quill/__init__.py": code}


@pytest.fixture
def program(monkeypatch):
    """The current folder: a checkout that locks quill 1.0.0 and calls a function that 2.0.0 lacks."""
    quill = upstream(
        "quill",
        {
            "1.0.0": ("- Pens", source_of_quill("dip", "smudge")),
            "1.1.0": ("- Blue ink", source_of_quill("dip", "smudge")),
            "2.0.0": ("- Red ink", source_of_quill("dip")),
        },
    )
    write(config_dir() / "config.toml", f'[sources]\n"pypi:quill" = "{quill.url}"\n')
    monkeypatch.chdir(write("app/main.py", "import quill\n\nquill.smudge()\n").parent)
    write("requirements.txt", "quill==1.0.0\n")
    git(".", "init")
    commit()
    return {"pypi:quill": quill.url}


def commit():
    git(".", "add", "--all")
    git(".", "commit", "--message", "Change")


def bump_on_a_branch():
    git(".", "checkout", "-b", "bump")
    write("requirements.txt", "quill==2.0.0\n")
    commit()


@pytest.mark.parametrize("size", [(80, 24), (160, 45)])
async def test_a_bump_opens_on_a_finding_with_the_users_own_lines(size):
    async with browsing(DEMO_BUMP, size=size) as app:
        assert "Touches your files" in app.pane("entries")[1]
        assert "quote_name no longer exists" in app.row
        assert "berths.py:11 table = quote_name(harbour)" in app.detail
        await app.type("G")
        listed = "\n".join(app.pane("entries"))
        assert 0 < listed.index("May reach you") < listed.index("other notes: press a to list all")


async def test_e_opens_the_place_at_the_cursor(monkeypatch):
    edited = []
    monkeypatch.setattr("relnotes_tui.screens.desktop.edit", lambda app, file, line: edited.append(line))
    async with browsing(DEMO_BUMP) as app:
        await app.type("e\nje")
        await app.click("berths.py:4")
    assert edited == [4, 11, 4]


async def test_an_empty_short_list_says_what_was_checked_and_what_was_not():
    async with browsing(write("a.md", "## 2.0.0\n- Sails\n## 1.0.0\n- Hull\n"), from_version="1.0.0") as app:
        listed = " ".join(" ".join(app.pane("entries")).split())
        assert "Nothing that was checked needs attention. 1 other note: press a" in listed
        assert "Checked 1 note, for alerts. Not checked your files" in listed


async def test_a_search_from_the_short_list_covers_all_notes_and_leads_back():
    async with browsing(DEMO_BUMP) as app:
        await app.type("j")
        before = app.row
        await app.type("/python 3.9")
        assert "no longer supported" in app.row
        await app.press("escape")
        assert (app.row, "Needs attention · " in app.screen) == (before, True)
        await app.press(*"/python", "enter", "j", "escape")
        assert (app.row, "Needs attention · " in app.screen) == (before, True)


async def test_the_users_lines_follow_the_start_of_a_long_note():
    async with browsing(DEMO_BUMP, size=(80, 24)) as app:
        await app.type("jj")
        assert app.detail.startswith("send_file() takes max_age")
        assert "berths.py:13 return send_file(" in app.detail


async def test_a_package_that_could_not_be_fetched_is_unread_and_cannot_be_done(program):
    write("requirements.txt", "quill==2.0.0\n")
    async with browsing(diff=Diff("HEAD"), package_sources={"pypi:quill": "https://forge.example/gone.git"}) as app:
        await app.type("hGd")
        assert "Not marked: a download failed" in app.screen
        assert "unread" in next(line for line in app.pane("tree") if "quill" in line)
        assert app.app.browser.session.standing.mark.status is None


async def test_warnings_with_one_cause_are_listed_once(program):
    write("requirements.txt", "nib==1.0.0\nquill==1.0.0\n")
    commit()
    write("requirements.txt", "nib==2.0.0\nquill==2.0.0\n")
    sources = {f"pypi:{name}": f"https://forge.example/{name}.git" for name in ("nib", "quill")}
    async with browsing(diff=Diff("HEAD"), package_sources=sources) as app:
        await app.type("w")
        assert (app.screen.count("Cannot fetch"), "Likewise: quill" in app.screen) == (1, True)


async def test_a_row_has_no_quote_bars_bullets_or_emoji_of_uncertain_width():
    async with browsing(
        write("a.md", "- We rebuilt the \u26a0\ufe0f deck.\n  - Wider\n  - Longer\n\n  > Mind the step\n")
    ) as app:
        assert "\u26a0 deck. · Wider · Longer · Mind the step" in app.row


async def test_the_end_of_a_review_names_open_gaps_and_to_dos():
    async with browsing(DEMO_BUMP) as app:
        await app.type("vGdgt")
        assert "All are triaged, but gaps are open in bellbuoy" in app.screen
        await app.type("h")
        await app.click("▲ bellbuoy")
        await app.press("d", "g", "enter")
        assert "All are triaged, with 1 still to do" in app.screen


async def test_a_comment_right_after_a_status_goes_to_the_note_that_was_marked():
    async with browsing(write("a.md", "- One\n- Two\n- Three\n")) as app:
        await app.type("xc")
        assert "Comment on the note that you just marked" in app.screen
        await app.type("Not ours\njcLater\n")
    assert [one["comment"] for one in printed("a.md")["entries"]] == ["Not ours", None, "Later"]


async def test_the_warning_line_tells_only_of_the_project_in_sight():
    async with browsing(DEMO_BUMP) as app:
        assert "▲ Notes may be missing from bellbuoy" in app.screen
        await app.type("hjj\n")
        assert "may be missing" not in app.screen


async def test_no_key_marks_an_entry_that_findings_may_still_push_away():
    loader, rest = loader_before_the_findings()
    async with browsing(DEMO_BUMP, loader=loader, wait=False) as app:
        await app.until(lambda: "The list may still change" in app.screen)
        assert "▶" not in "".join(app.pane("entries"))
        await app.press("?", "escape")
        assert "▶" not in "".join(app.pane("entries"))
        await app.type("d")
        assert ("Nothing was marked" in app.screen, "✓" in app.screen) == (True, False)
        loader.send(*rest)
        await app.loaded()
    assert statuses("--demo", "--diff") == {}


@pytest.mark.parametrize("words", ["Middleware runs", "Python 3.9"])
async def test_the_cursor_keeps_its_entry_when_findings_arrive_also_one_that_they_clear(words):
    loader, rest = loader_before_the_findings()
    async with browsing(DEMO_BUMP, loader=loader, wait=False) as app:
        await app.type("j")
        for _ in range(20):
            await app.type("j" * (words not in app.row))
        loader.send(*rest)
        await app.loaded()
        assert "quote_name no longer exists" in app.screen
        await app.type("d")
    assert [words in text for text in statuses("--demo", "--diff")] == [True]


async def test_a_selection_ends_when_findings_change_what_lies_within_it():
    loader, rest = loader_before_the_findings()
    async with browsing(DEMO_BUMP, loader=loader, wait=False) as app:
        await app.type("jvG")
        loader.send(*rest)
        await app.loaded()
        await app.type("d")
    assert len(statuses("--demo", "--diff")) == 1


async def test_a_skip_is_open_again_once_the_code_uses_its_subject(program):
    breaking = {"1.0.0": ("- Pens", {}), "2.0.0": ("### Breaking changes\n- `quill.blot()` is gone", {})}
    sources = {"pypi:quill": upstream("fork", breaking).url}
    write(".gitignore", "forges\n")
    write("requirements.txt", "quill==2.0.0\n")
    async with browsing(diff=Diff("HEAD"), package_sources=sources, query="blot") as app:
        await app.type("x")
    write("letters.py", "import quill\nquill.blot()\n")
    async with browsing(diff=Diff("HEAD"), package_sources=sources) as app:
        assert "✗" not in app.row
        assert "Open again: it was 'does not apply' before you used" in app.detail


async def test_a_skip_set_before_the_findings_is_finished_on_quitting():
    loader, rest = loader_before_the_findings()
    async with browsing(DEMO_BUMP, loader=loader, wait=False, query="strict_slashes") as app:
        await app.type("xq")
        opened = app.app.browser.desk.opened
    assert (opened.has_unfinished_skips, statuses("--demo", "--diff")) == (True, {})
    loader.send(*rest)
    opened.finish_skips()
    assert list(statuses("--demo", "--diff").values()) == ["skip"]


async def test_packages_that_share_their_notes_are_one_row_and_one_key(program):
    names = ("nib", "nib-blue", "nib-red")
    url = upstream("nib", {"1.0.0": ("- Steel", {}), "1.1.0": ("- Gold", {})}).url
    write(".gitignore", "forges\n")
    write(config_dir() / "config.toml", "[sources]\n" + "".join(f'"pypi:{name}" = "{url}"\n' for name in names))
    write("requirements.txt", "".join(f"{name}==1.0.0\n" for name in names))
    commit()
    write("requirements.txt", "".join(f"{name}==1.1.0\n" for name in names))
    async with browsing(diff=Diff("HEAD"), package_sources={f"pypi:{name}": url for name in names}) as app:
        await app.type("hG")
        assert [line.split()[1:3] for line in app.pane("tree") if "nib" in line] == [["nib", "+2"]]
        assert "Also nib-blue, nib-red" in app.detail
        await app.type("d")
    assert [project["status"] for project in printed("--diff")["projects"]] == ["done"] * 3


async def test_a_new_range_is_checked_anew(program):
    async with browsing("pypi:quill", from_version="1.0.0", match=("main.py",), package_sources=program) as app:
        assert "quill.smudge no longer exists" in app.row
        await app.type("r1.0.0 1.1.0\n")
        assert "smudge" not in app.screen
        assert "in your files, against the source" in " ".join(" ".join(app.pane("entries")).split())
        await app.type("r1.1.0\n")
        assert "quill.smudge no longer exists" in app.row


async def test_a_package_offers_the_locked_version_as_its_start(program):
    async with browsing("pypi:quill", package_sources=program) as app:
        await app.until(lambda: "This checkout locks quill 1.0.0. r shows" in app.screen)
        await app.type("r\n")
        assert ("1.0.0 → 2.0.0" in app.screen, "This checkout" in app.screen) == (True, False)
        assert "main.py:3 quill.smudge()" in app.detail


async def test_an_empty_diff_names_the_base_branch(program):
    bump_on_a_branch()
    async with browsing(diff=Diff("HEAD"), package_sources=program) as app:
        assert "try --diff main" in app.screen
        await app.until(lambda: "L reviews this branch's bump" in app.screen)
        await app.type("L\n")
        assert "quill.smudge no longer exists" in app.row


async def test_the_start_screen_offers_outdated_packages_and_finds_them_again(program):
    async with browsing(package_sources=program) as app:
        assert "Review uncommitted changes" in app.screen
        await app.press("down", "enter")
        assert "quill.smudge no longer exists" in app.row
    async with browsing(package_sources=program) as app:
        await app.type("app\n")
        assert "quill.smudge no longer exists" in app.row


def test_with_no_arguments_a_checkout_shows_its_changelog_and_offers_its_bump(program):
    write("CHANGELOG.md", "## 0.1.0\n- Our own note\n")
    bump_on_a_branch()
    with Terminal(COMMAND, size=(80, 24)) as terminal:
        terminal.wait_for("Our own note")
        terminal.wait_for("L reviews this branch's bump, or outdated packages.")
        terminal.send("L")
        terminal.wait_for("--diff main")
        terminal.send("\r")
        terminal.wait_for("quill.smudge no longer exists")
