"""Claims in words, for `prove` and for `check`."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from verify.kernel.logic.claims import PROVED, SHARED_BOUNDS, TESTED, UNDECIDED, Gap
from verify.kernel.logic.ledger import Ledger, Row
from verify.kernel.logic.statements import FAR, Premise, Statement
from verify.kernel.logic.terms import (
    FALSE,
    MAX_SHOWN,
    RELATIONS,
    TRUE,
    ZERO,
    Term,
    compare,
    conjuncts,
    domain,
    subterms,
    summand,
    symbol,
    whole,
)

_PREMISES: dict[Premise, str] = {
    "payoffs": "wherever the payoffs are defined",
    "field": "wherever the field is defined",
    "weight": "for {flow.allowed}",
    "best": "where action {claim.best} is best, and alone is imitated",
    "mix": "towards any mix br1, br2, ... of best responses",
    "far": f"from {{claim.for_large}} = {FAR:,} on",
}
_SAID_APART: set[Premise] = {"simplex", "assume", "region", "whole", "functions"}


class WordedRow(Row):
    statement: str
    scope: str
    reason: str | None
    gap: Gap | None


def _listed(texts: Sequence[str]) -> str:
    return SHARED_BOUNDS.sub(r"\1, and \3", ", ".join(texts))


def _is_positive(term: Term, said: Sequence[Term]) -> bool:
    """At a glance: by its form, or by a bound that is assumed."""
    if term.value > 0 or term.head == "exp" or compare(term, ">") in said:
        return True
    if term.head == "log":
        return _is_positive(term.args[0] - 1, said)
    if term.head in ("+", "*", "/", "^", "named"):
        return all(_is_positive(arg, said) for arg in term.args[: 1 if term.head == "^" else 2])
    own, least = term.args if term.head == "-" and term.args[1].head == "number" else (term, ZERO)
    bounds = (part for part in subterms(said) if part.head == "number" and part.value > least.value)
    return any(compare(own, sign, low) in said for low in bounds for sign in (">", ">=", "=="))


def _is_evident(condition: Term, said: Sequence[Term]) -> bool:
    if condition.head == "or":
        return any(_is_evident(part, said) for part in condition.args)
    is_sign = condition.head in (">", ">=", "!=") and condition.length <= MAX_SHOWN
    return condition is TRUE or condition in said or (is_sign and _is_positive(condition.args[0], said))


def _needs(terms: Sequence[Term], said: Sequence[Term]) -> Iterator[str]:
    """Each condition of the kernel's `domain` that is not evident, whatever kind of term it comes from."""
    for condition in domain(terms):
        if _is_evident(condition, said):
            continue
        if condition is FALSE:
            term = next(term for term in subterms(terms) if FALSE in domain([term]))
            yield f"a value of {term.abridged}, which has none"
        elif (total := condition.args[0]).body and total.head == "gaps":
            low, high = (bound.abridged for bound in total.args[:2])
            known = [own for own in [*said, *domain(total.args)] if total.label not in own.symbols]  # each is said once
            inside = _needs([summand(total, symbol(total.label))[1]], known)
            yield from (f"{text} at each {total.label} from {low} to {high}" for text in inside)
        elif total.args and condition is whole(value := total.args[-1]):
            from verify.kernel.logic.notation import is_whole

            if not is_whole(value, [term for term in subterms([value]) if whole(term) in said]):
                yield f"whole {value.abridged}"
        else:
            yield f"({condition.abridged})" if condition.head == "or" else condition.abridged


def _domains(statement: Statement) -> Iterator[str]:
    """What is assumed of a term is assumed where it is defined. A reader may take that to be wider than it is here."""
    claim, system = statement.claim, statement.system if statement.claim.matrix or statement.claim.field else None
    shares = statement.flow.shares if claim.matrix else []
    always = [compare(statement.large, ">", 2), *(compare(share, ">") for share in shares)]
    always += [compare(share, "<", 1) for share in shares if "1" not in claim.populations]
    said = conjuncts([*always, *statement.at_start([*always, *statement.assumed])])
    said += [whole(term) for term in statement.integers]
    given = [*statement.assumed, *statement.during, *statement.integers, *statement.clocks.values()]
    given += [*(statement.goals if claim.invariant else ()), *(system.entries if system else ())]
    if claim.scale and claim.matrix and statement.flow.scale in given:  # it must be shown positive, and is not assumed
        given.remove(statement.flow.scale)
    given = [part for term in given for part in (term.args if term.head == "and" else [term])]
    certain = [term for term in given if term.head != "or"]
    if needs := dict.fromkeys(_needs([*certain, *statement.premises.get("weight", ())], said)):
        yield f"with what is assumed defined only for {' and '.join(needs)}"
    # One side of an `or` may hold where the other has no value.
    for part in subterms((term for term in given if term.head == "or"), lambda term: term.head in RELATIONS):
        if part.head in RELATIONS and (own := dict.fromkeys(_needs([part], said))):
            yield f"with {part.abridged} defined only for {' and '.join(own)}"


def _setting(statement: Statement) -> Iterator[str]:
    """The dynamic, what is assumed besides `assume`, and the names."""
    claim = statement.claim
    if claim.dynamic:
        yield f"under {claim.dynamic} on the payoffs times {claim.scale}" if claim.scale else f"under {claim.dynamic}"
    if own := [f"the {name} {text}" for name, text in (("rate", claim.protocol), ("speeds", claim.speeds)) if text]:
        yield f"with {' and '.join(own)}"
    if statement.is_path and statement.system.staying:
        yield "for as long as a path stays there and its field is defined"
    if claim.field:
        yield "under " + _listed([f"d{name} = {text}" for name, text in claim.field.items()])
    if claim.matrix and statement.flow.is_split:
        yield "for 0 < y1 < x1, 0 < y2 < x2, ... with y1 + y2 + ... == 1 - rho"
    if claim.for_large:  # only an invariant has one threshold for all
        each = ", from a value on that may depend on the rest" if claim.kind == "show" else ""
        yield f"for large {claim.for_large}{each}"
    for premise, formulas in statement.premises.items():
        if formulas and premise not in _SAID_APART:
            yield _PREMISES[premise].format(claim=claim, flow=statement.system)
    yield from _domains(statement)
    if claim.integers:
        yield f"for whole {_listed(claim.integers)}"
    for name, text in claim.functions.items():
        yield f"for any function {name} on the reals" + (f" that is {text.strip()}" if text.strip() else "")
    if statement.is_path and statement.time.label != "t":
        yield "with t no time, but a constant"
    names = [f"{name} = {text}" for name, text in claim.define.items()]
    if names := names + [f"{name} = the integral of {text}" for name, text in claim.integrals.items()]:
        yield f"where {_listed(names)}"


def _statement(statement: Statement, used: Sequence[Statement]) -> str:
    claim = statement.claim
    during = f" while {_listed(claim.during)}" if claim.during else ""
    if claim.apart:
        basins = [other for other in used if other.claim.basin_of]
        parts = [f"of action {other.claim.basin_of} ({'; '.join(_setting(other))})" for other in basins]
        return f"the basins {_listed(parts)} have shares that tend to 1, so the dynamics' basins overlap ever less"
    return {
        "show": _listed(claim.show),
        "invariant": f"no path leaves {_listed(claim.invariant)}{during}",
        "along": f"{_listed(claim.along)}{during}{', for t > 0' if claim.later else ''}",
        "reaches": f"{_listed(claim.during)} ends, and then {_listed(claim.reaches)}",
        "tends_to": f"x{claim.tends_to} tends to 1",
        "basin_of": f"the share of the basin of action {claim.basin_of} tends to 1",
        "procedure": claim.theorem.formula if claim.theorem else claim.says,
    }[claim.kind]


def _scope(statement: Statement) -> str:
    claim, sizes = statement.claim, statement.claim.populations.split(",")
    crowd = f"populations with {' and '.join(sizes)} actions" if len(sizes) > 1 else "one population"
    inside = f"inside the {'simplices' if len(sizes) > 1 else 'simplex'}"
    if statement.is_path and claim.field:
        where = (
            f"all solutions, for as long as each exists, from {_listed([f'{x}_{claim.since}' for x in claim.field])}"
        )
    elif statement.is_path:
        where = f"all paths of {crowd} from x1_{claim.since}, x2_{claim.since}, ... {inside}"
    else:
        where = f"all states of {crowd} {inside}" if claim.matrix else "all real values"
    return "; ".join([f"{where} with {_listed(claim.assume)}" if claim.assume else where, *_setting(statement)])


def worded(ledger: Ledger) -> dict[str, WordedRow]:
    """Each row with its sentences."""
    rows: dict[str, WordedRow] = {}
    for name, statement in ledger.statements.items():
        claim, row, finding = statement.claim, ledger.rows[name], ledger.findings[name]
        scope, reason = finding.scope or _scope(statement), finding.reason
        if (row["verdict"], finding.verdict) == (TESTED, PROVED):
            tested = [use for use in claim.uses if rows[use]["verdict"] == TESTED]
            scope += f"; follows from {_listed(tested)}, tested on {rows[tested[0]]['scope']}"
        if row["given"]:
            scope += f"; given {_listed(row['given'])}"
        if row["verdict"] == UNDECIDED and (link := ledger.weak_link(claim)):
            is_inherited = rows[link]["verdict"] == UNDECIDED and ledger.weak_link(ledger.statements[link].claim)
            reason = rows[link]["reason"] if is_inherited else f"it rests on {link}, which is {rows[link]['verdict']}"
        elif row["verdict"] == UNDECIDED:
            reason = reason or "no proof was found"
        rows[name] = {
            **row,
            "statement": _statement(statement, ledger.used(statement)),
            "scope": scope,
            "reason": reason,
            "gap": finding.gap,
        }
    return rows


def restated(ledger: Ledger, shown: Sequence[str], genuine: Collection[str], papers: Collection[str]) -> str:
    """Every claim in full, but for the papers' own where they are many, or are only used."""
    rows, own = worded(ledger), [name for name in shown if name in genuine]
    games: dict[str, int] = {}
    parts = [f"{len(own)} claims as the ledger states them, from {own[0]} to {own[-1]}."] if len(own) > 3 else []
    for name, statement in ledger.statements.items():
        if name in genuine and (len(own) > 3 or name not in own):
            continue
        claim, is_borrowed = statement.claim, name not in genuine and name.partition("/")[0] in papers
        label = f"{name} (not the ledger's)" if is_borrowed else f"{name} (the ledger's)" if name in genuine else name
        text = claim.says.rstrip(".") if claim.procedure else f"{rows[name]['statement']}, for {rows[name]['scope']}"
        if claim.theorem:
            text += f". Scope: {claim.theorem.scope}"
        elif claim.matrix:
            payoffs = f"that of the payoffs {_listed([' + '.join(row) or '0' for row in claim.matrix])}"
            game = payoffs if claim.populations else str(list(map(list, claim.matrix)))
            text += f", in game {games.setdefault(game, len(games) + 1)}"
        parts.append(f"{label}: {text}.")
    parts += [f"Game {number} is {matrix}." for matrix, number in games.items()]
    if values := [f"{name} = {value}" for name, value in ledger.values.items()]:
        parts.append(f"Thresholds and shares are for {_listed(values)}.")
    return " ".join(parts)


def verdicts(rows: Sequence[Row]) -> str:
    """Each claim's verdict by name, with those that the certificate does not prove kept apart."""
    groups = defaultdict[str, list[str]](list)
    for row in rows:
        is_word = not row["certified"] and row["verdict"] != UNDECIDED
        heading = f"Not certified, only reported as {row['verdict']}" if is_word else row["verdict"].capitalize()
        numbers = [f"from {row['threshold']} on"] if row["threshold"] else []
        numbers += [f"a share of at least {row['share']}"] if row["share"] else []
        groups[heading].append(f"{row['id']} ({_listed(numbers)})" if numbers else row["id"])
    return " ".join(f"{heading}: {_listed(names)}." for heading, names in groups.items())
