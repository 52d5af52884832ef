"""Which release a commit belongs to, by ancestry."""

from collections.abc import Mapping, Sequence


def first_holders(parents: Mapping[str, Sequence[str]], tagged: Sequence[str]) -> dict[str, str]:
    """For each commit, the first of the `tagged` commits that holds it. List those in the order of their versions.

    A walk stops at another tagged commit, so a low number that was tagged late does not swallow the releases before it.
    """
    holders = {commit: commit for commit in tagged}
    for holder in tagged:
        waiting = list(parents.get(holder, ()))
        while waiting:
            commit = waiting.pop()
            if commit not in holders and commit in parents:
                holders[commit] = holder
                waiting += parents[commit]
    return holders
