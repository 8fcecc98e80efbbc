"""Monte Carlo simulation of a race. Read `turn.py` first, and then `game.py`."""
