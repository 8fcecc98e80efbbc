"""Strategies as the evaluator and the simulator ask them."""
