"""The demo's dependency bump. It needs neither git nor a network."""

from relnotes.loading.opening import Diff, Opening
from relnotes_tui.settings.options import DEMO

_BUMP = DEMO / "bump"


def with_demo_bump(opening: Opening) -> Opening:
    return opening._replace(
        diff=Diff(requirements=(str(_BUMP / "before.txt"), str(_BUMP / "after.txt"))),
        package_sources={f"pypi:{path.stem}": str(path) for path in sorted((_BUMP / "notes").glob("*.md"))},
        match=opening.match or (str(_BUMP / "app"),),
    )
