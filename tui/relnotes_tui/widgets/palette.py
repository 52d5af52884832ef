"""The colours of the current theme, under the names that pieces use."""

from functools import lru_cache
from typing import Any

from rich.segment import Segment
from rich.style import Style
from textual.app import App
from textual.color import Color
from textual.theme import Theme

from relnotes_tui.render.pieces import StyledLine

# In place of Textual's own, on whose grey ground every readable colour is nearly black.
LIGHT_THEME = Theme(
    "textual-light",
    primary="#0b5fc4",
    accent="#8a3ab9",
    warning="#a85a00",
    error="#c4162a",
    success="#157535",
    foreground="#1c2024",
    background="#ffffff",
    surface="#f3f4f6",
    panel="#e6e8eb",
    dark=False,
)
_KIND_COLOURS = {
    "error": ("breaking", "security", "action"),
    "warning": ("removal", "deprecation", "known-issue", "todo"),
    "success": ("feature", "done"),
    "primary": ("fix", "performance", "api", "change"),
    "muted": ("other", "docs", "dependency", "skip"),
}
_LEAST_CONTRAST = 4.5


class Ink:
    def __init__(self, variables: dict[str, str], no_color: bool) -> None:
        def colour(name: str) -> Color:
            return Color.parse(variables[name])

        ground, text, primary = colour("background"), colour("foreground"), colour("primary")
        is_plain = no_color or ground.ansi is not None  # without blended colours, reverse video shows the cursor
        self.is_plain = is_plain
        is_light = not is_plain and _luminance(ground) > 0.5
        cursor = ground.blend(primary, 0.16 if is_light else 0.3)

        def readable(wanted: Color) -> Style:
            return Style(color=(wanted if is_plain else _with_contrast(wanted, cursor)).rich_color)

        def filled(fill: Color) -> Style:
            return Style(color=text.rich_color, bgcolor=(ground if is_plain else fill).rich_color)

        names = ("error", "warning", "success", "primary", "accent")
        colours = {name: readable(colour(name if is_light else f"text-{name}")) for name in names}
        if not (is_light or is_plain):  # a theme's own red is often paler than its warnings
            colours["error"] = readable(Color.from_hsl(colour("error").hsl.h, 1, 0.68))
        colours["muted"] = Style(dim=True) if is_plain else readable(text.blend(ground, 0.4))
        self._styles = {
            "": filled(ground),
            "bar": filled(ground.blend(text, 0.08)),
            "banner": filled(ground.blend(colour("warning"), 0.16 if is_light else 0.25)) + Style(reverse=is_plain),
            "cursor": filled(cursor) + Style(reverse=is_plain),
            "selected": filled(ground.blend(cursor, 0.5)) + Style(bold=is_plain),
            "panel": Style() if is_plain else Style(bgcolor=ground.blend(text, 0.07).rich_color),
            "frame": _frame(text if is_plain else ground.blend(text, 0.42), ground),
            "track": Style(dim=True) if is_plain else Style(color=ground.blend(text, 0.42).rich_color),
            "faded": Style(dim=True) if is_plain else Style(color=ground.blend(text, 0.25).rich_color),
            "thumb": _frame(text, ground),
            "focus": _frame(primary, ground),
            "strong": Style(bold=True),
            "em": Style(italic=True),
            "s": Style(strike=True),
            "code": colours["success"],
            "link": colours["primary"] + Style(underline=True),
            "heading": colours["muted"] + Style(bold=True, underline=True),
            "key": colours["accent"] + Style(bold=True),
            "match": colours["warning"] + Style(bold=True, underline=True),
            **colours,
            **{kind: colours[name] for name, kinds in _KIND_COLOURS.items() for kind in kinds},
        }
        self._style = lru_cache(maxsize=None)(self._combined)

    def segments(self, line: StyledLine, base: str) -> list[Segment]:
        """Blanks join the text before them, which halves what the terminal is sent."""
        runs: list[list[str]] = []
        for text, names, _ in line:
            if runs and (names == runs[-1][1] or (not text.strip() and _takes_blanks(runs[-1][1], names, base))):
                runs[-1][0] += text
            elif text:
                runs.append([text, names])
        return [Segment(text, self._style(base, names)) for text, names in runs]

    def faded(self, line: StyledLine, base: str) -> list[Segment]:
        return [Segment("".join([piece.text for piece in line]), self._style("selected" * bool(base), "faded"))]

    def _combined(self, base: str, names: str) -> Style:
        return Style.chain(self._styles[base], *(self._styles[name] for name in names.split() if name in self._styles))


_INKS: dict[tuple[str, bool], Ink] = {}


def ink_for(app: App[Any]) -> Ink:
    key = (app.theme, app.no_color)
    if key not in _INKS:
        _INKS[key] = Ink(app.get_css_variables(), app.no_color)
    return _INKS[key]


@lru_cache(maxsize=1024)
def _takes_blanks(before: str, own: str, base: str) -> bool:
    """A blank shows only its lines and its background, and a frame's is not the cursor's."""
    showing = {"link", "heading", "match", "s", "panel", *(("frame", "focus", "thumb") if base else ())}
    return showing.isdisjoint(f"{before} {own}".split())


def _frame(colour: Color, ground: Color) -> Style:
    """A frame keeps its own background, also beside the cursor."""
    return Style(color=colour.rich_color, bgcolor=ground.rich_color, reverse=False)


def _with_contrast(colour: Color, ground: Color) -> Color:
    """The colour, moved towards black or white until it can be read on the ground."""
    extreme = Color(255, 255, 255) if _luminance(ground) < 0.18 else Color(0, 0, 0)
    for step in range(11):
        shade = colour.blend(extreme, step / 10)
        darker, lighter = sorted((_luminance(shade), _luminance(ground)))
        if (lighter + 0.05) / (darker + 0.05) >= _LEAST_CONTRAST:
            break
    return shade


def _luminance(colour: Color) -> float:
    red, green, blue = (float(part**2.2) for part in colour.normalized)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue
