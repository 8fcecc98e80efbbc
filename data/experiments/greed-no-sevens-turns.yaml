title: One turn of Greed without sevens
question: When should you stop, and what should you keep?
games: greed-no-sevens
strategies:
  - optimal-points
  - never-bank
  - bank-at: {points: {from: 1, to: 40}}
  - bank-after: {rolls: {from: 1, to: 10}}
  - bank-by-dice: {points: 5/10/50/400}
  - leave-combos: {points: 5/10/50/400, die: 3}
  - hot-hand: {points: 5/10/50/400}
  - gamblers-fallacy: {points: 5/10/50/400}
n: 100,000
seed: 2023
