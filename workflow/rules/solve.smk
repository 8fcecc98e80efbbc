# Each game by itself. Slow jobs, and those that others wait for, have priority.


rule solve:
    """Best play for points, and the odds."""
    input:
        pipeline.distrust,
        rules=ancient(pipeline.files("solve", "rules")),
    output:
        pipeline.tables(
            "solve.{game}",
            "solutions odds survival thresholds leaves choices streaks "
            "bust_points stages keeps targets target_keeps",
        ),
        pipeline.layout.solved("{game}", 1),
    log:
        pipeline.layout.log("solve.{game}"),
    priority: 6
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        job=pipeline.job("solve"),
        files=pipeline.paths("solve"),
        code=pipeline.code,
    shell:
        _RUN_JOB


rule win:
    """Best play to win, for one number of players, or the reason that there is none."""
    input:
        pipeline.distrust,
        rules=ancient(pipeline.files("win", "rules")),
        solved=pipeline.solved("win"),
    output:
        pipeline.tables(
            "win.{game}.{players}",
            "wins unsolved lengths head_starts frontier pots opening_pdf "
            "deviations",
        ),
        pipeline.layout.solved("{game}", "{players}"),
    log:
        pipeline.layout.log("win.{game}.{players}"),
    priority: 5
    threads: pipeline.threads("win")
    resources:
        mem_mb=4000,
        runtime=240,
    params:
        job=pipeline.job("win"),
        files=pipeline.paths("win"),
        code=pipeline.code,
    shell:
        _RUN_JOB + " --solved {input.solved:q}"


rule thumb:
    """Rules of thumb."""
    input:
        pipeline.distrust,
        rules=ancient(pipeline.files("thumb", "rules")),
        strategies=pipeline.files("thumb", "strategies"),
        solved=pipeline.solved("thumb"),
    output:
        pipeline.tables(
            "thumb.{game}",
            "thumbs",
        ),
    log:
        pipeline.layout.log("thumb.{game}"),
    priority: 4
    resources:
        mem_mb=2000,
        runtime=120,
    params:
        job=pipeline.job("thumb"),
        files=pipeline.paths("thumb"),
        code=pipeline.code,
    shell:
        _RUN_JOB + " --solved {input.solved:q}"


rule profile:
    """Game length, comebacks, and skill against luck."""
    input:
        pipeline.distrust,
        rules=ancient(pipeline.files("profile", "rules")),
        strategies=pipeline.files("profile", "strategies"),
        solved=pipeline.solved("profile"),
    output:
        pipeline.tables(
            "profile.{game}",
            "profiles convergence streak_counts",
        ),
    log:
        pipeline.layout.log("profile.{game}"),
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        job=pipeline.job("profile"),
        files=pipeline.paths("profile"),
        code=pipeline.code,
    shell:
        _RUN_JOB + " --solved {input.solved:q}"


rule export:
    """Tables for the advisor and the practice game."""
    input:
        pipeline.distrust,
        rules=ancient(pipeline.files("export", "rules")),
        solved=pipeline.solved("export"),
    output:
        pipeline.layout.archive("{game}"),
    log:
        pipeline.layout.log("export.{game}"),
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        job=pipeline.job("export"),
        files=pipeline.paths("export"),
        code=pipeline.code,
    shell:
        _RUN_JOB + " --solved {input.solved:q}"


rule example:
    """Published games, replayed through the rules."""
    input:
        pipeline.distrust,
        rules=ancient(pipeline.files("example", "rules")),
    output:
        pipeline.tables(
            "example.{game}",
            "examples",
        ),
    log:
        pipeline.layout.log("example.{game}"),
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        job=pipeline.job("example"),
        files=pipeline.paths("example"),
        code=pipeline.code,
    shell:
        _RUN_JOB
