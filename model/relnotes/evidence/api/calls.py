"""Whether a call fits a function's parameters."""

from collections.abc import Callable
from typing import NamedTuple

from relnotes.evidence.code.uses import Call, Parameter, Signature
from relnotes.text.cleaning import plural

Refuses = Callable[[str, str], bool]  # whether a parameter of the first type surely refuses an argument of the second


class Misfit(NamedTuple):
    trouble: str  # what a finding says of the function
    keyword: str = ""  # the parameter concerned


def misfit(call: Call, signature: Signature, refuses: Refuses = lambda taken, given: False) -> Misfit | None:
    """Why a call does not fit."""
    positional = [one for one in signature.parameters if one.by_position]
    named = {one.name for one in signature.parameters if one.by_name}
    for keyword in call.keywords:
        if keyword not in named and not signature.takes_any_keyword:
            return Misfit(f"no longer takes `{keyword}`", keyword)
    is_spread_counted = call.has_spread and signature.results is not None  # as Go's `rest...` is
    if len(call.arguments) - is_spread_counted > len(positional) and not signature.takes_more:
        most = "" if all(one.is_required for one in positional) else "at most "
        return Misfit(f"now takes {most}{plural(len(positional), 'positional argument' if named else 'argument')}")
    given = positional[: None if call.has_spread else len(call.arguments)]
    for one in signature.parameters:
        is_named = one.by_name and (one.name in call.keywords or call.has_keyword_spread)
        if one.is_required and not is_named and not any(one is other for other in given):
            needed = plural(sum(one.is_required for one in positional), "argument")
            return Misfit(f"now requires `{one.name}`", one.name) if one.by_name else Misfit(f"now needs {needed}")
    for number, one in enumerate(() if call.has_spread else given):
        if one.by_name and one.name in call.keywords:
            return Misfit(_moved(one, number), one.name)
        if call.types[number:] and call.types[number] and refuses(one.type, call.types[number]):
            return Misfit(f"now takes `{' '.join(one.type.split())}` as argument {number + 1}")
    if call.results and signature.results is not None and call.results != signature.results:
        return Misfit(f"now returns {plural(signature.results, 'value')}")
    return None


def displaced(call: Call, before: Signature, after: Signature) -> Misfit | None:
    """A variable that is named after its parameter now goes to another, since the parameters have moved."""
    olds, news = ([one for one in signature.parameters if one.by_position] for signature in (before, after))
    for number, (variable, old, new) in enumerate(zip(call.variables, olds, news, strict=False)):
        has_moved = old.name in (one.name for one in after.parameters) or new.name in (one.name for one in olds)
        if variable == old.name != new.name and has_moved:
            return Misfit(f"{_moved(new, number)}, where you pass `{old.name}`", old.name)
    return None


def _moved(parameter: Parameter, index: int) -> str:
    return f"now takes `{parameter.name}` as argument {index + 1}"
