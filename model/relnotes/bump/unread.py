"""Files that declare or lock dependencies and that no ecosystem reads. A change to one is a gap."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from relnotes.bump.changes import Change, file_with_gaps, gap_of_change
from relnotes.bump.sides import Side
from relnotes.ecosystems.pins import UnreadableError
from relnotes.ecosystems.syntax import as_text
from relnotes.text.cleaning import one_line

_ANY = r"\S"
_VERSION = r"\d\.\d|[0-9a-f]{40}|@[~^]?v?\d|\b(?:latest|lts)\b|[\"']\d+[\"']"

# How a path ends, and which of the file's lines may concern a dependency.
_KINDS = (
    (r"pom\.xml|ivy\.xml|\.mvn/extensions\.xml|[^/]+\.(?:gradle|gradle\.kts|lockfile|versions\.toml|sbt)", _ANY),
    (r"project\.clj|(?:deps|bb|shadow-cljs)\.edn|project/[^/]+\.scala|buildSrc/.*(?:Versions|Dep\w*)\.kt", _ANY),
    (r"(?:gradle|gradle-wrapper|maven-wrapper|project/build|versions)\.properties|versions\.props", _VERSION),
    (r"packages\.(?:lock\.json|config)|paket\.dependencies|dotnet-tools\.json|global\.json", _ANY),
    (
        r"[^/]+\.(?:[cf]sproj|vbproj|props|targets|nuspec)",
        r"(?i)Package(?:Reference|Version)|Version=|\w+Version>|<Version>",
    ),
    (r"mix\.exs|rebar\.config|gleam\.toml|(?:Julia)?(?:Manifest|Project)\.toml|manifest\.toml", _VERSION + r"|\{:"),
    (r"pubspec\.yaml|Package\.(?:swift|resolved)|Podfile|[^/]+\.podspec|Cartfile(?:\.resolved)?|Mintfile", _ANY),
    (r"deno\.jsonc?|import_map\.json|bower\.json|elm\.json|devbox\.json|(?:nix|npins)/sources\.json", _VERSION),
    (r"bun\.lockb|go\.work|Gopkg\.toml|glide\.yaml|build\.zig\.zon|shard\.yml|Brewfile|Berksfile|Puppetfile", _ANY),
    (
        r"(?:[^/]*[._-])?(?:environment|conda)(?:[._-][^/]*)?\.ya?ml|conda/[^/]+\.ya?ml",
        r"^\s*- [\w.:-]+(?:\[\S*\])? ?(?:[=<>~!]|\d|$)",
    ),
    (
        r"\.?(?:mise|rtx)(?:\.[^/]+)?\.toml|\.?mise/(?:conf\.d/[^/]+|config[^/]*)\.toml|pixi\.toml|\.?aqua\.ya?ml",
        _VERSION,
    ),
    (r"\.tool-versions|\.nvmrc|\.(?:node|python|ruby|go|java|terraform|bun)-version|\.bazelversion", _ANY),
    (r"rust-toolchain(?:\.toml)?|\.sdkmanrc|\.prototools|devcontainer\.json|jsonnetfile(?:\.lock)?\.json", _VERSION),
    (r"conanfile\.(?:txt|py)|vcpkg(?:-configuration)?\.json|MODULE\.bazel|WORKSPACE(?:\.bazel)?|[^/]+\.wrap", _VERSION),
    (r"CMakeLists\.txt|[^/]+\.cmake", r"GIT_TAG|GIT_REPOSITORY|URL_HASH|CPMAddPackage"),
    (
        r"stack\.yaml|[^/]+\.cabal|cabal\.project(?:\.freeze)?|cpanfile(?:\.snapshot)?|[^/]+\.opam|[^/]+\.rockspec",
        _VERSION,
    ),
    (r"requirements\.ya?ml|platformio\.ini|(?:\.gitea|\.forgejo)/workflows/[^/]+", r"uses:|version:|name:.*\.|@"),
    (r"\.gitlab-ci\.ya?ml|\.circleci/config\.ya?ml", r"\bref:|/[\w.-]+@v?\d"),
    (r"[^/]+(?:(?<!Chart)\.lock|\.locked|[.-]lock\.(?:json|ya?ml|toml))", _VERSION),
)
_ANY_KIND = re.compile("(?:^|/)(?:{})$".format("|".join(f"({ending})" for ending, _ in _KINDS)))


def is_unread(path: str) -> bool:
    return _ANY_KIND.search(path) is not None


def dependency_lines(side: Side, path: str) -> list[str]:
    """The lines that may concern a dependency. A binary file is one line."""
    data, kind = side.read([path]).get(path, b""), _ANY_KIND.search(path)
    assert kind and kind.lastindex
    with suppress(UnreadableError):
        lines = filter(re.compile(_KINDS[kind.lastindex - 1][1]).search, as_text(data).split("\n"))
        return [" ".join(line.split()) for line in lines]
    return [gap_of_change("", data).cause]


def unread_changes(old: Side, new: Side, paths: Sequence[str]) -> Iterator[Change]:
    """A gap for each of some changed files, unless it was only moved or laid out anew."""
    for side in (old, new):
        side.read(paths)  # with one call of git
    lines = {path: [dependency_lines(side, path) for side in (old, new)] for path in paths}
    deleted = [before for path, (before, _) in lines.items() if path not in new.files]
    created = [after for path, (_, after) in lines.items() if path not in old.files]
    for path, (before, after) in lines.items():
        is_moved = after in deleted if path not in old.files else path not in new.files and before in created
        if before != after and not is_moved:
            verb = "is new" if path not in old.files else "has changed" if path in new.files else "is gone"
            text = f"{one_line(path)} {verb}, and its kind of file is not read."
            yield file_with_gaps(
                path, gap_of_change(f"{text} Review its dependencies yourself, and accept the gap.", before, after)
            )


def submodule_changes(old: Side, new: Side, places: Sequence[str]) -> Iterator[Change]:
    """A submodule counts in a vendored folder too, where most are."""
    for path in old.submodules | new.submodules:
        before, after = (side.submodules.get(path, "nothing")[:7] for side in (old, new))
        if before != after and any(not place or f"{path}/".startswith(f"{place}/") for place in places):
            text = f"The submodule {one_line(path)} goes from {before} to {after}."
            yield file_with_gaps(path, gap_of_change(f"{text} Read its changes yourself, and accept the gap.", text))
