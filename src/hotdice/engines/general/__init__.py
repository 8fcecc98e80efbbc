"""The general engine: any turn with any match. It is the default, and specifies the fast paths.

A game is treated as a turn-based stochastic game (Shapley, 1953). With one player, that is a
Markov decision process. Read the modules in this order:

| module | job |
|---|---|
| `steps.py` | says what can follow each step of a game |
| `listing.py` | lists the game's states into flat arrays |
| `iteration.py` | solves those arrays by value iteration |
| `solving.py` | lists more and more of a game, until the answer is close enough |
| `players.py` | asks a strategy which option it takes |
| `simulator.py` | plays games at random through the same arrays |
| `engine.py`, `survey.py` | join these behind the `Engine` protocol |

It may import `model`, `rules` and the shared modules of `engines`, and no other engine.
"""
