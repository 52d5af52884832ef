"""A long file is cut into pieces for all cores, and reads as if it were whole."""

import pytest

import relnotes
from relnotes import processes
from relnotes.loading import building, parsing, pieces
from tests.support import write


def release(minor):
    """Some hold code that looks like a heading, where no cut may fall."""
    code = f"\n```\n\n## [9.{minor}.0]\n```\n" if minor % 2 else ""
    return f"## [1.{minor}.0] - 2031-05-02\n\n### Fixed\n\n- The horn of deck {minor} sounds ([#{minor}]).\n{code}"


def long_changelog():
    releases = map(release, range(300, 0, -1))
    links = [f"[#{minor}]: https://github.com/example-org/ferry/pull/{minor}" for minor in range(1, 301)]
    return "\n".join(["# Changelog\n", *releases, *links, ""])


@pytest.fixture
def cuts(monkeypatch):
    """Makes a small file count as long. Gives the pieces that were cut."""
    made = []

    def cut(*arguments):
        made.extend(pieces.cut(*arguments))
        return made

    def lower_the_limits():
        for module in (building, parsing):
            monkeypatch.setattr(module, "WORTH_CUTTING", 10_000)
        monkeypatch.setattr(parsing, "TOP_LENGTH", 2_000)
        monkeypatch.setattr(parsing, "cut", cut)
        monkeypatch.setattr(pieces, "_PIECE_LENGTH", 6_000)
        monkeypatch.setattr(processes, "BYTES_PER_WORKER", 10_000)
        return made

    return lower_the_limits


def test_pieces_give_the_same_notes_ids_lines_and_links(cuts):
    path = write("CHANGELOG.md", long_changelog())
    whole = relnotes.view(relnotes.load(path))
    made = cuts()
    assert relnotes.view(relnotes.load(path, refresh=True)) == whole
    assert len(made) > 2
    assert whole.entries[-1].links == ("https://github.com/example-org/ferry/pull/1",)
