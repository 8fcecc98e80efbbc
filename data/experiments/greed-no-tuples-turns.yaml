title: One turn of Greed without tuples
question: When should you stop, and what should you keep?
games: greed-no-tuples
strategies:
  - optimal-points
  - never-bank
  - bank-at: {points: {from: 1, to: 40}}
  - bank-after: {rolls: {from: 1, to: 10}}
  - bank-by-dice: {points: 5/10/20/50}
  - leave-combos: {points: 5/10/20/50, die: 2}
  - hot-hand: {points: 5/10/20/50}
  - gamblers-fallacy: {points: 5/10/20/50}
n: 100,000
seed: 2023
