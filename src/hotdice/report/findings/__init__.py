"""From the result tables to findings: checks, verdicts, rankings and distributions."""
