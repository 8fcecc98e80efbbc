"""A race's findings and rules of thumb, as rows of the result tables. Read `survey.py` first."""
