"""`verify basin`: read the question, and choose how to answer it."""

from collections.abc import Mapping
from numbers import Real
from typing import Annotated, Any

from flint import fmpq

from verify.api.basin_result import Basins
from verify.api.calls import Certificate, LocalWorkers, Plot, Scheduler, call, merged
from verify.base.errors import InputError, at, brief, whole
from verify.base.files import will_write
from verify.base.options import Option
from verify.base.parallel import Workers
from verify.base.progress import tell
from verify.exact.settings import read_settings
from verify.exact.values import as_text, read_value
from verify.games.readers import load_game, split_reading
from verify.games.symmetric import matrix_of
from verify.kernel.dynamics import two_actions
from verify.kernel.dynamics.claims import shares_claim
from verify.kernel.dynamics.problem import own_parameters, problem_json, start_texts
from verify.kernel.dynamics.question import Question
from verify.search.basins import paths
from verify.search.basins.budget import Budget
from verify.search.basins.exact_shares import subdivide
from verify.search.basins.signs import FoundSigns

DEFAULT_SAMPLES, MAX_SAMPLES = 10_000, 10**8
MIN_DIGITS, MAX_DIGITS = 10, 300
DEFAULT_SECONDS = 20
# With more actions the pieces have too many corners for exact volumes, and shares are sampled.
MAX_EXACT_ACTIONS = 8


def _confidence(value: Any) -> fmpq:
    with at("--confidence"):
        level = read_value(as_text(value))
        if hasattr(level, "free_symbols") or not 0.5 <= level <= 1 - 1e-12:
            raise InputError(f"expected a number from 0.5 up to, but without, 1, not {brief(as_text(value))}")
    return fmpq(level.numerator, level.denominator)


@call()
def basin(
    game: object,
    dynamic: Annotated[
        str, Option("best-response, imitate-best, replicator, combination, straightforward or two-subpopulations.")
    ] = "replicator",
    *,
    with_: Annotated[
        Mapping[str, object] | None,
        Option("Set p for the two combinations, or rho for two subpopulations. Each is 1/2 by default.", "K=V", dict),
    ] = None,
    start: Annotated[
        Any, Option("Follow this start. Without it, measure the basins.", "X1,X2,...", flag="--from")
    ] = None,
    samples: Annotated[int | None, Option("Sample so many starts, even where shares could be exact.", "N", int)] = None,
    seed: Annotated[int, Option("For the sampled starts.", "S", int)] = 0,
    confidence: Annotated[object, Option("For each sampled range.", "LEVEL")] = "0.999",
    compare: Annotated[
        str | None, Option("Add the share of starts on which the two dynamics agree.", "DYNAMIC")
    ] = None,
    digits: Annotated[int | None, Option("Follow the path numerically at so many digits, unproved.", "N", int)] = None,
    seconds: Annotated[float, Option("The time for a path, or for exact shares.", kind=float)] = DEFAULT_SECONDS,
    certificate: Certificate = None,
    plot: Plot = None,
    face: Annotated[object, Option("The three actions whose simplex is drawn.", "A,B,C", in_cells=False)] = None,
    workers: LocalWorkers = None,
    scheduler: Scheduler = None,
    **keywords: object,
) -> Basins:
    """Where does `start` go or, without one, how large is each basin?

    `game` is anything symmetric that `load` takes. The options of `load` are keywords, and so is the dynamic's
    parameter, `p` or `rho`. An answer that is not proved has no certificate, and then none is written.
    """
    will_write(certificate, plot)
    reading, parameters = split_reading(keywords)
    reading["set"] = settings = read_settings(reading.get("set"))
    game, parameters, progress = load_game(game, **reading), merged(parameters, with_), tell
    matrix, start = matrix_of(game, "`basin`"), start_texts(start, settings)
    dynamics = [dynamic] if compare is None else [dynamic, compare]
    own = own_parameters(dynamics, parameters, settings)
    question, *rivals = (
        Question(matrix, name, given, start, game.assume) for name, given in zip(dynamics, own, strict=True)
    )
    settings.refuse_unused()
    is_sampled, cluster = samples is not None or bool(rivals), Workers(workers, scheduler)
    if isinstance(seconds, bool) or not isinstance(seconds, Real) or not seconds > 0:
        raise InputError(f"--seconds takes a positive number, not {brief(seconds)}")
    if start is not None and is_sampled:
        raise InputError("--samples and --compare are about all starts, so they do not go with --from")
    if start is not None and cluster.is_used:
        raise InputError("--workers and --scheduler share out sampled starts, so they do not go with --from")
    if digits is not None and start is None:
        raise InputError("--digits is about one path, so it needs --from")
    if question.symbols and (is_sampled or plot is not None):
        raise InputError(f"sampling and plots need numbers; use --set {min(question.symbols)}=...")
    if game.assume and not question.symbols:
        raise InputError(f"the assumption {brief(game.assume[0])!r} has a symbol without a value; use --set")
    if plot is not None or face is not None:
        from verify.views.plots.basins import Picture

        picture = Picture(question, game, plot, face)

    witness: dict[str, Any] | None = None
    why = ""
    if start is not None:
        digits = None if digits is None else whole("--digits", digits, MIN_DIGITS, MAX_DIGITS)
        answer, witness = paths.follow(question, digits, float(seconds), progress)
    elif question.size <= 2 and not is_sampled:
        signs = FoundSigns(question)
        outcomes = two_actions.shares(question.matrix, signs)
        answer, witness = shares_claim(question, outcomes, bool(outcomes)), signs.witness
        why = "the two actions always earn the same"
    elif question.weight == 0 and question.size <= MAX_EXACT_ACTIONS and not is_sampled:
        division, witness, why = subdivide(question, Budget(float(seconds)), progress)
        answer = shares_claim(question, division.outcomes, division.is_complete)
    else:
        from verify.search.basins.sampling import sample

        count = whole("--samples", DEFAULT_SAMPLES if samples is None else samples, 1, MAX_SAMPLES)
        rival = rivals[0] if rivals else None
        answer, why = sample(
            question, rival, count, whole("--seed", seed, 0, 2**64), _confidence(confidence), cluster, progress
        )
    if plot is not None:
        progress("Drawing")
        picture.save(answer)
    result = Basins(answer, game, problem_json(game, matrix, dynamic, own[0], start), witness, why)
    if certificate is not None and witness is not None:
        result.save_certificate(certificate)
    return result
