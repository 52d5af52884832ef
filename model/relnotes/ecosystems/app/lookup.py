"""A program has no registry: the file that pins it names its repository, or the user does."""

from relnotes.ecosystems.registry import Links, Lookup, Registry, UnknownPackageError


def _ask(lookup: Lookup) -> Links:
    raise UnknownPackageError("only its name is given, and no registry is asked for a program")


APP = Registry(r"[\w@][\w@./:+-]*", "NAME", lambda lookup: None, _ask, is_asked_by_address=True)
