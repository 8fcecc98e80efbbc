"""The keep-and-reroll family."""
