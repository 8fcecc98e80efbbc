title: The league of Greed without tuples
question: Which strategy wins the race for two?
games: greed-no-tuples
players: 2
league: true
strategies:
  - optimal-win
  - optimal-points
  - watch-the-scores: {points: 5/10/20/50, die: 2, more: 8}
  - chase: {base: 10}
  - leave-combos: {points: 5/10/20/50, die: 2}
  - bank-by-dice: {points: 5/10/20/50}
  - bank-at: {points: 10}
  - bank-after: {rolls: 2}
n: 10,000  # Every share is exact, so the simulation is only a check.
seed: 2023
