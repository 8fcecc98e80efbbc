# Experiments fan out over game × strategy, and large simulations over shards too.


rule evaluate:
    """One strategy's exact results."""
    output:
        pipeline.outputs("evaluate"),
    log:
        pipeline.log("evaluate"),
    priority: 1
    threads: 1
    resources:
        mem_mb=4000,
        runtime=120,
    shell:
        RUN_JOB


rule simulate:
    """One shard of its simulated results."""
    output:
        pipeline.outputs("simulate"),
    log:
        pipeline.log("simulate"),
    threads: pipeline.threads("simulate")
    resources:
        mem_mb=2000,
        runtime=240,
    shell:
        RUN_JOB


rule league:
    """A round robin, exactly."""
    output:
        pipeline.outputs("league"),
    log:
        pipeline.log("league"),
    priority: 3
    threads: 1
    resources:
        mem_mb=4000,
        runtime=120,
    shell:
        RUN_JOB


rule pair:
    """One shard of a pairing that must be simulated."""
    output:
        pipeline.outputs("pair"),
    log:
        pipeline.log("pair"),
    threads: pipeline.threads("pair")
    resources:
        mem_mb=2000,
        runtime=240,
    shell:
        RUN_JOB


rule advise:
    """The positions that an experiment lists."""
    output:
        pipeline.outputs("advise"),
    log:
        pipeline.log("advise"),
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
    shell:
        RUN_JOB


rule catalog:
    """The study's games, experiments and published results."""
    output:
        pipeline.outputs("catalog"),
    log:
        pipeline.log("catalog"),
    threads: 1
    resources:
        mem_mb=1000,
        runtime=5,
    shell:
        RUN_JOB
