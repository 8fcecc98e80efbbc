title: The league of Greed without sevens
question: Which strategy wins the race for two?
games: greed-no-sevens
players: 2
league: true
strategies:
  - optimal-win
  - optimal-points
  - watch-the-scores: {points: 5/10/50/400, die: 3, more: 10}
  - chase: {base: 10}
  - leave-combos: {points: 5/10/50/400, die: 3}
  - bank-by-dice: {points: 5/10/50/400}
  - bank-at: {points: 10}
  - bank-after: {rolls: 2}
n: 10,000  # Every share is exact, so the simulation is only a check.
seed: 2023
