"""From whatever users bring as a graph to the text that `graph.parse_graph` reads. A name needs no reader."""

import os
import re

from verify.base.errors import brief
from verify.exact.settings import Settings
from verify.exact.values import as_text, read_value
from verify.games.graph import FAMILIES, LISTED, parse_graph


def graph_text(given: object, settings: Settings) -> str:
    """A family's sizes may be expressions in symbols that are set."""
    if hasattr(given, "is_multigraph"):
        from verify.games.readers.edges import from_networkx

        text = from_networkx(given)
    elif not isinstance(given, str | os.PathLike):
        text = brief(repr(given))
    elif (family := (text := os.fspath(given).strip()).partition(":")[0].lower()) in FAMILIES and ":" in text:
        sizes = re.split(r"(?<![a-z])x(?!p)|×", text.partition(":")[2])
        text = f"{family}:{'x'.join(as_text(read_value(settings.apply(size))) for size in sizes)}"
    elif not text.startswith(LISTED) and ("." in text or os.path.exists(text)):
        from verify.games.readers.edges import from_file

        text = from_file(text)
    parse_graph(text)
    return text
