title: The league of Greed with two dice
question: Which strategy wins the race for two?
games: greed-two-dice
players: 2
league: true
strategies:
  - optimal-win
  - optimal-points
  - watch-the-scores: {points: 2/10, die: 1}
  - chase: {base: 5}
  - leave-combos: {points: 2/10, die: 1}
  - bank-by-dice: {points: 2/10}
  - bank-at: {points: 5}
  - bank-after: {rolls: 1}
n: 10,000  # Every share is exact, so the simulation is only a check.
seed: 2023
