"""What a folder's name, and the names in it, say about the folder."""

import re
from collections.abc import Collection

from relnotes.ecosystems.table import RECORDS
from relnotes.text.patterns import regex
from relnotes.text.vendored import VENDORED


def _any_of(*patterns: str) -> re.Pattern[str]:
    return regex("|".join(patterns), re.IGNORECASE)


_CHANGES = r"change[-_]?logs?|changes"
_ONLY_NOTES = r"change[-_]?logs?|release[-_ ]?notes?|rel[-_]?notes|whats[-_]?new|api[-_]changes"
_NOTES = rf"{_ONLY_NOTES}|changes|news|history|releases?|notes"
_PAST = r"archives?|archived|old|older|past|prev|previous"
NOTES = _any_of(rf"[._]?(?:\d+[-_])?(?:(?:{_PAST})[-_])?(?:{_NOTES})(?:[-_.](?:{_PAST}|d))?")  # "changelog-archive"
CHANGES = _any_of(rf"\.?(?:{_CHANGES})(?:\.d)?", r"news\.d")  # at a project's top, its other files are fragments
ONLY_NOTES = _any_of(_ONLY_NOTES, r"news\.d")  # these mean notes even among the code
PAST = _any_of(_PAST)
GUIDES = _any_of(r"(?:\d+[-_])?(?:upgrad(?:e|es|ing)|migrat(?:e|ing|ion)|breaking[-_]?changes)(?:[-_]?guides?)?")
FRAGMENTS = _any_of(
    r"[._]?news[-_]?fragments",  # towncrier
    r"\.?changesets?",
    rf"\.?(?:{_NOTES})[-_.](?:unreleased|fragments|entries)",  # "changelog_unreleased"
    r"\.?(?:upcoming|unreleased|pending|next)[-_](?:(?:api[-_])?changes|whats[-_]?new)",
    r"\.unreleased|\.chloggen",
)
FRAGMENTS_WITHIN_NOTES = _any_of(r"unreleased(?:[-_.].*)?|fragments|next(?:[-_]release)?|upcoming|pending|current")
DOCS = _any_of(
    r"docs?|documentation|(?:web|doc|docs)[-_]?site|site|www|guides?|manual|book|help|docs?[-_](?:src|source)"
)
NOOKS = _any_of(r"debian|\.github|inst|src|source|lib|etc|misc|meta|runtime")  # searched if there is nothing else
POSTS = _any_of(r"_?(?:blog|posts?)|announce(?:ments)?")
WORKSPACE = _any_of(r"packages|pkgs|crates|libs|apps|modules|plugins|charts|gems|clients|providers|sdks?|extensions")

_COPIED_IN = r"vendors|3rd[-_]party|extern(?:als?)?|deps|subprojects"
_INSTALLED = r"env|pods|target|dist|out|te?mp|coverage"
_TEMPLATE = r".*(?:\{\{|\{%|\$\{).*|(?:.+[-_])?(?:skel(?:eton)?s?|scaffolds?|boilerplates?|blueprints?)|cookiecutter.*"
_NOT_THE_PRODUCT = r"(?:.+[-_])?(?:fixtures?|examples?|samples?|templates?|demos?)|(?:template|example)[-_].+"
_TESTS = r"tests?|test[-_]?(?:data|suite|cases)|spec|e2e|playgrounds?|bench(?:es|marks?)?"
_FOREIGN = _any_of(*map(re.escape, VENDORED), _COPIED_IN, _INSTALLED, _NOT_THE_PRODUCT, _TEMPLATE, _TESTS)

_LANGUAGE = (
    "ar|az|bg|bn|ca|cn|cs|da|de|el|em|es|fa|fi|fr|he|hi|hu|id|it|ja|jp|ko|kr|nl|no|pl|pt|ro|ru|sk|sv|ta|th|tr|uk|ur"
    "|vi|zh"
)
_TRANSLATIONS = rf"i18n|l10n|locales?|translations?|(?:{_LANGUAGE})(?:[-_][a-z]{{2,4}})?"  # "de", "zh-Hant"
_NO_PAGES = r"assets|static|public|images?|img|css|themes?|components"
_OTHER_SUBJECTS = r"apis?|plugins|integrations|extensions|contrib.*|internals?|rfcs?|proposals|design|tutorials?"
_ASIDE_IN_DOCS = _any_of(_TRANSLATIONS, _NO_PAGES, _OTHER_SUBJECTS, r"versioned[-_]docs")

_ENDINGS = (ending for record in RECORDS.values() for ending in record.manifests)
_MANIFESTS = "|".join(
    [
        *(".+" * ending.startswith(".") + re.escape(ending) for ending in _ENDINGS),
        # Of the ecosystems that have no record: Swift, Haskell, Java, Elixir, Dart, .NET and Ansible.
        r"package\.swift|.+\.cabal|pom\.xml|build\.gradle(?:\.kts)?|mix\.exs|pubspec\.yaml|.+\.(?:[cf]sproj|sln)",
        r"galaxy\.yml",
    ]
)
MANIFEST = _any_of(_MANIFESTS)
_BUILD_FILE = _any_of(_MANIFESTS, r"gemfile|cmakelists\.txt|configure\.ac|meson\.build|src|node_modules")
_CHECKOUT_FILE = _any_of(r"\.git|\.hg|\.github|makefile")
_GENERATED_OR_NESTED = frozenset({".git", ".buildinfo", "pyvenv.cfg", "CACHEDIR.TAG"})


def is_for_notes(name: str) -> bool:
    return bool(NOTES.fullmatch(name) or FRAGMENTS.fullmatch(name))


def is_foreign(name: str) -> bool:
    """Whether a project's folder holds what is not its own: vendored code, fixtures, examples, templates."""
    return (name.startswith((".", "_")) and name not in ("_docs", "_pages")) or bool(_FOREIGN.fullmatch(name))


def holds_dependencies(name: str) -> bool:
    return name.lower() in VENDORED or name == "__pycache__"


def is_aside_in_docs(name: str) -> bool:
    """Whether a folder of the docs holds translations, copies for old versions, or pages on other things."""
    return bool(_ASIDE_IN_DOCS.fullmatch(name))


def is_generated_or_nested(names: Collection[str]) -> bool:
    """Whether a folder with these names is a build's output, an environment or another repository."""
    return any(name in names for name in _GENERATED_OR_NESTED)


def has_build_files(names: Collection[str]) -> bool:
    return any(map(_BUILD_FILE.fullmatch, names))


def looks_like_a_checkout(names: Collection[str]) -> bool:
    """A hint only: a folder of notes may be under version control too."""
    has_readme = any(name.lower().startswith("readme") for name in names)
    has_licence = any(name.lower().startswith(("licen", "copying")) for name in names)
    return any(map(_CHECKOUT_FILE.fullmatch, names)) or (has_readme and has_licence)
