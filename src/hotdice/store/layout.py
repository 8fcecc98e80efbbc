"""Where things are in a results folder."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Layout:
    root: Path

    @property
    def database(self) -> Path:
        return self.root / "results.duckdb"

    @property
    def site(self) -> Path:
        return self.root / "site"

    @property
    def front_page(self) -> Path:
        return self.site / "index.html"

    @property
    def work(self) -> Path:
        """What only the workflow reads."""
        return self.root / "work"

    @property
    def pages(self) -> Path:
        return self.work / "pages"

    def table(self, table: str, job: str) -> Path:
        return self.root / "tables" / table / f"{job}.parquet"

    def log(self, job: str) -> Path:
        return self.root / "logs" / f"{job}.log"

    def spec(self, job: str) -> Path:
        return self.work / "jobs" / f"{job}.json"

    def archive(self, job: str) -> Path:
        return self.work / "play" / f"{job}.zip"

    def stamp(self, step: str) -> Path:
        return self.work / "stamps" / step


def layout_for(quick: bool) -> Layout:
    return Layout(Path("results", "quick") if quick else Path("results"))
