"""The plan in brief, on disk, so that scripts and cluster jobs need not work it out again."""

import json
from collections import defaultdict
from dataclasses import asdict, dataclass
from pathlib import Path

from hotdice.files import replacing
from hotdice.store.layout import Layout


@dataclass(frozen=True)
class Manifest:
    tables: dict[str, list[str]]  # by job
    heavy: list[str]  # the jobs that are worth several threads
    exports: dict[str, str]  # by game: the job that exports it
    stamps: dict[str, str]  # by step: its file's name, which holds a hash of its inputs

    def table_files(self, layout: Layout) -> dict[str, list[Path]]:
        files = defaultdict(list)
        for job, tables in self.tables.items():
            for table in tables:
                files[table].append(layout.table(table, job))
        return files

    def is_built(self, layout: Layout) -> bool:
        return layout.stamp(self.stamps["site"]).exists()

    def write(self, layout: Layout) -> None:
        with replacing(layout.work / "manifest.json") as temporary:
            temporary.write_text(json.dumps(asdict(self)))

    @classmethod
    def read(cls, layout: Layout) -> "Manifest":
        return cls(**json.loads((layout.work / "manifest.json").read_bytes()))
