"""Slow, plain answers to check the engines against. It shares only the rule models with them."""
