title: When to stop
question: Is a fixed limit good enough?
games: dash
strategies:
  - steady: {limit: {from: 3, to: 7, step: 2}, dice: [0, 1]}
  - choosy: {limits: 2/5/8, heat: false, mood: bold, die: 0.75}
positions:
  - {roll: 1-4-4}
  - {roll: 1-4, turn: 3, hot: [4], scores: [2, 7], players: 2}
n: 4,000
seed: 1
extras: [advisor]
