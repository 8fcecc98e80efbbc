"""How the kernels ask a policy in a race, and the solvers' own policies. Read `seat.py` first."""
