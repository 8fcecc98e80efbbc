"""Render the Quarto project, and put it in place of the last site."""

from hotdice.report.rendering import render_site
from hotdice.workflow.step import step

if __name__ == "__main__":
    with step(__doc__) as given:
        render_site(given.layout)
