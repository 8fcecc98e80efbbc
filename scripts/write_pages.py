"""Write the Quarto project: pages, charts, downloads and the advisor's tables."""

from hotdice.report.site import write_project
from hotdice.workflow.manifest import Manifest
from hotdice.workflow.step import step

if __name__ == "__main__":
    with step(__doc__) as given:
        exports = Manifest.read(given.layout).exports
        write_project(given.study, given.layout, exports)
