title: One turn of Greed with two dice
question: When should you stop, and what should you keep?
games: greed-two-dice
strategies:
  - optimal-points
  - never-bank
  - bank-at: {points: {from: 1, to: 25}}
  - bank-after: {rolls: {from: 1, to: 10}}
  - bank-by-dice: {points: 2/10}
  - leave-combos: {points: 2/10, die: 1}
  - hot-hand: {points: 2/10}
  - gamblers-fallacy: {points: 2/10}
n: 100,000
seed: 2023
