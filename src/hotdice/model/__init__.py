"""What a game is, in plain Python and NumPy: a turn graph, and a match made of such turns."""
