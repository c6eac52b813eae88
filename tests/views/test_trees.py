import re

from rich.console import Console

import verify


def test_a_deep_tree_shows_every_class_on_a_narrow_terminal():
    steps = [[f"s{k + up}", f"s{k + 1 - up}", f"eps^{2 - up}"] for k in range(150) for up in (0, 1)]
    console = Console(width=80)
    with console.capture() as shown:
        console.print(verify.stable({"transitions": steps}, explain=True))
    assert re.findall(r"── (s\d+)  \[1\]", shown.get()) == [f"s{k}" for k in range(1, 151)]
    assert "\ns10, continued\n" in shown.get()
