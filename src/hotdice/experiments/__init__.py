"""A study's files, and the jobs that they call for."""
