"""The main screens of the demo. `python -m tests.scenes` writes them to `screenshots/`; snapshot tests hold them."""

import asyncio
import os
import tempfile
from contextlib import chdir
from typing import NamedTuple

from relnotes_tui.settings.options import DEMO_BUMP, DEMO_NOTES
from tests.driving import Driver, make_app
from tests.support import ROOT


class Scene(NamedTuple):
    keys: str
    size: tuple[int, int] = (120, 36)
    theme: str = "textual-dark"
    source: str = DEMO_NOTES

    async def play(self, pilot):
        driver = Driver(pilot)
        pilot.app.theme = self.theme
        await driver.loaded()
        await driver.type(self.keys)


SCENES = {
    "bump": Scene("", size=(120, 30), source=DEMO_BUMP),
    "80x24": Scene("tj", size=(80, 24), source=DEMO_BUMP),
    "packages": Scene("thjjj", size=(140, 32), source=DEMO_BUMP),
    "browse": Scene("jjjjjj"),
    "search": Scene("/dashbord !kind:fix"),
    "triage": Scene("r2.3.1\ntcConvert before Friday\ndxdgg"),
    "reader": Scene(":2.5.0\npcConvert before Friday\ntdb", size=(120, 44)),
    "library": Scene("r2.3.1\ncConvert before Friday\ntbxdtjbL", size=(96, 22)),
    "help": Scene("?"),
    "light": Scene("j", size=(120, 30), theme="textual-light", source=DEMO_BUMP),
}


async def screenshot(scene):
    app = make_app(scene.source)
    async with app.run_test(size=scene.size) as pilot:
        await scene.play(pilot)
        # At this size a letter fills its cell, so frames line up also in viewers that ignore `textLength`.
        picture = app.export_screenshot(simplify=True).replace("font-size: 20px", "font-size: 20.27px")
        return picture.replace("<text ", '<text xml:space="preserve" ')  # or some drop a run's leading spaces


def main():
    for name, scene in SCENES.items():
        with tempfile.TemporaryDirectory() as home, chdir(home):
            os.environ.update({f"XDG_{folder}_HOME": f"{home}/{folder}" for folder in ("CONFIG", "CACHE", "STATE")})
            path = ROOT / "screenshots" / f"{name}.svg"
            path.write_text(asyncio.run(screenshot(scene)), encoding="utf-8")


if __name__ == "__main__":
    main()
