"""Published figures beside ours, with a verdict that is computed."""

import re
from fractions import Fraction
from pathlib import Path

import numpy as np
import polars as pl
from scipy.stats import chi2

from hotdice.engine.rows import Findings, Row
from hotdice.errors import HotdiceError
from hotdice.experiments.files import Claim, Publication
from hotdice.store.reading import Queries
from hotdice.yamlfile import read_model, yaml_files

REPRODUCED, SAMPLING, CORRECTED = "reproduced", "within sampling error", "corrected"
STANDARD_ERRORS = 3
LEAST_EXPECTED = 10  # scores in the upper tail are pooled until this many are expected


def residuals(db: Queries, source: str, experiment: str, strategy: str) -> pl.DataFrame:
    """A published table's counts against a strategy's, with rare scores pooled."""
    cells = db.sql(
        """
        WITH theirs AS (SELECT game, score, games FROM published_pdf WHERE source = $source),
             ours AS (SELECT score, chance FROM turn_pdf WHERE experiment = $experiment
                      AND strategy = $strategy AND game IN (SELECT game FROM theirs))
        SELECT score, coalesce(games, 0) AS observed,
               coalesce(chance, 0) * (SELECT sum(games) FROM theirs) AS expected
        FROM theirs FULL JOIN ours USING (score) ORDER BY score""",
        source=source,
        experiment=experiment,
        strategy=strategy,
    )
    enough = pl.col("expected").cum_sum(reverse=True) >= LEAST_EXPECTED
    last = cells.filter(enough)["score"].max()
    return (
        cells.group_by(pl.col("score").clip(upper_bound=last), maintain_order=True)  # type: ignore[arg-type]
        .sum()
        .filter(pl.col("observed") + pl.col("expected") > 0)
        .with_columns(z=(pl.col("observed") - pl.col("expected")) / pl.col("expected").sqrt())
    )


def fit_tables(db: Queries) -> Findings:
    candidates = db.sql("""
        SELECT source, experiment, game, strategy,
               (sum(score * games) / sum(games) - mean) / (sd / sqrt(sum(games))) AS mean_z
        FROM published_pdf JOIN turns USING (game)
        GROUP BY source, experiment, game, strategy, mean, sd ORDER BY ALL""")
    rows = []
    for row in candidates.to_dicts():
        z = residuals(db, row["source"], row["experiment"], row["strategy"])["z"].to_numpy()
        statistic, freedom = float(np.square(z).sum()), len(z) - 1
        rows.append(
            row
            | {"chi_square": statistic, "freedom": freedom, "p_value": chi2.sf(statistic, freedom)}
        )
    return {"fits": rows}


def judge_claims(db: Queries, study: Path) -> Findings:
    built, rows = set(db.sql("SELECT game FROM games")["game"]), []
    for source, path in yaml_files(study / "published").items():
        for place, claim in enumerate(read_model(path, Publication).claims, 1):
            if set(claim.games) <= built:
                try:
                    rows.append(
                        {"source": source, "place": place, **judge(claim, db.sql(claim.sql))}
                    )
                except HotdiceError as error:
                    raise HotdiceError(f"{path}: claim {place}: {error}") from None
    return {"claims": rows}


def judge(claim: Claim, answer: pl.DataFrame) -> Row:
    needed = {"ours"} if claim.published else {"ours", "holds"}
    if answer.height != 1 or not needed <= set(answer.columns) or None in answer.row(0):
        raise HotdiceError(f"its sql must give one row with {' and '.join(sorted(needed))}.")
    found = answer.row(0, named=True)
    if claim.published:
        ours, verdict, why = _compare(claim.published, found["ours"], found.get("stderr"))
    else:
        ours, verdict, why = str(found["ours"]), REPRODUCED if found["holds"] else CORRECTED, ""
    reason = [why, claim.note, claim.if_corrected if verdict == CORRECTED else None]
    return {
        "claim": claim.claim,
        "published": claim.published,
        "ours": ours,
        "verdict": verdict,
        "reason": " ".join(filter(None, reason)),
    }


def _compare(published: str, ours: object, stderr: float | None) -> tuple[str, str, str]:
    """A decimal counts to the digits printed; a fraction or a whole number must be exact."""
    figure = re.fullmatch(r"(-?\d+(?:/\d*[1-9]\d*|\.(\d+))?)(%?)", published.replace(",", ""))
    if not figure:
        raise HotdiceError(f"published: '{published}' is not a number, fraction or percentage.")
    scale, digits = 100 if figure[3] else 1, len(figure[2] or "")
    try:
        value = Fraction(str(ours)) * scale
    except ValueError:
        raise HotdiceError(f"its sql gives '{ours}', which is not a number.") from None
    gap = abs(value - Fraction(figure[1]))
    if isinstance(ours, str | int) and not digits:
        shown, allowed = str(ours), Fraction(0)
        # Over the published denominator, a slip in the numerator is plain to see.
        denominator = int(figure[1].partition("/")[2] or 1)
        if gap and denominator > 1 and (value * denominator).denominator == 1:
            shown = f"{value * denominator}/{denominator}"
    else:
        shown = (
            f"{float(value):.{min(digits + 3, 9) if digits else 6}f}".rstrip("0").rstrip(".")
            + figure[3]
        )
        allowed = Fraction(1, 2 * 10**digits) if digits else Fraction(1, 10**9)
    if gap <= allowed:
        return shown, REPRODUCED, ""
    if not stderr:
        return shown, CORRECTED, ""
    errors = float(gap) / (stderr * scale)
    verdict = SAMPLING if gap - allowed <= STANDARD_ERRORS * stderr * scale else CORRECTED
    return shown, verdict, f"The difference is {errors:.1f} standard errors."
