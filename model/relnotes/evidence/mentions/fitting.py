"""Whether a name in a note means what the code uses under that name."""

from collections.abc import Set
from functools import lru_cache
from typing import NamedTuple

from relnotes.evidence.code.uses import Use
from relnotes.evidence.mentions.references import Reference
from relnotes.evidence.mentions.spelling import is_compound

_VAGUE = frozenset({"args", "config", "data", "error", "id", "key", "name", "options", "path", "text", "url", "value"})
_LONG_FORMS = {"req": "request", "res": "response", "ctx": "context", "httprequest": "request"}


class FitContext(NamedTuple):
    """What is known around a use."""

    standard: Set[str]  # the global names of the language and its standard library
    methods: Set[str]  # the methods of its common types
    roots: Set[str]  # the library's own names, as `plain` spells them
    in_file: Set[str]  # all that the same file takes from the library, spelled likewise


def fits(use: Use, reference: Reference, setting: FitContext) -> bool:
    if reference.qualifier:
        return _fits_path(use, reference, setting)
    if use.role == "export" and not _is_of_a_class(use):
        return _fits_export(reference, setting)
    return _fits_member(use, reference, setting)


def _fits_export(reference: Reference, setting: FitContext) -> bool:
    """A class, function or module whose name stands alone in the note."""
    return reference.is_code or not (reference.name in setting.standard or plain(reference.name) in setting.roots)


def _fits_member(use: Use, reference: Reference, setting: FitContext) -> bool:
    """A method, attribute or option whose name stands alone in the note."""
    name = use.name
    if not reference.is_code or name.startswith("__"):
        return False
    if use.role != "option" and (name in setting.methods or name in setting.standard):
        return False
    if is_compound(name) or not use.library:
        return is_compound(name)
    # A short name such as `style` belongs to many classes. It counts unless the note is about another one, or, for an
    # option, about another function.
    subjects = {one for one in reference.subjects if one not in setting.standard and plain(one) not in setting.roots}
    if not _owners(use).isdisjoint(map(plain, subjects)):
        return True
    return name not in _VAGUE and not any(use.role == "option" or one[0].isupper() for one in subjects)


def _fits_path(use: Use, reference: Reference, setting: FitContext) -> bool:
    """A name after its class, module or variable, as in `Schedule.hold`."""
    first, qualifier = reference.path[0], reference.qualifier
    if plain(qualifier) in _owners(use):
        return True
    if qualifier in setting.standard or first in setting.standard:
        return False
    if qualifier[0].isupper() and any(
        owner.endswith(qualifier) for owner in use.owners
    ):  # a `ModalScreen` is a `Screen`
        return True
    if use.name in setting.methods:
        return False
    if use.role == "export":  # the code imports from the top what the note names by its inner module
        return len(use.owners) == 1 and qualifier.islower() and plain(first) in setting.roots
    if use.role == "handler":
        return False
    # The value's class is not known for sure: it may be a base class, or what a function returned.
    is_used_class = qualifier[0].isupper() and plain(qualifier) in setting.in_file
    return is_used_class or is_compound(use.name)


def _is_of_a_class(use: Use) -> bool:
    """As `calibrate` in `Gauge::calibrate`."""
    return len(use.owners) > 1 and use.owners[-1][:1].isupper()


def _owners(use: Use) -> set[str]:
    return {plain(name) for name in (*use.owners, use.receiver)}


@lru_cache(maxsize=1 << 14)
def plain(name: str) -> str:
    """One spelling for a class and its usual variable: `CliRunner` and `cli_runner`, `Request` and `req`."""
    spelled = name.lower().replace("_", "").replace("-", "")
    return _LONG_FORMS.get(spelled, spelled)
