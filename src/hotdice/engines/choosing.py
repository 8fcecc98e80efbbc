"""The one place that decides which engine plays a game."""

from hotdice.engines.general.engine import GeneralEngine
from hotdice.engines.pot.engine import PotEngine
from hotdice.engines.protocol import Engine
from hotdice.engines.race.engine import RaceEngine
from hotdice.errors import HotdiceError, blamed_on
from hotdice.rules import Game
from hotdice.rules.python import PythonRules

# The fast paths come first. The general engine accepts every game, and so is the default.
ENGINES: tuple[type[Engine], ...] = RaceEngine, PotEngine, GeneralEngine


def choose_engine(game: Game) -> Engine:
    kind = next(kind for kind in ENGINES if kind.accepts(game.rules))
    try:
        return kind(game)
    except HotdiceError as error:
        source = game.source
        if isinstance(game.rules, PythonRules) and not source.endswith(".py"):
            source = game.rules.code.path.name
        raise blamed_on(source, error) from None
