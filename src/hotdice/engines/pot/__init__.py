"""The fast path for pots, in which each player has one turn. Read `table.py`, then `solver.py`.

It is fast because a round can be solved by backward induction over the seats, and because the
order of the earlier scores does not matter.

| part | job |
|---|---|
| `table.py`, `boards.py` | the turn's nodes, and the scores that a seat can face |
| `sweep.py`, `best_mean.py`, `solver.py` | optimal play, for points and to win |
| `seat.py`, `optimal.py` | how kernels ask a policy, and the solver's policies |
| `turn_evaluator.py`, `game_evaluator.py`, `simulator.py` | the results of any policies |
| `advisor.py`, `export.py` | the values of one position's plays, and tables for the browser |
| `survey.py` and the other modules | findings and rules of thumb, for the site |
| `engine.py` | joins these behind the `Engine` protocol |
"""
