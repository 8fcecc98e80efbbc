"""Reading the examples out of the docs, and following the tutorial's."""

import re
import shlex
from typing import NamedTuple

from hotdice.paths import HOME

TUTORIAL = HOME / "docs/tutorial.md"
BLOCK = re.compile(r"(?:`([^`\n]+)`:\n\n)?^(```+)(\w*)\n(.*?)^\2$", re.MULTILINE | re.DOTALL)


class Block(NamedTuple):
    file: str  # named at the end of the sentence before it, if at all
    language: str
    text: str

    @property
    def commands(self):
        lines = self.text.splitlines() if self.language == "console" else []
        return [shlex.split(line[2:], comments=True) for line in lines if line.startswith("$ ")]


def blocks(page):
    found = BLOCK.findall(page.read_text(encoding="utf-8"))
    return [Block(file, language, text) for file, _, language, text in found]


def follow_tutorial(folder, hotdice, python):
    """Save its files and run its examples, in order. Returns the folder that it ends in."""
    for block in blocks(TUTORIAL):
        if block.file:
            (folder / block.file).write_text(block.text)
        elif block.language == "python":
            (folder / "example.py").write_text(block.text)
            python(folder, "example.py")
        for program, *words in block.commands:
            if program == "cd":
                folder /= words[0]
            elif words != ["serve"]:  # That runs until it is stopped.
                assert program == "hotdice"
                hotdice(folder, *words)
    return folder
