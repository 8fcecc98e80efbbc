games: low
players: [1, 2]
sweep: {dice: [2]}
strategies:
  - under: {limit: {from: 1, to: 2}}
precision: 0.02
seed: 3
extras: none
