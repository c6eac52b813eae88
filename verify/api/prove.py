"""`verify prove`: gather the claims, and settle each in order."""

from collections.abc import Mapping, Sequence
from numbers import Real
from pathlib import Path
from typing import Annotated, Any

from verify.api.answers import Certified
from verify.api.options import Certificate, merged
from verify.api.results import Record
from verify.base.errors import InputError, at, brief
from verify.base.files import Place, call
from verify.base.options import Option
from verify.base.progress import Progress, tell
from verify.base.writing import will_write, write_bytes
from verify.exact.settings import Settings, read_settings
from verify.games.game import assumptions_in
from verify.kernel.certificate import PROOF
from verify.kernel.logic.claims import PROVED, TESTED, Claim
from verify.kernel.logic.ledger import Ledger, claim_to_json
from verify.kernel.logic.rows import stands, weak_link
from verify.kernel.logic.statements import Statement
from verify.search.prover import numbers, sources
from verify.search.prover.search import Answers
from verify.search.prover.settle import Contradiction, Evidence, settle

DEFAULT_SECONDS = 30


class Proofs(Certified):
    """`claims`, as `verify prove --json` prints them. `result[id]` is one of them. It is true if all stand."""

    view = "proofs.answer"

    def __init__(self, ledger: Ledger, shown: list[str], values: dict[str, str], witness: Any, require: str) -> None:
        enough = (PROVED, require)
        self.failing = [name for name in shown if not stands(name, {key: ledger.rows[key] for key in shown}, enough)]
        super().__init__(ledger.answer(shown), self.failing, ledger.rows)
        self._ledger, self._shown, self._values, self._witness = ledger, shown, values, witness

    def __bool__(self) -> bool:
        return not self.failing

    def __getitem__(self, name: str) -> Record:
        found: Record = {claim.id: claim for claim in self.claims}[name]
        return found

    def _certify(self) -> dict[str, Any]:
        claims = [claim_to_json(statement.claim) for statement in self._ledger.statements.values()]
        problem = {"claims": claims, "shown": self._shown, "values": self._values}
        return {"format": dict(PROOF), "problem": problem, "claim": self.to_json(), "witness": self._witness}

    def report(self, latex: bool = False) -> str:
        """A referee's report, in Markdown or LaTeX."""
        from verify.views.report import report

        claims = [self._ledger.statements[name].claim for name in self._shown]
        return report(claims, self._ledger.rows, latex)

    def save_report(self, path: Place) -> None:
        with call(self._files):
            write_bytes(path, self.report(_is_latex(path)).encode())


def _is_latex(path: Place) -> bool:
    if Path(path).suffix.lower() not in (".md", ".tex"):
        raise InputError(f"cannot write {path}: a report's name ends in .md or .tex")
    return Path(path).suffix.lower() == ".tex"


def _gather(
    wanted: Sequence[Any], settings: Settings, assume: list[str], game: Any
) -> tuple[list[Claim], set[str], set[str]]:
    """The papers' claims that are wanted or used, then the user's own. With the ids wanted of each."""
    own: list[Claim] = []
    prefixes = [] if wanted else [""]
    for source in wanted:
        if sources.is_file(source):
            own += sources.file_claims(source, settings, assume, game)
        elif isinstance(source, str):
            prefixes.append(source)
        else:
            data = {"id": f"claim-{len(own) + 1}", **source} if isinstance(source, Mapping) else source
            with at(f"claim {len(own) + 1}"):
                own.append(sources.own_claim(data, Path(), settings, assume, game))
    if assume and not own:
        raise InputError("--assume adds to the claims of a file; those of the papers keep their own assumptions")
    needed = {name for claim in own for name in (*claim.uses, *claim.given)} - {claim.id for claim in own}
    papers = sources.paper_claims(game) if prefixes or needed else []
    shown = {name for prefix in prefixes for name in sources.matching([claim.id for claim in papers], prefix)}
    needed |= shown
    for claim in reversed(papers):
        if claim.id in needed:
            needed |= {*claim.uses, *claim.given}
    claims = [claim for claim in papers if claim.id in needed] + own
    if game is not None and not any(claim.matrix for claim in claims):
        raise InputError("--game changes nothing here, since none of these claims is about a game")
    return claims, shown, {claim.id for claim in own}


def _evidence(ledger: Ledger, statement: Statement, seconds: float, is_own: bool, answers: Answers) -> Evidence:
    claim, used = statement.claim, ledger.used(statement)
    if claim.procedure:
        return {}
    try:
        evidence = settle(statement, None if weak_link(claim, ledger.rows) else used, seconds, answers, is_own)
    except Contradiction as error:
        if is_own:
            raise
        return {"open": str(error)}  # a step of a paper, on a matrix that it does not suit
    if "steps" in evidence and statement.is_limit:
        evidence |= numbers.threshold(statement, used, ledger.point)
        if ledger.has_share(statement):
            evidence |= numbers.share(statement, used, ledger.point)
    return evidence


@call()
def prove(
    *claims: Any,
    game: Annotated[object, Option("Run the same argument on another matrix.", "GAME")] = None,
    start: Annotated[
        object, Option("Give an N from which this start's outcome is proved.", "X1,X2,...", flag="--from")
    ] = None,
    set: Annotated[Mapping[str, object] | None, Option("Give a symbol a value.", "SYMBOL=V", dict)] = None,
    with_: Annotated[Mapping[str, object] | None, Option("Set p or rho, as --set does.", "K=V", dict)] = None,
    assume: Annotated[
        str | Sequence[str] | None, Option("Add an assumption to each claim of a file.", "RELATION", list)
    ] = None,
    require: Annotated[str, Option("What exit 0 needs.", "proved|tested")] = TESTED,
    seconds: Annotated[float, Option("The time for each claim.", kind=float)] = DEFAULT_SECONDS,
    report: Annotated[Place | None, Option("Write a referee's report: .md or .tex.", "FILE")] = None,
    certificate: Certificate = None,
    progress: Progress = tell,
) -> Proofs:
    """Settle claims: ids or prefixes of ids in the papers' ledger, TOML files, or dicts with the keys of a claim.

    With none, it settles the whole ledger. `seconds` is the time for each claim, after which it is undecided.
    """
    if require not in (PROVED, TESTED):
        raise InputError(f"--require takes proved or tested, not {brief(require)}")
    if isinstance(seconds, bool) or not isinstance(seconds, Real) or not 0 < seconds <= 10**6:
        raise InputError(f"--seconds takes a positive number up to a million, not {brief(seconds)}")
    wanted = [item for source in claims for item in (source if isinstance(source, list | tuple) else [source])]
    will_write(report, certificate)
    if report:
        _is_latex(report)
    settings = read_settings(merged(read_settings(set), with_))
    progress("Reading the claims")
    gathered, chosen, own = _gather(wanted, settings, assumptions_in(assume), game)
    values = dict(settings) | sources.start_values(start, gathered)
    if values:  # the numbers belong to the parts of a theorem
        chosen |= {name for claim in gathered if claim.apart and claim.id in chosen for name in claim.uses}
    ledger, witness = Ledger(gathered, values), []
    limits = [statement for statement in ledger.statements.values() if statement.is_limit]
    settings.used |= {name for statement in limits for name in statement.symbols if name != statement.claim.for_large}
    settings.used |= {statement.claim.for_large for statement in limits if statement.claim.floors}
    settings.refuse_unused()
    answers: Answers = {}
    for done, statement in enumerate(ledger.statements.values()):
        progress(f"{done} of {len(gathered)} claims settled; now {brief(statement.claim.id)}")
        with at(f"claim {brief(statement.claim.id)}"):
            witness.append(_evidence(ledger, statement, seconds, statement.claim.id in own, answers))
        ledger.record(statement, witness[-1])
    result = Proofs(ledger, [claim.id for claim in gathered if claim.id in chosen | own], values, witness, require)
    if report:
        result.save_report(report)
    if certificate:
        result.save_certificate(certificate)
    return result
