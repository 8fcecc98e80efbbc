"""One turn of a race, solved for given payoffs. Read `sweep.py` first."""
