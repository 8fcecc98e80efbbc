"""Optimal play to win a whole race. Read `equilibrium.py` first."""
