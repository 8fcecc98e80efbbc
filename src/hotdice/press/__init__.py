"""The press-your-luck family."""
