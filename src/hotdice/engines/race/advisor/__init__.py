"""What the plays of one position of a race are worth. Read `valuation.py` first.

`last_turns.py` and `play_offs.py` need no solution of the whole game. `certainty.py` finds the
plays that decide the game, and `accuracy.py` bounds a solution's error in one position.
"""
