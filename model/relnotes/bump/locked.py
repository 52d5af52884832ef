"""How one package moves in a bump."""

from typing import NamedTuple

from relnotes.text.versions import Scheme


class Locked(NamedTuple):
    """How a lockfile's version of a package changed."""

    old: str | None
    new: str | None
    size: str  # "major", "minor", "patch", "downgrade", "added" or "removed"
    is_direct: bool | None
    is_dev: bool | None = None  # only development needs it
    via: tuple[str, ...] | None = None  # the direct packages that pull it in

    def range(self, ecosystem: str | None, scheme: Scheme = "plain") -> tuple[str | None, str | None]:
        """The lower and the higher version. A downgrade's range holds the notes that are lost."""
        if not self.old or not self.new:
            return None, None
        low, high = (self.new, self.old) if self.size == "downgrade" else (self.old, self.new)
        # As the end of a range, 24.1 would mean the newest 24.1.x. Only an action's tag moves like that.
        is_exact = ecosystem != "actions" and scheme in ("plain", "pep440")
        is_short = is_exact and high.count(".") < 2 and high.replace(".", "").isdecimal()
        return low, high + ".0" * (2 - high.count(".")) * is_short
