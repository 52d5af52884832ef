"""The line above the footer: a warning about what is in sight, or what the checkout offers."""

from relnotes.export.phrases import first_few
from relnotes.text.cleaning import one_line
from relnotes.values import Gap
from relnotes.views.standing import Standing
from relnotes.workspace.tree import Node
from relnotes_tui.render.pieces import Piece, StyledLine
from relnotes_tui.render.signs import GAP_SIGN
from relnotes_tui.state.session import Session


def warning(session: Session) -> str:
    """One line on the marks that could not be read, or else the open gaps, of what the list shows."""
    marks = (one.selection.viewer.marks for one in _standings_in_sight(session))
    trouble = next((one.warnings[0] for one in marks if one.warnings and (one.failed or one.damaged)), "")
    return one_line(trouble, 300) or _gaps_in_sight(session)


def _gaps_in_sight(session: Session) -> str:
    layout, node = session.layout, session.tree.node
    if node.role in ("project", "gaps") and (not session.rows or (layout.active == "tree" and layout.shows("detail"))):
        return ""  # the summary or the empty list has them in full
    gaps = {one: own for one in _standings_in_sight(session) if (own := _gaps_of(one, session.tree.node))}
    if len(gaps) > 1:
        return f"{GAP_SIGN} Notes may be missing from {first_few([one.project.name for one in gaps])}"
    for standing, (first, *others) in gaps.items():
        whose = f" from {standing.project.name}" * session.workspace.has_several
        more = f" (1 of {len(others) + 1})" * bool(others)
        cause = one_line(first.text.partition("\n")[0].rstrip(":"), 300)
        return f"{GAP_SIGN} Notes may be missing{whose}{more}: {cause}"
    return ""


def offer(session: Session) -> StyledLine:
    """What the checkout in the current folder adds to what is open. Empty if nothing."""
    if not (session.checkout and session.shows_offer):
        return []
    standing, base = session.standing, session.checkout.base_branch
    if standing and not standing.start and (locked := session.locked_version_of(standing)):
        action, fact = "range", f"This checkout locks {standing.project.name} {locked}."
        words = "shows what is new since"
    elif session.options.is_bare or session.is_empty_bump:
        action, fact = "library", "In this checkout,"
        words = "reviews this branch's bump, or outdated packages" if base else "reviews outdated packages, or a bump"
    else:
        return []
    key = Piece(session.keymap.label(action), "key", action)
    return [Piece(f"{one_line(fact)} ", "", action), key, Piece(f" {words}.", "", action)]


def _standings_in_sight(session: Session) -> list[Standing]:
    """A list by release shows one project after another; any other order mixes them."""
    standing = session.standing if session.grouping == "release" else None
    return [standing] if standing else session.overview.listed_standings


def _gaps_of(standing: Standing, node: Node) -> list[Gap]:
    if node.role not in ("series", "release", "section"):
        return list(standing.open_gaps)
    versions = [f"{release.version}." for release in node.releases]
    return [
        gap
        for gap in standing.open_gaps
        if not gap.version or any(one.startswith(f"{gap.version}.") for one in versions)
    ]
