"""Strategies: how they are defined, found, given parameters and handed to an engine."""
