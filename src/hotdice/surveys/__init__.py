"""What there is to say about a game and its play, as table rows and plain words."""
