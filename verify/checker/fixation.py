"""Checking the limits of `moran`: each chance of fixation from its definition, and then the balance of the flows."""

from typing import cast

from flint import arb

from verify.checker.at_epsilon import MAX_BITS, bounds, positive
from verify.checker.masses import enclose_masses
from verify.exact.balls import precision
from verify.kernel.certificate import fields, listed, numbers
from verify.kernel.rules.invasions import Invasions
from verify.kernel.rules.moran import Moran
from verify.kernel.rules.process import Process
from verify.kernel.stationary.classes import Answer, rows_of
from verify.kernel.stationary.distribution import Bounds, Vector, share_of


def give_ranges(answer: Answer, chain: Invasions, masses: Vector, spell: Bounds) -> None:
    share, number = share_of(masses.values()), {str(chain.profile(own)): k for k, own in enumerate(chain.classes)}
    answer["classes"] = list(rows_of(answer))  # which a long answer makes only on demand
    for row in rows_of(answer):
        row["limit_range"] = spell(share(masses[number[str(row["profile"])]]), True)


def add_ranges(expected: Answer, witness: object, rule: Process) -> None:
    chain, (bits, entries) = Invasions(cast(Moran, rule)), fields(witness, "witness.fixation", "bits", "masses")
    with precision(*numbers([bits], "the witness's bits", 64, MAX_BITS + 1)):
        given = listed(entries, "the witness's masses", len(chain.classes))
        masses = {k: positive(entry, "masses") for k, entry in enumerate(given)}
        rates: dict[int, dict[int, arb]] = {k: {} for k in masses}
        for population, a, b in chain.pairs():
            rates[a][b], rates[b][a] = chain.fixation(population, a, b), chain.fixation(population, b, a)
        give_ranges(expected, chain, enclose_masses(rates, [masses], masses), bounds)
