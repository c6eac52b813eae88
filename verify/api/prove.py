"""`verify prove`: gather the claims, and settle each in order."""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from functools import partial
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

from verify.api.answers import Certified
from verify.api.options import Certificate, merged
from verify.api.papers import papers
from verify.api.records import Record
from verify.base.errors import InputError, LimitError, brief
from verify.base.files import Place, call
from verify.base.options import Option
from verify.base.progress import Progress, quiet, tell
from verify.base.writing import will_write, write_bytes
from verify.exact import smt
from verify.exact.settings import read_settings
from verify.games.assumptions import assumptions_in
from verify.games.noise import TURNS_ON_ROUNDING
from verify.kernel.certificate import mapping
from verify.kernel.logic.claims import CORRECTED, PROVED, REFUTED, TESTED, Json

if TYPE_CHECKING:  # the prover itself is loaded while z3 starts, which takes as long
    from verify.kernel.logic.ledger import Ledger

DEFAULT_SECONDS = 30


class Proofs(Certified):
    """`claims`, as `verify prove --json` prints them. `result[id]` is one of them. It is true if all stand."""

    view = "proofs.answer"

    def __init__(self, ledger: "Ledger", shown: list[str], evidence: Sequence[Json], require: str) -> None:
        from verify.views.claims import worded

        self._ledger, self._shown, self._evidence, self._rows = ledger, shown, evidence, worded(ledger)
        self.failing = [name for name in shown if not self._stands(name, require)]
        super().__init__({"claims": [self._rows[name] for name in shown]}, self.failing, self._rows)

    def _stands(self, name: str, require: str) -> bool:
        """Whether a claim's verdict is enough, or it is refuted and has a correction that stands."""
        verdict, correction = self._rows[name]["verdict"], name + CORRECTED
        is_corrected = verdict == REFUTED and correction in self._shown and self._stands(correction, require)
        return verdict in (PROVED, require) or is_corrected

    def _typed(self, item: object, key: str) -> object:
        return item if key == "threshold" else super()._typed(item, key)  # a text such as 1.3*10^281

    def __bool__(self) -> bool:
        return not self.failing

    def __getitem__(self, name: str) -> Record:
        found: Record = {claim.id: claim for claim in self.claims}[name]
        return found

    def _certify(self) -> dict[str, object]:
        from verify.kernel.logic.ledger import FORMAT
        from verify.search.prover.library import witness_of

        problem, claim = self._ledger.problem(self._shown), self._ledger.answer(self._shown)
        return deepcopy({"format": FORMAT, "problem": problem, "claim": claim}) | {
            "witness": witness_of(self._evidence)
        }

    def report(self, latex: bool = False) -> str:
        """A referee's report, in Markdown or LaTeX."""
        from verify.views.report import report

        claims = [self._ledger.statements[name].claim for name in self._shown]
        return report(claims, self._rows, papers().TITLES, latex)

    def save_report(self, path: Place) -> None:
        with call(self._files):
            write_bytes(path, self.report(_is_latex(path)).encode())


def _is_latex(path: Place) -> bool:
    if Path(path).suffix.lower() not in (".md", ".tex"):
        raise InputError(f"cannot write {path}: a report's name ends in .md or .tex")
    return Path(path).suffix.lower() == ".tex"


def solve_chain(problem: Json, resistances: bool) -> dict[str, Json]:
    """For a paper's claim that a game refutes."""
    from verify.api.stable import stable

    parameters = mapping(problem["parameters"], "parameters")
    result = stable(problem["game"], problem["rule"], method="chain", resistances=resistances, with_=parameters)
    document = cast(dict[str, Json], result.certificate)
    return {"claim": document["claim"], "witness": document["witness"]}


def _refuse_change(given: Proofs, meant: Callable[[], Proofs]) -> None:
    """`meant` settles the claims with fractions for the decimals of their games that round them."""
    try:
        verdicts = {claim.id: claim.verdict for claim in meant().claims}
    except InputError:  # the fractions make no claim, so they are not what was meant
        return
    for claim in given.claims:
        if {claim.verdict, verdicts.get(claim.id)} in ({REFUTED, PROVED}, {REFUTED, TESTED}):
            raise InputError(f"claim {brief(claim.id)}: {TURNS_ON_ROUNDING}")


@call()
def prove(
    *claims: object,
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
    seconds: Annotated[float, Option("The processor time for each claim.", kind=float)] = DEFAULT_SECONDS,
    report: Annotated[Place | None, Option("Write a referee's report: .md or .tex.", "FILE")] = None,
    certificate: Certificate = None,
    progress: Progress | None = tell,
) -> Proofs:
    """Settle claims: ids or prefixes of ids in the papers' ledger, TOML files, or dicts with the keys of a claim.

    With none, it settles the whole ledger. A claim is undecided after `seconds` of processor time.
    """
    if require not in (PROVED, TESTED):
        raise InputError(f"--require takes proved or tested, not {brief(require)}")
    if isinstance(seconds, bool) or not isinstance(seconds, Real) or not 0 < seconds <= 10**6:
        raise InputError(f"--seconds takes a positive number up to a million, not {brief(seconds)}")
    wanted = [item for source in claims for item in (source if isinstance(source, list | tuple) else [source])]
    will_write(report, certificate)
    if report:
        _is_latex(report)
    settings = read_settings(merged(read_settings(set), read_settings(merged(with_))))
    progress = progress or quiet
    progress("Reading the claims")
    smt.start()
    from verify.search.prover import hints, sources
    from verify.search.prover.run import settle_all

    def settled(games: sources.Games) -> Proofs:
        try:
            ledger, shown, own = sources.gather(wanted, settings, assumptions_in(assume), games, start, papers().ledger)
            found = hints.shipped(papers().HINTS, ledger.statements.keys() - own) if game is None else {}
            return Proofs(ledger, shown, settle_all(ledger, own, seconds, solve_chain, progress, found), require)
        except RecursionError:
            raise LimitError("a formula is nested too deeply once the names under define are unfolded") from None

    result = settled(games := sources.Games(game))
    if games.has_rounded:
        _refuse_change(result, partial(settled, sources.Games(game, is_unrounded=True)))
    if report:
        result.save_report(report)
    if certificate:
        result.save_certificate(certificate)
    return result
