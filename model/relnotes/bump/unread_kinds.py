"""The kinds of file that declare or lock dependencies and that no ecosystem reads."""

import re

_ANY = r"\S"
_VERSION = r"\d\.\d|[0-9a-f]{12}|@[~^]?v?\d|\b(?:latest|lts)\b|[\"']\d+[\"']|://|\b(?:branch|tag|rev|ref)\b"
_DATA = r"\.(?:json5?|ya?ml|toml|xml|txt|properties|bzl|kt|scala|edn|config|nix)"

# By the pattern of the lines that may concern a dependency: how the paths of such files end.
_ENDINGS = {
    _ANY: (
        r"[^/]+(?:(?<!Chart)\.lock|\.lockb|\.locked|\.lockfile|\.resolved|[.-]lock\.(?:json|ya?ml|toml))",
        r"pom\.xml|ivy\.xml|\.mvn/extensions\.xml|[^/]+\.(?:gradle|gradle\.kts|versions\.toml|sbt)",
        r"project\.clj|(?:bb|shadow-cljs)\.edn|project/[^/]+\.scala|buildSrc/.*(?:Versions|Dep\w*|Libs)\.kt",
        r"packages\.config|paket\.dependencies|dotnet-tools\.json|global\.json",
        r"pubspec(?:_overrides)?\.yaml|Package(?:@swift[^/]*)?\.swift|Podfile|[^/]+\.podspec|Cartfile|Mintfile",
        r"go\.work|Gopkg\.toml|glide\.yaml|build\.zig\.zon|shard\.yml|Brewfile|Aptfile|Berksfile|Puppetfile",
        r"\.tool-versions|\.nvmrc|\.[a-z]+-version|\.bazelversion|runtime\.txt|rust-toolchain",
    ),
    _VERSION: (
        rf"(?:[^/]*[._-])?(?i:deps|godeps|dependencies|vendor){_DATA}|maven_install\.json",
        r"(?:gradle|gradle-wrapper|maven-wrapper|project/build|versions)\.properties|versions\.props",
        r"build\.(?:mill|sc)|mix\.exs|rebar\.config|gleam\.toml|(?:Julia)?(?:Manifest|Project)\.toml|manifest\.toml",
        r"deno\.jsonc?|import[_-]?map\.json|(?:bower|elm|libman|devbox|jsonnetfile|lake-manifest)\.json",
        r"(?:flake|shell|devenv)\.nix|devenv\.yaml|(?:nix|npins)/sources\.json|Packages/manifest\.json",
        r"\.?(?:mise|rtx)(?:\.[^/]+)?\.toml|\.?mise/(?:conf\.d/[^/]+|config[^/]*)\.toml|\.?aqua\.ya?ml",
        r"(?:pixi|rust-toolchain|Scarb|fpm|alire)\.toml|\.sdkmanrc|\.prototools|\.?devcontainer\.json",
        r"conanfile\.(?:txt|py)|vcpkg(?:-configuration)?\.json|MODULE\.bazel|WORKSPACE(?:\.bazel)?|DEPS",
        r"(?:stack|package|spago|buf)\.yaml|cabal\.project(?:\.freeze)?|cpanfile(?:\.snapshot)?|dune-project",
        r"[^/]+\.(?:wrap|cabal|opam|rockspec|nimble)|dub\.(?:json|sdl|selections\.json)|DESCRIPTION",
        r"jsr\.json|(?:dev_|test_)?deps\.[jt]s|importmap\.rb|package\.json5|[^/]+\.tf\.json|build\.boot|xmake\.lua",
        r"(?:hatch|prek|foundry|Move)\.toml|(?:buildout|versions)\.cfg|(?:Makefile|Build)\.PL",
        r"(?:west|idf_component|galaxy)\.ya?ml|\.tflint\.hcl",
    ),
    r"(?i)Package(?:Reference|Version)|Version=|Version>|Sdk=": (r"[^/]+\.(?:[cf]sproj|vbproj|props|targets|nuspec)",),
    r"repositoryURL|minimumVersion|^\s*(?:version|revision|branch) =": (r"project\.pbxproj",),
    r"^\s*- (?:[\w.:-]+(?:\[\S*\])? ?(?:[=<>~!]|\d|$)|.*git\+)": (
        r"(?:[^/]*[._-])?(?:environment|conda)(?:[._-][^/]*)?\.ya?ml|conda[^/]*/[^/]+\.ya?ml|(?:env|meta|recipe)\.ya?ml",
    ),
    r"GIT_TAG|GIT_REPOSITORY|URL_HASH|CPMAddPackage|\bURL\s+\S*://": (r"CMakeLists\.txt|[^/]+\.cmake",),
    r"(?i)\b(?:rev|commit|sha256|hash|integrity|box_version)\s*=|fetchTarball|\burls? *=": (
        r"[^/]+\.(?:nix|bzl)|Vagrantfile",
    ),
    r'"[\w.-]+==\d': (r"manifest\.json",),
    r"uses:|version:|name:.*\.|@": (r"requirements\.ya?ml|platformio\.ini|\.(?:gitea|forgejo)/workflows/[^/]+",),
    r"\bref:|/[\w.-]+@v?\d": (r"\.gitlab-ci\.ya?ml|\.circleci/config\.ya?ml",),
}
# These files pin nothing, but say where packages come from.
_SOURCE_LINES = (
    r"(?i)^(?![;#]).*(?:registry\w*\W*[=: ]\W*https?:|index.url|BUNDLE_MIRROR|replace-with|\burl\s*=|<add .*://)"
)
_SOURCE_FILES = (
    r"\.npmrc|\.yarnrc(?:\.yml)?|bunfig\.toml|pip\.conf|uv\.toml|\.cargo/config(?:\.toml)?|(?i:nuget\.config)"
    r"|\.bundle/config|\.gitmodules"
)

_LINES = (*_ENDINGS, _SOURCE_LINES)
_ANY_KIND = re.compile(
    "(?:^|/)(?:{})$".format("|".join(f"({'|'.join(endings)})" for endings in (*_ENDINGS.values(), (_SOURCE_FILES,))))
)


def line_pattern(path: str) -> str | None:
    """Which of a file's lines may concern a dependency. None if it is no such file."""
    kind = _ANY_KIND.search(path)
    return _LINES[kind.lastindex - 1] if kind and kind.lastindex else None


def names_sources_only(path: str) -> bool:
    return line_pattern(path) == _SOURCE_LINES
