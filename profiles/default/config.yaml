# `hotdice build` uses this profile, and so does `snakemake` at the top of a checkout.
rerun-incomplete: true
scheduler: greedy
quiet: [host]
show-failed-logs: true
