"""What was opened before, and how to open it again from any folder."""

import os
from pathlib import Path
from typing import Any, NamedTuple

from relnotes.loading.opening import Diff, Opening
from relnotes.storage.locations import typed_path
from relnotes.text.cleaning import one_line
from relnotes_tui.settings.demo_bump import with_demo_bump
from relnotes_tui.settings.options import DEMO_BUMP, Options
from relnotes_tui.state import memory
from relnotes_tui.state.checkout import repository_root
from relnotes_tui.state.memory import strings

_MOST_VISITS = 50
_PIPES = ("/dev/", "/proc/")  # as in /dev/fd/63, which holds something else each time


class VisitSubject(NamedTuple):
    """What a visit was to. There is one visit for each, the last."""

    sources: tuple[str, ...]
    diff: Diff | None = None


class Visit(NamedTuple):
    stored: dict[str, Any]

    @property
    def subject(self) -> VisitSubject:
        diff = strings(self.stored.get("diff"))  # the revision, then the paths
        bump = Diff(diff[0], diff[1:], is_outdated=self.stored.get("outdated") is True) if diff else None
        return VisitSubject(strings(self.stored.get("sources")), bump)

    @property
    def team_folder(self) -> Path | None:
        return Path(folder) if (folder := self.text("state")) else None

    def text(self, name: str) -> str:
        return "".join(strings(self.stored.get(name)))

    def reopened(self, base: Options) -> Options:
        """The options that it had, where `base` gives no others."""
        given = base.opening
        opening = given._replace(
            diff=self.subject.diff,
            encoding=given.encoding or self.text("encoding") or None,
            mark_set=given.mark_set or self.text("project") or None,
            watch=tuple(dict.fromkeys([*strings(self.stored.get("watch")), *given.watch])),
        )
        fold, team_folder = base.fold and self.stored.get("fold") is not False, base.team_folder or self.team_folder
        return for_sources(base._replace(opening=opening, fold=fold, team_folder=team_folder), self.subject.sources)


def for_sources(options: Options, sources: tuple[str, ...]) -> Options:
    if sources == (DEMO_BUMP,):
        return options._replace(opening=with_demo_bump(options.opening))
    return with_last_match(options.with_sources(sources))


def all_visits() -> list[Visit]:
    """The last first."""
    visits = map(Visit, memory.records(memory.read().get("visits")))
    return [visit for visit in visits if any(visit.subject)]


def last_visit(opening: Opening) -> Visit:
    visits = all_visits()
    subject = subject_of(opening) if visits else None
    return next((visit for visit in visits if visit.subject == subject), Visit({}))


def subject_of(opening: Opening) -> VisitSubject | None:
    """None for piped input, which cannot be opened again."""
    from relnotes.loading.jobs import lasting_name, split_name

    if opening.diff and opening.diff.requirements:
        return VisitSubject((DEMO_BUMP,))
    if diff := opening.diff:
        paths = tuple(map(_absolute, diff.paths)) or (repository_root() or _absolute("."),)
        return VisitSubject((), diff._replace(revision=diff.revision or "HEAD", paths=paths))
    names = [split_name(source)[1] for source in opening.sources]
    if not names or any(name == "-" or name.startswith(_PIPES) for name in names):
        return None
    return VisitSubject(tuple(map(lasting_name, opening.sources)))


def with_last_match(options: Options) -> Options:
    """Without --match, the paths of the last visit that are still there. `--match ''` forgets them."""
    opening = options.opening
    if opening.match:
        return options._replace(opening=opening._replace(match=tuple(filter(None, opening.match))))
    if not any(visit.stored.get("match") for visit in all_visits()):  # comparing sources would delay the loader
        return options
    paths = strings(last_visit(opening).stored.get("match"))
    # The earliest version stored them as typed, so the folder that they start from is unknown.
    usable = [path for path in paths if Path(path).is_absolute() and os.path.lexists(path)]
    if lost := [f"--match {one_line(path)}" for path in paths if path not in usable]:
        notice = f"Last time you passed {' '.join(lost)}, which is not matched now."
    else:
        notice = f"Matching {', '.join(one_line(_short(path)) for path in usable)}, as last time." * bool(usable)
    return options._replace(opening=opening._replace(match=tuple(map(_short, usable))), notice=notice)


def remember(options: Options, details: dict[str, object]) -> None:
    """What `details` lacks stays as the visit before left it."""
    if not (subject := subject_of(opening := options.opening)):
        return
    visit = last_visit(opening).stored | details
    visit |= {
        "sources": subject.sources,
        "diff": subject.diff and [subject.diff.revision, *subject.diff.paths],
        "outdated": bool(subject.diff and subject.diff.is_outdated),
        "match": list(map(_absolute, opening.match)),
        "watch": [word for word in opening.watch if word not in options.standing_watch],
        "project": opening.mark_set,
        "encoding": opening.encoding,
        "fold": options.fold,
        "state": options.team_folder and _absolute(str(options.team_folder)),
    }
    others = [other.stored for other in all_visits() if other.subject != subject]
    memory.update(visits=[visit, *others][:_MOST_VISITS])


def _absolute(path: str) -> str:
    return os.path.realpath(typed_path(path))


def _short(path: str) -> str:
    """From the current folder, if it lies there, as the user would type it."""
    here = _absolute(".")
    return str(Path(path).relative_to(here)) if Path(path).is_relative_to(here) else path
