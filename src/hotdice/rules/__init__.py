"""Rule files: their format, how they are found and read, and their rules in words."""

from hotdice.rules.format import BustStreak, Combo, KeepRules, PressRules, Rules
from hotdice.rules.loading import Game, game_files, load_game, with_rule
from hotdice.rules.schema import json_schema
from hotdice.rules.words import rules_in_words

__all__ = [
    "BustStreak",
    "Combo",
    "Game",
    "KeepRules",
    "PressRules",
    "Rules",
    "game_files",
    "json_schema",
    "load_game",
    "rules_in_words",
    "with_rule",
]
