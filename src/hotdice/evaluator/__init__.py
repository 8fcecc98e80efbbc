"""Exact results of any strategies."""
