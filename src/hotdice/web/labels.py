"""How accurate a solution is, as the advisor's label needs it."""

from hotdice.advisor.accuracy import solution_error
from hotdice.advisor.worth import basis_of
from hotdice.model.results import WinSolution


def label_of(summary: WinSolution) -> dict[str, object]:
    error = solution_error(summary)
    return {"basis": basis_of(error, summary.converged), "error": error}
