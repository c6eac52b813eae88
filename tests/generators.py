"""Hypothesis strategies for games and acceptance functions."""

from fractions import Fraction
from math import prod

from hypothesis import strategies as st

from verify.games.arrays import nest

SMALL = [(2, 2), (2, 2), (2, 3), (3, 2), (1, 3), (3,), (2, 1, 2), (2, 2, 2)]


@st.composite
def payoffs(draw, shapes=SMALL, distinct=False):
    """Whole payoffs from 0 to 12, from so few values that ties are common, unless they must be distinct."""
    shape = draw(st.sampled_from(shapes))
    count = prod(shape)
    if distinct:
        return [nest(draw(st.permutations(range(13)))[:count], shape) for _ in shape]
    top = draw(st.sampled_from([1, 2, 3] if len(shape) > 2 else [1, 2, 4, 12]))
    return [nest(draw(st.lists(st.integers(0, top), min_size=count, max_size=count)), shape) for _ in shape]


# Each as text and as Python. All are probabilities' exponents on payoffs and gains from 0 to 12.
WITHIN_BOUNDS = [
    ("1/9 - x/200", lambda x: Fraction(1, 9) - x / 200),
    ("1/(9 + x)", lambda x: 1 / (9 + x)),
    ("1/10 - x^2/2000", lambda x: Fraction(1, 10) - x * x / 2000),
]
BEYOND_BOUNDS = [
    ("0", lambda x: 0),
    ("3 - x/4", lambda x: 3 - x / 4),
    ("x/2", lambda x: x / 2),
    ("Max(0, 2 - x)", lambda x: max(0, 2 - x)),
    ("1", lambda x: 1),
]


@st.composite
def functions(draw, players, choices=WITHIN_BOUNDS + BEYOND_BOUNDS):
    """Each player's own F and G: as keywords for the product, and as arguments for the reference."""
    F, G = (draw(st.lists(st.sampled_from(choices), min_size=players, max_size=players)) for _ in "FG")
    texts = {
        name: [text.replace("Max", "M").replace("x", variable).replace("M", "Max") for text, _ in own]
        for name, variable, own in (("F", "u", F), ("G", "du", G))
    }
    return texts, ([f for _, f in F], [g for _, g in G])
