"""Which notes need attention, and why."""

from relnotes.evidence.concerns.verdicts import judge

__all__ = ["judge"]
