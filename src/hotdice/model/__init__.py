"""What a game is: a turn graph and a match. Plain Python and NumPy, with no Numba."""
