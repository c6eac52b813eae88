"""`verify basin`: its options."""

from collections.abc import Mapping
from fractions import Fraction
from functools import partial
from numbers import Real
from typing import Annotated

from flint import fmpq

from verify.api.basin_result import Basins
from verify.api.options import Certificate, LocalWorkers, Plot, Scheduler, merged
from verify.base.arguments import whole
from verify.base.errors import InputError, at, brief
from verify.base.files import call
from verify.base.options import Option
from verify.base.parallel import Workers
from verify.base.progress import tell
from verify.base.writing import will_write
from verify.exact.settings import read_settings
from verify.exact.values import as_text, read_value
from verify.games.arrays import as_lists, in_order, rows_of
from verify.games.denoising import as_meant
from verify.games.noise import unrounded_texts
from verify.games.readers import load_game, split_reading
from verify.kernel.dynamics.catalogue import DYNAMICS
from verify.kernel.dynamics.problem import pose
from verify.kernel.dynamics.question import MAX_ACTIONS
from verify.search.basins.answers import (
    FoundPath,
    FoundRest,
    FoundShares,
    estimate,
    follow,
    measure,
    refuse_rounding,
)
from verify.search.basins.budget import Budget
from verify.search.basins.guards import refuse_senseless

DEFAULT_SAMPLES, MAX_SAMPLES = 10_000, 10**8
MIN_DIGITS, MAX_DIGITS = 10, 300
DEFAULT_SECONDS = 20


def _confidence(value: object) -> fmpq:
    with at("--confidence"):
        level = read_value(as_text(value))
        if not isinstance(level, Fraction) or not 0.5 <= level <= 1 - 1e-12:
            raise InputError(f"expected a number from 0.5 up to, but without, 1, not {brief(as_text(value))}")
    return fmpq(level.numerator, level.denominator)


def _unrounded(start: object) -> str | None:
    """The start with fractions for the decimals that round them, if any do."""
    if (rows := rows_of(start)) is not None:
        mixes = [rows_of(row) or () for row in rows] if rows_of(rows[0]) else [rows]
        start = ";".join(",".join(map(as_text, mix)) for mix in mixes)
    return unrounded_texts([start]).get(start) if isinstance(start, str) else None


def _within(value: object) -> fmpq:
    with at("--within"):
        share = read_value(as_text(value))
        if not isinstance(share, Fraction) or not 1e-12 <= share < 1:
            raise InputError(f"expected a number from 1e-12 up to, but without, 1, not {brief(as_text(value))}")
    return fmpq(share.numerator, share.denominator)


@call()
def basin(
    game: object,
    dynamic: Annotated[str, Option(f"One of {', '.join(DYNAMICS)}.")] = "replicator",
    *,
    with_: Annotated[
        Mapping[str, object] | None,
        Option("Set p or rho (1/2), noise (1/10), mutation (1/100), a protocol's rate, or speeds=1,3.", "K=V", dict),
    ] = None,
    start: Annotated[
        object, Option("Follow this start. Without it, measure the basins.", "X1,X2;Y1,Y2", flag="--from")
    ] = None,
    populations: Annotated[int | None, Option("One for each player, even in a symmetric game.", "N", int)] = None,
    rest_points: Annotated[
        bool, Option("List all rest points, with their stability, in place of shares.", kind=bool)
    ] = False,
    samples: Annotated[int | None, Option("Sample so many starts, even where shares could be exact.", "N", int)] = None,
    within: Annotated[object, Option("Prove bounds on the shares, until so little is undecided.", "SHARE")] = None,
    seed: Annotated[int, Option("For the sampled starts.", "S", int)] = 0,
    confidence: Annotated[object, Option("For each sampled range.", "LEVEL")] = "0.999",
    compare: Annotated[
        str | None, Option("Add the share of starts on which the two dynamics agree.", "DYNAMIC")
    ] = None,
    digits: Annotated[int | None, Option("Follow the path numerically at so many digits, unproved.", "N", int)] = None,
    seconds: Annotated[float, Option("Processor time for a path, or for exact shares.", kind=float)] = DEFAULT_SECONDS,
    certificate: Certificate = None,
    plot: Plot = None,
    face: Annotated[object, Option("Three actions to draw, or two and two.", "A,B,C", in_cells=False)] = None,
    workers: LocalWorkers = None,
    scheduler: Scheduler = None,
    **keywords: object,
) -> Basins:
    """Where does `start` go or, without one, how large is each basin?

    `game` is any game that `load` takes. The options of `load` are keywords, and so are the dynamic's
    parameters. An answer that is not proved has no certificate, and then none is written.
    """
    will_write(certificate, plot)
    reading, parameters = split_reading(keywords)
    reading["set"] = settings = read_settings(reading.get("set"))
    loaded = load_game(game, **reading)
    populations = None if populations is None else whole("--populations", populations, 1, MAX_ACTIONS)
    given = {name: as_lists(own) for name, own in merged(parameters, with_).items()}
    start = as_lists(in_order(start, loaded.actions))
    ask = partial(pose, settings=settings, dynamic=dynamic, populations=populations)
    question = ask(loaded, given, start=start, compare=compare)
    is_sampled, cluster = samples is not None or compare is not None, Workers(workers, scheduler)
    if isinstance(seconds, bool) or not isinstance(seconds, Real) or not seconds > 0:
        raise InputError(f"--seconds takes a positive number, not {brief(seconds)}")
    if start is not None and is_sampled:
        raise InputError("--samples and --compare are about all starts, so they do not go with --from")
    if start is not None and cluster.is_used:
        raise InputError("--workers and --scheduler share out sampled starts, so they do not go with --from")
    if rest_points and (start is not None or is_sampled or plot is not None or cluster.is_used):
        raise InputError("--rest-points does not go with --from, --samples, --compare, --workers or --plot")
    if within is not None and (is_sampled or rest_points or start is not None):
        raise InputError(
            "--within proves bounds on shares, so it takes no --from, --samples, --compare or --rest-points"
        )
    if digits is not None and start is None:
        raise InputError("--digits is about one path, so it needs --from")
    if question.symbols and (is_sampled or plot is not None):
        raise InputError(f"sampling and plots need numbers; use --set {min(question.symbols)}=...")
    for own in filter(None, [question, question.rival]):
        refuse_senseless(own)
    if face is not None and plot is None:
        raise InputError("--face chooses what --plot shows, so it needs --plot")
    if plot is not None:
        from verify.views.plots.basins import Picture

        picture = Picture(question, plot, face)

    found: FoundPath | FoundShares | FoundRest
    closeness = None if within is None else _within(within)
    twin = None
    if not question.symbols and (game_meant := as_meant(loaded), start_meant := _unrounded(start)) != (None, None):
        own_parameters = {name: value for name, value in given.items() if name in question.spelled}
        twin = partial(ask, game_meant or loaded, own_parameters, start=start_meant or start)
    if rest_points:
        from verify.search.basins.census import find_rest_points

        found = find_rest_points(question, float(seconds), twin)
    elif question.start is not None:
        digits = None if digits is None else whole("--digits", digits, MIN_DIGITS, MAX_DIGITS)
        found = follow(question, question.start, Budget(float(seconds)), digits)
    elif not is_sampled and (exact := measure(question, Budget(float(seconds)), closeness)):
        found = exact
    else:
        count = whole("--samples", DEFAULT_SAMPLES if samples is None else samples, 1, MAX_SAMPLES)
        found = estimate(question, count, whole("--seed", seed, 0, 2**64), _confidence(confidence), cluster)
    if twin and not isinstance(found, FoundRest):
        refuse_rounding(found.claim, twin, float(seconds))
    result = Basins(found, loaded, question.to_json())
    if plot is not None:
        tell("Drawing")
        picture.draw(found.claim)
    if certificate is not None and found.witness is not None:
        result.save_certificate(certificate)
    return result
