"""Advice on a roll or a position, in any game and for any number of players.

Read `advice.py` first: it ranks a roll's plays by a `Worth` (`worth.py`), which `races.py` or
`pots.py` supplies. For races, `last_turns.py` and `play_offs.py` need no solution of the whole
game, `certainty.py` finds the plays that decide the game, and `accuracy.py` bounds a solution's
error in one position. The scripts in `reports/assets/play/` do the same in the browser.
"""
