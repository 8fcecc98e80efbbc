# What every game gets, whether or not an experiment names it. Slow jobs have priority.


rule solve:
    """Best play for points, and the odds."""
    output:
        pipeline.outputs("solve"),
    log:
        pipeline.log("solve"),
    priority: 2
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
    shell:
        RUN_JOB


rule win:
    """Best play to win, for one number of players."""
    output:
        pipeline.outputs("win"),
    log:
        pipeline.log("win"),
    priority: 5
    threads: pipeline.threads("win")
    resources:
        mem_mb=4000,
        runtime=240,
    shell:
        RUN_JOB


rule thumb:
    """Rules of thumb for one aim."""
    output:
        pipeline.outputs("thumb"),
    log:
        pipeline.log("thumb"),
    priority: 4
    threads: 1
    resources:
        mem_mb=2000,
        runtime=120,
    shell:
        RUN_JOB


rule profile:
    """Game length, comebacks, and skill against luck."""
    output:
        pipeline.outputs("profile"),
    log:
        pipeline.log("profile"),
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
    shell:
        RUN_JOB


rule export:
    """Tables for the advisor and the practice game."""
    output:
        pipeline.outputs("export"),
    log:
        pipeline.log("export"),
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
    shell:
        RUN_JOB


rule example:
    """A published game, replayed through the rules."""
    output:
        pipeline.outputs("example"),
    log:
        pipeline.log("example"),
    threads: 1
    resources:
        mem_mb=1000,
        runtime=5,
    shell:
        RUN_JOB
