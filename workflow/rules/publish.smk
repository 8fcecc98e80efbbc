# Snakemake deletes a rule's outputs before it runs the rule. These rules therefore output stamps,
# and the last good database and site stay in place until their replacements are whole.


rule load_database:
    """Join the Parquet files in DuckDB, and check each method against the others."""
    input:
        pipeline.table_files,
    output:
        touch(pipeline.stamp("database")),
    log:
        str(pipeline.layout.log("load_database")),
    threads: 1
    resources:
        mem_mb=4000,
        runtime=30,
    message:
        "Loading the database"  # in place of a list of every Parquet file
    shell:
        RUN_STEP


rule render_site:
    """Render the pages and printouts with Quarto."""
    input:
        pipeline.stamp("database"),
        pipeline.archives,
    output:
        touch(pipeline.stamp("site")),
    log:
        str(pipeline.layout.log("render_site")),
    threads: 1
    resources:
        mem_mb=2000,
        runtime=60,
    shell:
        RUN_STEP
