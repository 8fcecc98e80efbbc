"""What a game is, in plain Python and NumPy. Read `game.py` first: a game is a turn and a match.

| module | holds |
|---|---|
| `turn.py`, `dice.py`, `faces.py` | one turn as a graph, and its dice |
| `race.py`, `pot.py` | the two matches, which say what happens between turns |
| `referee.py` | a game that is played move by move |
| `views.py`, `race_view.py` | what strategies see |
| `results.py`, `rows.py`, `intervals.py` | questions, answers and their confidence intervals |

It imports no other package of hotdice.
"""
