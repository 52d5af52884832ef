"""Turn the notes of a tree of files into documents, and what cannot be read into gaps."""

from dataclasses import replace

from relnotes.discovery import loose, references
from relnotes.discovery.file_names import Number
from relnotes.discovery.files import Files, Item
from relnotes.discovery.found import FoundNotes, NotesFile, Pointer
from relnotes.discovery.project import ProjectSearch
from relnotes.discovery.readme import only_parts
from relnotes.discovery.wanted import Wanted
from relnotes.documents.document import Document, failure
from relnotes.documents.file_tree import FileTree
from relnotes.errors import SourceError
from relnotes.fetching.request import Package, Request
from relnotes.sources.gathered import Gathered
from relnotes.text.cleaning import one_line
from relnotes.values import UNRELEASED, Gap

_FEWEST_PACKAGES = 3  # one or two are more likely side tools than the product
_TOO_MANY_FOLDERS = "There are too many folders to search them all for packages. Open a package's own folder."


def gather_tree(
    tree: FileTree,
    request: Request,
    gathered: Gathered,
    *,
    folder: str = "",
    is_root: bool | None = None,
    package: Package | None = None,
    name: str = "",
    is_on_disk: bool = False,
) -> None:
    """Add the notes in a folder of the tree to `gathered`. Finding none is no error: tags may still fill it.

    `is_root` says whether the folder is a project's root; by default its files decide. With `package`, take that
    package's own notes if it has any. `name` is the project's, if `gathered.repository` does not give it. Unless the
    tree `is_on_disk`, files that the request's range cannot need are left unfetched.
    """
    files = Files(tree, request.encoding)
    name = (gathered.repository or name).rpartition("/")[2]
    own_names = (name, package.name if package else name)
    wanted = Wanted() if is_on_disk else Wanted(request.from_version, request.to_version, own_names)
    result = FoundNotes()
    gathered.is_one_project = loose.is_project(files, folder) if is_root is None else is_root
    if gathered.is_one_project:
        result = ProjectSearch(files, folder, name, gathered.repository, wanted, package).search()
    if not (result.notes or is_root):
        result.notes = loose.notes_of_no_project(files, folder, gathered.is_one_project, is_on_disk)
        gathered.is_one_project &= not result.notes
    gathered.folder = result.folder or gathered.folder
    gathered.has_only_notes = result.has_only_notes
    gathered.branches += dict.fromkeys(result.branches)
    gathered.gaps += [*_gaps(files, result, request), *_on_other_branches(result)]
    if wanted.is_only_for_root:
        gathered.gaps += _left_to_packages(result, folder)
    if result.is_cut and not package:
        gathered.gaps.append(Gap("too many folders", _TOO_MANY_FOLDERS))
    found = _dated(tree, result.notes) + _stubs(result, gathered, is_on_disk)
    _add_wanted(files, found, wanted, folder, gathered)


def _add_wanted(files: Files, found: list[NotesFile], wanted: Wanted, top: str, gathered: Gathered) -> None:
    """They are fetched with the most needed first, in case a limit is reached, and added in the order found."""
    chosen = dict.fromkeys(one.path for one in wanted.chosen(found))
    gathered.range_only |= len(chosen) < len(found)
    files.fetch(chosen)
    for one in found:
        if one.path in chosen:
            _add(files, one, top, gathered)


def _add(files: Files, found: NotesFile, top: str, gathered: Gathered) -> None:
    document = files.document(found.path)
    if isinstance(document, SourceError):
        gap = failure(document)
        if gap not in gathered.gaps:  # a rate limit refuses every file in the same words
            gathered.gaps.append(gap)
    elif document.size or found.role != "fragment":  # an empty fragment says that a change needs no note
        if found.parts:
            data = only_parts(document.text(files.encoding), found.parts).encode(files.encoding or "utf-8", "replace")
            document = Document.from_bytes(document.name, document.location, data)
        name = one_line(found.path.removeprefix(f"{top}/") if top else found.path)
        document = replace(document, name=name, package=found.package, version=found.version)
        gathered.documents.append(replace(document, incidental=True, is_guide=found.role == "guide"))


def _dated(tree: FileTree, found: list[NotesFile]) -> list[NotesFile]:
    """A fragment that outlives its release belongs to the first tag that holds it. Without history, nobody knows."""
    kept = [one.path for one in found if one.is_kept]
    releases = tree.first_releases(kept) if kept else {}
    if not releases:
        return found
    return [one.in_release(releases.get(one.path, UNRELEASED)) if one.is_kept else one for one in found]


def _stubs(result: FoundNotes, gathered: Gathered, is_on_disk: bool) -> list[NotesFile]:
    """If the changelog only points outside, say where. On the disk, show its words rather than nothing."""
    if any(one.role == "changelog" or (one.role == "archive" and one.number) or one.is_kept for one in result.notes):
        return []
    for path, address in result.stubs.items():
        # A repository's Releases and commits are fetched in any case.
        if address and (is_on_disk or not references.is_forge_listing(address)):
            name, shown = one_line(path), one_line(address, 200)
            text = f"{name} has no notes of its own, and points to {shown}. Pass the address of the notes."
            gathered.gaps.append(gap := Gap(f"{name} points to {shown}", text))
            gathered.stub_gaps.append(gap)
    return [NotesFile(path, "changelog") for path in result.stubs] if is_on_disk and not result.notes else []


def _gaps(files: Files, result: FoundNotes, request: Request) -> list[Gap]:
    pointers = [one for one in result.pointers if not _is_passed(one.address, request)]
    return [*(_out_of_reach(files, item) for item in result.out_of_reach), *map(_pointing_outside, pointers)]


def _on_other_branches(result: FoundNotes) -> list[Gap]:
    """A changelog that starts anew on each branch has only the coming release."""
    anew = [one_line(one.path) for one in result.notes if one.role == "changelog" and one.version == UNRELEASED]
    if not anew:
        return []
    fact = f"{anew[0]} starts anew on each branch, so it lacks the past releases."
    return [Gap("notes on other branches", f"{fact} Open the repository through git with --from, or at @TAG.")]


def _left_to_packages(result: FoundNotes, top: str) -> list[Gap]:
    """A range that names no package leaves theirs unfetched. With no changelog at the top, those are the real notes."""
    changelogs = [one for one in result.notes if one.role == "changelog"]
    packages = sorted({one.package for one in changelogs if one.package})
    has_root_notes = any(not one.package and one.role in ("changelog", "archive") for one in result.notes)
    if not has_root_notes or len(packages) < _FEWEST_PACKAGES or any(one.folder == top for one in changelogs):
        return []
    fact = f"The range leaves out the changelogs of {len(packages)} packages, such as {packages[0]}."
    return [Gap("which package", f"{fact} Write PACKAGE@VERSION for each that you use.")]


def _pointing_outside(pointer: Pointer) -> Gap:
    name, address = one_line(pointer.path), one_line(pointer.address, 200)
    text = f"For {pointer.release}, {name} only points to {address}. Read the notes there, or pass that address too."
    # As a series, "1.6" would also concern a range that starts at its last patch.
    return Gap(f"{name} points to {address}", text, Number(pointer.release).release)


def _is_passed(address: str, request: Request) -> bool:
    return any(source.endswith(address) for source in request.sources)  # perhaps as NAME=ADDRESS


def _out_of_reach(files: Files, item: Item) -> Gap:
    name = one_line(item.path)
    if item.kind == "submodule":
        remedy = "Run git submodule update --init in a checkout, or pass its repository too."
        return Gap(f"{name} is a submodule", f"{name} is a submodule, so its notes were not read. {remedy}")
    target = one_line(files.link_target(item.path), 200)
    problem = f"{name} is a link to {target or 'something'}, which is not in the project. Pass that as a source too."
    return Gap(f"{name} is a link that leads outside", problem)
