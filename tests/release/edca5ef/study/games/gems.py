from _bag import GEMS, SKULLS

from hotdice import Draw, Move, game


@game(name="Gems", target=5, ending="equal-turns", ties="play-on")
class Gems:
    """Draw two tokens from a bag. Each gem scores 1 and goes back in. A second skull is a bust."""

    start = 0

    def dice(self, skulls):
        return [Draw(2, {"gem": GEMS, "skull": SKULLS - skulls})]

    def moves(self, skulls, roll):
        if (skulls := skulls + roll.count("skull")) < 2:
            yield Move(points=roll.count("gem"), state=skulls, keep=roll)

    def describe(self, skulls):
        return ("no skulls", "one skull")[skulls]
