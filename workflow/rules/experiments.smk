# Experiments fan out over games and strategies, and large simulations over shards too. The strategy
# `built_in` stands for all of hotdice's own that an experiment plays, and `league_all` for a league's.


rule evaluate:
    """Exact results."""
    input:
        pipeline.distrust,
        rules=ancient(pipeline.files("evaluate", "rules")),
        experiment=ancient(pipeline.files("evaluate", "experiment")),
        strategies=pipeline.files("evaluate", "strategies"),
        solved=pipeline.solved("evaluate"),
    output:
        pipeline.tables(
            "evaluate.{experiment}.{game}.{strategy}",
            "turns turn_pdf turn_losses matches responses match_losses league",
        ),
    log:
        pipeline.layout.log("evaluate.{experiment}.{game}.{strategy}"),
    priority: 3
    resources:
        mem_mb=4000,
        runtime=120,
    params:
        job=pipeline.job("evaluate"),
        files=pipeline.paths("evaluate"),
        code=pipeline.code,
    shell:
        _RUN_JOB + " --solved {input.solved:q}"


rule simulate:
    """One shard of the simulated results."""
    input:
        pipeline.distrust,
        rules=ancient(pipeline.files("simulate", "rules")),
        experiment=ancient(pipeline.files("simulate", "experiment")),
        strategies=pipeline.files("simulate", "strategies"),
        solved=pipeline.solved("simulate"),
    output:
        pipeline.tables(
            "simulate.{experiment}.{game}.{strategy}.{shard}",
            "turn_counts match_counts league_counts samples notes",
        ),
    log:
        pipeline.layout.log("simulate.{experiment}.{game}.{strategy}.{shard}"),
    priority: 2
    threads: pipeline.threads("simulate")
    resources:
        mem_mb=2000,
        runtime=240,
    params:
        job=pipeline.job("simulate"),
        files=pipeline.paths("simulate"),
        code=pipeline.code,
    shell:
        _RUN_JOB + " --solved {input.solved:q}"


rule advise:
    """The positions that an experiment lists."""
    input:
        pipeline.distrust,
        rules=ancient(pipeline.files("advise", "rules")),
        experiment=ancient(pipeline.files("advise", "experiment")),
        solved=pipeline.solved("advise"),
    output:
        pipeline.tables(
            "advise.{experiment}.{game}",
            "advice",
        ),
    log:
        pipeline.layout.log("advise.{experiment}.{game}"),
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        job=pipeline.job("advise"),
        files=pipeline.paths("advise"),
        code=pipeline.code,
    shell:
        _RUN_JOB + " --solved {input.solved:q}"


rule catalog:
    """The study's games, experiments and published results."""
    input:
        pipeline.distrust,
    output:
        pipeline.tables(
            "catalog",
            "games experiments experiment_games entries parameters sources "
            "published_pdf",
        ),
    log:
        pipeline.layout.log("catalog"),
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        job=pipeline.job("catalog"),
        files=pipeline.paths("catalog"),
        code=pipeline.code,
    shell:
        _RUN_JOB
