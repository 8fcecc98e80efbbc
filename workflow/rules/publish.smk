# Snakemake deletes a rule's outputs before it runs the rule, and after a failure it marks an output
# with `update` as up to date. So `load_database` and `render_site` output stamps, and swap their work
# into place only when it is whole. The rules `database` and `page` make the real files targets.

# Snakemake would warn that those files appeared before their own rules ran. This filter goes first,
# since that of `hotdice build` prints the warnings that reach it.
_EXPECTED = re.compile("Warning: the following output files of rule (database|page) ")
logger.filters.insert(0, lambda record: not _EXPECTED.match(str(record.msg)))
_PART = "--part" if _only else ""


rule load_database:
    """Join the Parquet files in DuckDB, and check each method against the others."""
    input:
        _distrust,
        tables=_run.tables,
        study=_inputs_from("published", LOADING),
    output:
        _layout.loaded,
        summaries=[
            report(
                str(_layout.summary(table)),
                category="Tables",
                labels={"table": table},
            )
            for table in (
                "solutions",
                "wins",
                "turns",
                "matches",
                "league",
                "claims",
                "checks",
            )
        ],
    log:
        _layout.log("load_database"),
    resources:
        mem_mb=4000,
        runtime=30,
    params:
        code=_hash_of("published", DATABASE_CODE),
        grades=_run.grade_keys,
    message:
        "Loading the database"  # in place of a list of every Parquet file
    shell:
        "{PYTHON:q} -P {_SCRIPTS:q}/load_database.py {_STUDY:q} {_RESULTS:q} {_PART}"
        " --grades {params.grades} --summaries {output.summaries:q} <<< '{input.tables}' > {log:q}"


rule database:
    input:
        _layout.loaded,
    output:
        update(DATABASE),
    localrule: True
    shell:
        "touch -c {output:q}"


rule render_site:
    """Aggregate with Polars, draw with Altair, and render with Quarto."""
    input:
        DATABASE,
        advisor=list(_run.exports.values()),
        study=_inputs_from("pages", RENDERING),
    output:
        touch(_layout.rendered),
    log:
        _layout.log("render_site"),
    threads: min(4, available_cores())  # A cluster never starts a job that no node can hold.
    resources:
        mem_mb=4000,
        runtime=60,
    params:
        advisor=lambda _: json.dumps(_run.exports),
        settings=lambda _: _run.plan.settings.model_dump_json(),
        code=_hash_of("pages", SITE_CODE),
    shell:
        "{PYTHON:q} -P {_SCRIPTS:q}/render_site.py {_STUDY:q} {_RESULTS:q} {_PART}"
        " --advisor {params.advisor:q} --cores {threads} > {log:q}"


rule page:
    input:
        _layout.rendered,
    output:
        update(str(_layout.site / "{page}")),
    wildcard_constraints:
        page="|".join(map(re.escape, _PAGES)),
    localrule: True
    shell:
        "touch -c {output:q}"
