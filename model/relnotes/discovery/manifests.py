"""Which folder holds a package, by the names that manifests declare."""

from collections.abc import Sequence

from relnotes.discovery.file_names import words_of
from relnotes.discovery.files import Files, join
from relnotes.discovery.survey import survey
from relnotes.ecosystems.table import RECORDS, record_of
from relnotes.fetching.request import Package
from relnotes.text.patterns import regex
from relnotes.text.versions import Version, parse_version

_MOST_FOLDERS = 12  # each manifest may cost a request
_LONGEST_HEAD = 100_000
# How a manifest gives a field, by its file's ending. The first counts: later ones are those of dependencies.
_FIELD = {
    "json": r'"{}"\s*:\s*"([^"\n]+)"',
    "toml": r'(?m)^\[(?:package|project|tool\.poetry)\] *\n(?:(?!\[).*\n){{0,50}}?{} *= *["\']([^"\'\n]+)',
    "yaml": r'(?m)^{}: *["\']?([^\s"\'#]+)',
    "cfg": r"(?m)^{} *= *(\S+)",
}
_ASSIGNED = r'\b{} *= *["\']([^"\'\n]+)'
_MODULE = regex(r'(?m)^module +"?([^\s"]+)')


def package_folder(files: Files, package: Package, root: str = "", folders: Sequence[str] | None = None) -> str | None:
    """The folder whose manifest has the package's name: `root` itself, one of `folders`, or None."""
    given = files.resolve(package.folder) if package.folder else None
    if given and given.kind == "folder":
        return given.path
    if folders is None:
        folders = survey(files, root, package.name).others
    words = set(words_of(package.name))
    folders = [folder for folder in folders if manifests_in(files, folder, package.ecosystem)]
    folders.sort(key=lambda folder: (-len(words & set(words_of(folder))), folder.count("/"), len(folder)))
    named = [folder for folder in folders if set(words_of(folder.rpartition("/")[2])) <= words]
    for batch in ([*named[:_MOST_FOLDERS], root], folders[:_MOST_FOLDERS]):
        paths = {path: folder for folder in batch for path in manifests_in(files, folder, package.ecosystem)}
        files.fetch(paths)
        for path, folder in paths.items():
            if _is_named(package, files.ask(path, _name_in) or ""):
                return folder
    return None


def nested_packages(files: Files, folder: str, ecosystem: str) -> list[str]:
    """The outermost folders inside this one that hold another package of its ecosystem."""
    nested: list[str] = []
    for path in sorted(one for one in survey(files, folder).others if manifests_in(files, one, ecosystem)):
        if not any(path.startswith(f"{outer}/") for outer in nested):
            nested.append(path)
    return nested


def manifests_in(files: Files, folder: str, ecosystem: str) -> list[str]:
    """The paths of that ecosystem's manifests. Without an ecosystem, those of any."""
    records = [record] if (record := record_of(ecosystem)) else [] if ecosystem else RECORDS.values()
    endings = tuple(ending for record in records for ending in record.manifests)
    return [
        join(folder, name) for name, kind in files.names(folder).items() if name.endswith(endings) and kind == "file"
    ]


def declared_version(files: Files, folder: str) -> Version | None:
    """The version in a package's manifest, if it is written out there."""
    paths = sorted(manifests_in(files, folder, ""))[:1]
    return parse_version(files.ask(paths[0], _version_in) or "") if paths else None


def _is_named(package: Package, declared: str) -> bool:
    record = record_of(package.ecosystem)
    without_major = record.without_major if record else str
    return words_of(without_major(declared)) == words_of(without_major(package.name))


def _name_in(manifest: str, path: str) -> str:
    module = _MODULE.search(manifest[:_LONGEST_HEAD]) if path.endswith(".mod") else None
    return module[1] if module else _field("name", manifest, path)


def _version_in(manifest: str, path: str) -> str:
    return _field("version", manifest, path)


def _field(name: str, manifest: str, path: str) -> str:
    pattern = _FIELD.get(path.rpartition(".")[2], _ASSIGNED).format(name)
    match = regex(pattern).search(manifest[:_LONGEST_HEAD])
    return match[1] if match else ""
