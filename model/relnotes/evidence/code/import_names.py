"""What a Python package is called in imports, from its source. PyYAML is `yaml`, which its name does not tell."""

import posixpath
import re
import sys
from collections.abc import Set

from relnotes.documents.file_tree import PackageTree
from relnotes.errors import SourceError
from relnotes.evidence.review import Case
from relnotes.storage import cache

_ROOTS = ("src", "lib", "python", "")
_NOT_SHIPPED = re.compile(
    r"_*(?:tests?|testing|docs?|examples?|bench\w*|tools?|utils?|scripts?|tasks|ci|demos?|build\w*|setup\w*|conf\w*|"
    r"test_\w+|\w+_tests?|\w*file|versioneer|manage|main|app)_*"
)


def import_names(case: Case, guesses: Set[str]) -> set[str]:
    """The top-level names that its source adds to the guesses. If one guess is right, only its variants count."""
    names = _shipped_names(case) - sys.stdlib_module_names
    if right := names & guesses:
        return {name for name in names if any(one in name or name in one for one in right)}  # `_pytest`, `attr`
    return {name for name in names if not any(guess.startswith(f"{name}_") for guess in guesses)}  # not a namespace


def _shipped_names(case: Case) -> set[str]:
    trees, ends = case.trees, case.project.loaded.ends
    if not trees:
        return set()

    def read() -> set[str]:
        return {name for package in trees() for name in _top_level_names(package)}

    try:
        return cache.cached(cache.slot("imports", ends.low, ends.high), read) if ends else read()
    except SourceError:  # the findings that need these trees report it
        return set()


def _top_level_names(package: PackageTree) -> set[str]:
    """The packages of the first folder that has some, or else its modules."""
    for is_package in (True, False):
        for root in (posixpath.join(package.folder, name).strip("/") for name in _ROOTS):
            names = (
                name.removesuffix(".py").lower()
                for name in package.tree.listing(root)
                if (
                    "__init__.py" in package.tree.listing(posixpath.join(root, name))
                    if is_package
                    else name.endswith(".py")
                )
            )
            if shipped := {name for name in names if name.isidentifier() and not _NOT_SHIPPED.fullmatch(name)}:
                return shipped
    return set()
