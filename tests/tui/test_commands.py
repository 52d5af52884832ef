"""Commands on a session, with no app."""

import pytest

from relnotes.errors import UsageError
from relnotes_tui.commands.effects import Copy, Notice, OpenInEditor, ScrollDetail
from relnotes_tui.commands.table import run
from tests.driving import session_of
from tests.support import write


@pytest.fixture
def session():
    return session_of(write("a.md", "## 2.0.0\n- Sails\n- Ropes\n## 1.0.0\n- Hull\n- Mast\n"))


def do(session, *actions):
    """Returns the last effect."""
    return [run(action, session, session.layout) for action in actions][-1]


def test_a_mark_and_its_undoing(session):
    assert do(session, "select", "down", "done") == Notice("Marked 2 notes.")
    assert (session.cursor.index, session.overview.progress) == (2, (2, 4))
    assert do(session, "undo") == Notice("Undid the last mark on 2 notes.")
    assert (session.cursor.index, session.overview.progress) == (0, (0, 4))


def test_moves_follow_the_layout(session):
    session.layout.page_sizes["entries"] = 3
    for action, index in [("page_down", 3), ("previous_release", 2), ("previous_release", 0), ("next_release", 2)]:
        do(session, action)
        assert session.cursor.index == index
    assert do(session, "enter", "down") == ScrollDetail("down")


def test_nothing_out_of_sight_is_marked(session):
    with pytest.raises(UsageError, match="No note is in sight"):
        do(session, "left", "bottom", "zoom", "done")


def test_the_tree_marks_a_lone_upgrade_and_none_of_its_notes(session):
    do(session, "left", "done")
    assert (session.standing.mark.status, session.overview.progress) == ("done", (0, 4))


def test_the_answer_to_a_question_changes_the_session(session):
    do(session, "range").accept("1.0.0")
    do(session, "attention")
    assert len(session.rows) == 2


def test_other_programs_are_only_asked_for(session):
    assert do(session, "copy") == Copy("2.0.0: Sails", "1 note")
    effect = do(session, "edit")
    assert (type(effect), effect.line) == (OpenInEditor, 2)
