"""What a Python package's metadata says: its addresses, and the names that it is imported by."""

import re
from collections.abc import Iterable
from email.parser import HeaderParser
from pathlib import Path

from relnotes.ecosystems import disk
from relnotes.ecosystems.registry import Links

# The labels of Project-URL are free text. These are matched in lower case, without spaces or punctuation.
_REPOSITORY = re.compile(
    r"(?:source|code|sourcecode|sources|repo|repository|git|github|gitlab|vcs)(?:repo|repository)?"
)
_CHANGELOG = re.compile(r".*(?:change|releasenotes|whatsnew).*|history|news|releases")
_PAGES = (re.compile(r"home(?:page)?"), re.compile(r".*(?:source|issue|bug|tracker).*"), re.compile("download"))
_ADDRESS_IN_TEXT = re.compile(r"https://[\w.-]+/[\w.-]+/[\w.-]*\w")
_MOST_ADDRESSES = 200
_NO_IMPORTS = ("tests", "test", "docs", "examples", "__pycache__")


def _links_of(labelled: Iterable[tuple[str, str]], description: str = "") -> Links:
    """`labelled` holds pairs such as ("Bug Tracker", address)."""
    pairs = [(re.sub(r"[^a-z]", "", label.lower()), address.strip()) for label, address in labelled if address]

    def under(pattern: re.Pattern[str]) -> list[str]:
        return [address for label, address in pairs if pattern.fullmatch(label)]

    others = [*(address for _, address in pairs), *_ADDRESS_IN_TEXT.findall(description)]
    return Links(
        repositories=tuple(under(_REPOSITORY)),
        pages=tuple(address for pattern in _PAGES for address in under(pattern)),
        others=tuple(dict.fromkeys(others))[:_MOST_ADDRESSES],
        changelog=next(iter(under(_CHANGELOG)), ""),
    )


def links_in_file(metadata: str, files: Iterable[str] = ()) -> Links:
    """From the text of METADATA or PKG-INFO, and the paths of the files that the package installs."""
    fields = HeaderParser().parsestr(metadata)
    labelled = [str(value).partition(",")[::2] for value in fields.get_all("Project-URL", [])]
    labelled += [("home", str(fields.get("Home-page", ""))), ("download", str(fields.get("Download-URL", "")))]
    declared = (str(value).partition(";")[0].strip() for value in fields.get_all("Import-Name", []))
    return _links_of(labelled, metadata)._replace(import_names=tuple(filter(None, declared)) or _import_names(files))


def links_in_json(fields: object) -> Links:
    """From an index, which has a table `project_urls`, or from pip's report, which has a list `project_url`."""
    table = disk.value_at(fields, "project_urls")
    labelled = [(label, disk.text_at(table, label)) for label in table] if isinstance(table, dict) else []
    labelled += [str(value).partition(",")[::2] for value in disk.list_at(fields, "project_url")]
    labelled += [("home", disk.text_at(fields, "home_page")), ("download", disk.text_at(fields, "download_url"))]
    return _links_of(labelled, disk.text_at(fields, "description"))


def links_in_folder(info: Path) -> Links | None:
    """From an installed package's .dist-info or .egg-info."""
    metadata = disk.text_of(info / "METADATA") or disk.text_of(info / "PKG-INFO") or disk.text_of(info)
    if not metadata:
        return None
    files = (line.partition(",")[0] for line in disk.text_of(info / "RECORD").splitlines())
    links = links_in_file(metadata, files)
    origin = disk.parsed_json(disk.text_of(info / "direct_url.json"))
    if disk.text_at(origin, "vcs_info", "vcs") == "git":  # installed from a repository, which may be a fork
        repositories = (f"git+{disk.text_at(origin, 'url')}", *links.repositories)
        links = links._replace(repositories=repositories, folder=disk.text_at(origin, "subdirectory"))
    return links._replace(import_names=links.import_names or tuple(disk.text_of(info / "top_level.txt").split()))


def _import_names(files: Iterable[str]) -> tuple[str, ...]:
    """The outermost modules among a package's files. In a shared namespace they have dots: `google.protobuf`."""
    modules = [path.split("/") for path in files if path.endswith((".py", ".pyi", ".so", ".pyd"))]
    packages = {tuple(parts[:-1]) for parts in modules if parts[-1].startswith("__init__.")}
    names = set()
    for *folders, file in modules:
        outermost = (folders[:depth] for depth in range(1, len(folders) + 1) if tuple(folders[:depth]) in packages)
        parts = next(outermost, [*folders, file.partition(".")[0]])
        if all(map(str.isidentifier, parts)) and parts[0] not in _NO_IMPORTS:
            names.add(".".join(parts))
    public = {name for name in names if not name.startswith("_") and "__" not in name}
    return tuple(sorted(public or names))
