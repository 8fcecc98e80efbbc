# Snakemake finds this profile by itself, since it lies beside the Snakefile.

# A file's name holds the hash of all that it depends on, so nothing else need be compared.
rerun-triggers: [mtime]
drop-metadata: true
rerun-incomplete: true
# The pipeline takes a lock of its own, which the system releases even after a crash.
nolock: true
scheduler: greedy
quiet: [host, reason]
show-failed-logs: true
