"""What a program must not take for an answer: a query that names nothing, and a view that may be blind."""

from relnotes.errors import UsageError
from relnotes.projects.project import answers_to
from relnotes.ranges.bounds import unknown_name
from relnotes.search.query import asks_for, every_term, wants_attention
from relnotes.text.cleaning import one_line, plural
from relnotes.values import ORIGINS
from relnotes.workspace.overview import Overview
from relnotes.workspace.workspace import Workspace


def check_project_names(query: str, workspace: Workspace) -> None:
    names = [project.name for project in workspace.projects]
    for value in (value for term in every_term(query) if term.field == "project" for value in term.values):
        found = [name for name in names if name.lower() == value] or [name for name in names if answers_to(name, value)]
        if not found and not workspace.is_bump:  # one query serves every bump, whichever packages it moves
            raise unknown_name(value, names)
        if len(found) > 1:
            raise UsageError(f'"{one_line(value)}" could mean any of {", ".join(found)}. Write the whole name.')


def check_gate_query(query: str, workspace: Workspace) -> None:
    for term in every_term(query) if not workspace.is_bump else ():
        for value in term.values if term.field in ("package", "source") and not term.negated else ():
            if not any(viewer.matcher.value(term.field, value, viewer.flags) for viewer in workspace.viewers):
                raise UsageError(f'No note has the {term.field} "{one_line(value)}". Check its spelling.')


def has_failed(overview: Overview) -> bool:
    """Whether a source or the marks could not be read at all."""
    viewers = overview.workspace.viewers
    return any(viewer.marks.failed or any(gap.is_failure for gap in viewer.project.loaded.gaps) for viewer in viewers)


def blind_spots(overview: Overview) -> list[str]:
    """The reasons why an empty view would not show that all is well."""
    viewers = overview.workspace.viewers
    lacks_marks = any(one.marks.damaged or one.marks.lacks_folder for one in viewers)
    query = overview.focus.query
    rests_on_files = (
        wants_attention(query) or asks_for(query, "is", "mentioned") or asks_for(query, "origin", *ORIGINS[1:])
    )
    lacks_files = rests_on_files and any(one.mentions.is_blind for one in viewers)
    spots = {
        plural(len(overview.open_gaps), "open gap"): bool(overview.open_gaps),
        "marks that could not be read": lacks_marks,
        "files of yours that could not be read": lacks_files,
    }
    return [spot for spot, applies in spots.items() if applies]
