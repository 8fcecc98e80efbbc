"""A study's files, and the plan of jobs that they call for."""
