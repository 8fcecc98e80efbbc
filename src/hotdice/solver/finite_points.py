"""Best play for points in a turn whose dice each have a value, in exact fractions.

With the values of n dice sorted best first, d1 … dn, and E(0) = 0,

    E(n) = mean over rolls of the best, for k from 1 to n, of d1 + … + dk + E(n - k)
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate

from hotdice.model.results import PointsSolution
from hotdice.solver.finite import FiniteTable


@lru_cache(maxsize=16)
def best_keeps(table: FiniteTable) -> tuple[list[Fraction], dict[Sequence[int], int]]:
    """E(0) to E(dice), and how many of each roll's best dice to keep."""
    means, counts = [Fraction(0)], dict[Sequence[int], int]()
    sign, sides = table.nodes.sign, table.sides
    for dice in range(1, table.dice + 1):
        # Whole numbers over one denominator are several times faster than fractions.
        scale = sides ** (dice * (dice - 1) // 2)
        scaled, total = [int(mean * scale) for mean in means], 0
        for roll in table.rolls_of(dice):
            sums = accumulate(table.die[face - 1] for face in table.faces[roll])
            best, counts[table.faces[roll]] = max(
                (sign * (kept * scale + scaled[dice - count]), count)
                for count, kept in enumerate(sums, 1)
            )
            total += sign * best * int(table.turn.weight[roll])
        means.append(Fraction(total, scale * sides**dice))
    return means, counts


def solve(table: FiniteTable) -> PointsSolution:
    mean = best_keeps(table)[0][-1]
    return PointsSolution(float(mean), mean, 0.0)
