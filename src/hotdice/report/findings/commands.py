"""The commands that pages print, quoted so that a shell runs them as they stand."""

import shlex
from collections.abc import Sequence


def replay_command(game: str, strategies: Sequence[str], seed: int) -> str:
    return _command("replay", [game, *strategies], ["--seed", str(seed), "--number", "1"])


def grade_command(game: str) -> str:
    return _command("grade", [game, "FILE"], [])


def _command(name: str, arguments: Sequence[str], options: Sequence[str]) -> str:
    if any(argument.startswith("-") for argument in arguments):
        # After `--`, an id that begins with a dash is not taken for an option.
        return shlex.join(["hotdice", name, *options, "--", *arguments])
    return shlex.join(["hotdice", name, *arguments, *options])
