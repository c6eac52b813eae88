"""The derivative of a term in one symbol, and the conditions under which it is one."""

from verify.base.errors import brief
from verify.kernel.logic.terms import ONE, ZERO, Open, Term, apply, compare, conjuncts, domain, subterms, whole_number


def _times(a: Term, b: Term) -> Term:
    return ZERO if ZERO in (a, b) else b if a is ONE else a if b is ONE else a * b


def _plus(a: Term, b: Term) -> Term:
    return b if a is ZERO else a + b


def _over(a: Term, b: Term) -> Term:
    return ZERO if a is ZERO else a / b


def _chained(term: Term, da: Term, db: Term) -> Term:
    """`da` and `db` are the derivatives of the first and the last argument."""
    head, a, b = term.head, term.args[0], term.args[-1]
    if head in ("+", "-"):
        return _plus(da, db) if head == "+" else da - db
    if head == "*":
        return _plus(_times(da, b), _times(a, db))
    if head == "/":
        return _over(da, b) - _over(_times(a, db), apply("^", b, 2))
    if head == "^":
        lower = ONE if b is ONE else a if b - 1 is ONE else apply("^", a, b - 1)
        return _plus(_times(_times(b, lower), da), _times(term, _times(apply("log", a), db)))
    if head == "power" and db is ZERO:
        return _times(b * apply("power", a, b - 1), da)
    if head in ("named", "log", "exp"):
        return da if head == "named" else _over(da, a) if head == "log" else _times(term, da)
    raise Open(f"{brief(term)} need not have a derivative")


def slope(term: Term, x: Term, between_kinks: bool = False) -> Term:
    """The derivative in the symbol x, wherever `smooth` holds. It is defined there. Raises Open at a possible kink.

    With `between_kinks` a Min or Max of two is allowed, and the result holds where those two differ.
    """
    rates = {x: ONE}
    for part in subterms([term], lambda part: x.label not in part.symbols):
        if x.label not in part.symbols:
            rates[part] = ZERO
        elif between_kinks and part.head in ("Min", "Max") and len(part.args) == 2:
            a, b = part.args
            rates[part] = apply("if", compare(a, ">" if part.head == "Max" else "<", b), rates[a], rates[b])
        elif part is not x:
            rates[part] = _chained(part, rates[part.args[0]], rates[part.args[-1]])
    return rates[term]


def smooth(term: Term, x: Term) -> list[Term]:
    """Where these hold, a term that has a `slope` is defined near x, and has derivatives of all orders in x."""
    return conjuncts(domain([term], [x.label]))


def differentiated(term: Term, x: Term) -> Term:
    """A claim's diff(term, x). Terms that are 0 are added, so that it is defined only where it is the derivative."""
    result = slope(term, x, between_kinks=True)
    for part in subterms([term]):
        is_moving = x.label in part.symbols
        if is_moving and part.head in ("Min", "Max"):
            part = 1 / (part.args[0] - part.args[1])
        elif is_moving and part.head == "^" and whole_number(part.args[1]) is None:
            part = apply("log", part.args[0]) * part.args[1]
        if not set(conjuncts(domain([part]))) <= set(conjuncts(domain([result]))):
            result += 0 * part
    return result
