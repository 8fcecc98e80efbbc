"""Best play, for points and to win. `plain` is the specification, and the rest are fast paths."""
