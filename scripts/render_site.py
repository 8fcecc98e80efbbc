"""Fill the pages, render them with Quarto, and put them in place of the last site."""

from hotdice.report.site import build_site
from hotdice.workflow.manifest import Manifest
from hotdice.workflow.step import step

if __name__ == "__main__":
    with step(__doc__) as given:
        jobs = Manifest.read(given.layout).exports
        exports = {game: given.layout.archive(job) for game, job in jobs.items()}
        build_site(given.study, given.layout, exports, given.cores)
