"""From rules of any format to the model that the engines read."""

from typing import Any

from hotdice.model.game import Model
from hotdice.rules.format import KeepRules, PressRules
from hotdice.rules.keep import compile_keep
from hotdice.rules.loading import Rules
from hotdice.rules.press import compile_press
from hotdice.rules.python_graph import compile_python


def compile_rules(rules: Rules) -> Model[Any]:
    if isinstance(rules, KeepRules):
        return compile_keep(rules)
    if isinstance(rules, PressRules):
        return compile_press(rules)
    return compile_python(rules)
