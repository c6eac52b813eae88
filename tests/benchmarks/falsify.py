"""Times the search against the plain way, in one run: python -m tests.benchmarks.falsify"""

from functools import partial
from itertools import chain
from time import process_time

import click

import verify
from tests import reference
from tests.api.test_falsify import best_equilibrium_is_selected
from tests.benchmarks.timing import command, report, seconds

CLAIM = "pradelski-young/theorem-1"


def searching(shape, seed, count):
    """In processor time. The baseline only solves, while the search also builds each game and judges the claim."""

    def search(claim, examples=count):
        return verify.falsify(claim, shape, interdependent=True, seed=seed, examples=examples)

    def for_a_thousand(work, games):
        return seconds(work, clock=process_time)[0] / games * 1000

    tried = []
    search(tried.append, count // 10)
    plain = for_a_thousand(lambda: [reference.solve(game.payoffs) for game in tried], len(tried))
    yield f"baseline, 1,000 {shape} games", plain, None, ""
    for name, claim in (("Theorem 1", CLAIM), ("a user's function", best_equilibrium_is_selected)):
        yield f"{name}, 1,000 {shape} games", for_a_thousand(partial(search, claim), count), plain / 10, "baseline / 10"


def refuting():
    elapsed, results = seconds(lambda: [verify.falsify(best_equilibrium_is_selected, seed=seed) for seed in range(20)])
    early = sum(result.examples <= 200 and not result for result in results)
    largest = max(abs(u) for result in results for u in chain(*result.game.tables))
    counts = f"{early} of 20 seeds within 200 examples (most: {max(result.examples for result in results)})"
    yield f"refuting and shrinking: {counts}, payoffs to {largest}", elapsed / 20, None, ""


def sharing(examples):
    arguments = "-m", "verify", "falsify", CLAIM, "--shape", "2x3", "--examples", examples
    alone, one, two = (command(*arguments, *more, repeats=1)[0] for more in ([], ["--workers", 1], ["--workers", 2]))
    yield f"{examples:,} 2x3 games, no Dask", alone, None, ""
    yield f"{examples:,} 2x3 games, one worker", one, None, ""
    yield f"{examples:,} 2x3 games, two workers", two, one / 1.7, "one worker / 1.7"


@click.command(help=__doc__)
@click.option("--seed", default=1)
@click.option(
    "--examples", default=12_000, help="For the rows on workers, which need two idle cores. 0 leaves them out."
)
def main(seed, examples):
    report(
        chain(
            searching("2x2", seed, 3000),
            searching("2x3", seed, 1500),
            refuting(),
            sharing(examples) if examples else [],
        )
    )


if __name__ == "__main__":
    main()
