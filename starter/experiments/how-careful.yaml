title: How careful should you be?
question: Does it help to count the dice before you decide to bank?
games: sprint
players: [1, 2]
strategies:
  - optimal-points
  - careful: {per_die: {from: 1, to: 6}}
  - bank-at: {points: [3, 5, 8]}
n: 100,000
seed: 1
