"""How the cells of a line are written, which tells names from payoffs."""

import re
from collections.abc import Iterable
from itertools import filterfalse

from verify.exact.expressions import TOKEN, is_readable, is_symbol
from verify.games.cells import WORD
from verify.games.grids import is_word, trends

ROLES = re.compile(r"#|\.\.\.1|.*\\.*|player\b.*|p1\s*/\s*p2|rows?\s*/\s*col\w*", re.IGNORECASE)
HEADS = re.compile("strateg(y|ies)|actions?|payoffs?|vs|versus|game", re.IGNORECASE)
COMPUTED = re.compile(r"^[-−–]|[+*^]|[^ ]\(").search
GREEK = re.compile("alpha|beta|gamma|delta|eps(ilon)?|zeta|eta|theta|kappa|lambda|rho|sigma|tau|phi|chi|psi|omega")
_USUAL = re.compile(  # as symbols
    rf"(?i)(?:{GREEK.pattern}|iota|lam|cost|gain|loss|win|lose|tie|draw|tax|fee|fine|toll|risk|rate|prob|price|prize"
    "|bonus|value|wage|bid|rent|share|delay|error|noise|high|mid|low|effort|profit|reward|damage|benefit|payoff)[_0-9]*"
)
_LETTER = re.compile(r"[^\W\d_](_?[0-9]+)?")


def is_count(cells: list[str], starts: Iterable[int] = (0, 1)) -> bool:
    return len(cells) > 1 and any(cells == list(map(str, range(k, k + len(cells)))) for k in starts)


def are_words(cells: list[str]) -> bool:
    return all(is_word(cell) and not (COMPUTED(cell) and is_readable(cell)) for cell in cells)


def could_name(cells: list[str]) -> bool:
    """Actions are listed by words, or by numbers in order with perhaps one word, such as Out, among them."""
    words, numbers = list(filter(is_word, cells)), list(filterfalse(is_word, cells))
    if not numbers:
        return are_words(words)
    is_in_order = not numbers[1:] or trends(numbers) in ({1}, {-1})
    return is_in_order and (not words or (len(words) == 1 and are_words(words) and styles(words) == {"word"}))


def symbols_of(cells: Iterable[str]) -> set[str]:
    return {own[0] for cell in set(cells) for own in TOKEN.finditer(re.sub(r"\w+\(", "(", cell)) if is_symbol(own[0])}


def styles(cells: Iterable[str]) -> set[str]:
    """How the cells write their symbols: as a, A, a1 or A1, or as words. A Greek name counts as a small letter."""
    return {
        "aA"[own[0].isupper()] + "1" * (len(own) > 1) if _LETTER.fullmatch(own) else "word"
        for own in (GREEK.sub("a", symbol) for symbol in symbols_of(cells))
    }


def is_one_letter_style(cells: Iterable[str]) -> bool:
    return len(found := styles(cells)) == 1 and found != {"word"}


def unusual(cells: Iterable[str]) -> set[str]:
    return {own for own in cells if WORD.match(own) and is_symbol(own) and not _USUAL.fullmatch(own)}
