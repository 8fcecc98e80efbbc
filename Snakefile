# rule files, strategies, experiments
#   → solve / evaluate / simulate → Parquet → DuckDB → Polars, Altair → Quarto site
#
# Settings, given with --config: study (a folder) and mode (quick, default or full).


include: "workflow/rules/common.smk"
include: "workflow/rules/solve.smk"
include: "workflow/rules/experiments.smk"
include: "workflow/rules/publish.smk"


rule all:
    default_target: True
    input:
        pipeline.stamp("site"),
    localrule: True
