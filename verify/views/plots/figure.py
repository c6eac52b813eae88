"""The figure that a result makes for itself, and fonts for users' names."""

import io
import warnings
from functools import cache

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text

from verify.base.errors import brief
from verify.base.remarks import Remark


class OwnFigure(Figure):  # type: ignore[misc]
    """Unlike one that the user brings, it may be resized. A notebook shows it without pyplot."""

    def _repr_png_(self) -> bytes:
        return rendered(self, "png", 100)


def rendered(figure: Figure, format: str, dpi: int) -> bytes:
    content = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # `find_fonts` has said so
        figure.savefig(content, format=format, dpi=dpi)
    return content.getvalue()


def _has(path: str, character: str) -> bool:
    return bool(font_manager.get_font(path).get_char_index(ord(character)))


@cache
def _family_with(character: str) -> str | None:
    # The last resort font has every character, as a box that names its script.
    fonts = (font for font in font_manager.fontManager.ttflist if not font.name.startswith("Last Resort"))
    ordered = sorted(fonts, key=lambda font: (font.style != "normal", "Sans" not in font.name, font.name))
    return next((font.name for font in ordered if _has(font.fname, character)), None)


def find_fonts(figure: Figure) -> None:
    """Give each text the installed fonts that it needs, and name what none of them can draw."""
    lost = set()
    for text in figure.findobj(Text):
        if text.get_text().isascii():
            continue
        own = font_manager.findfont(text.get_fontproperties())
        families = {char: _family_with(char) for char in text.get_text() if char != "\n" and not _has(own, char)}
        lost |= {char for char, family in families.items() if family is None}
        if found := sorted(set(filter(None, families.values()))):
            text.set_fontfamily([*text.get_fontfamily(), *found])
    if lost:
        missing = brief("".join(sorted(lost)), 30)
        message = f"no font that matplotlib knows has {missing}, so the picture shows boxes. Install one, such as Noto"
        warnings.warn(message, Remark, stacklevel=2)
