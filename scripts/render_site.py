"""Fill the pages, render them with Quarto, and put them in place of the last site."""

import json
from argparse import ArgumentParser
from pathlib import Path

from hotdice.study.workflow.startup import collect_seldom, end_quietly_on_interrupt

# The processes that fill pages import this file again, and so get the same setting.
end_quietly_on_interrupt()


def main() -> None:
    collect_seldom()
    from hotdice.report.site import build_site
    from hotdice.study.store.layout import Layout
    from hotdice.study.workflow.failure import exiting

    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--study", type=Path, required=True)
    parser.add_argument("--results", type=Path, required=True)
    parser.add_argument("--part", action="store_true", help="for `build --only`")
    parser.add_argument("--advisor", type=json.loads, default={}, help="its tables, by game")
    parser.add_argument("--cores", type=int, default=1)
    given = parser.parse_args()
    exports = {game: Path(file) for game, file in given.advisor.items()}
    with exiting():
        build_site(given.study, Layout(given.results), exports, given.cores, given.part)


if __name__ == "__main__":
    main()
