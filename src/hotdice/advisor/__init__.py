"""Advice on a roll or a position, for any game, from what the solver says each play is worth."""
