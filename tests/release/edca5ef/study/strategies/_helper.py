def deficit(turn):
    return max(0, turn.best_rival - turn.score)
