import hotdice


# Solve, evaluate and simulate → Parquet → DuckDB → Polars and Altair → a Quarto site.
include: hotdice.RULES


rule all:
    default_target: True
    input:
        SITE,
