games: debt
strategies: [echo]
positions:
  - {roll: 1-2-4, turn: 2, busts: 1}
n: 70,000
shards: 2
