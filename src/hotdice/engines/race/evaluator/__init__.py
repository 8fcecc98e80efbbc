"""Exact results of any policies in a race. Read `turn.py` first, and then `game.py`."""
