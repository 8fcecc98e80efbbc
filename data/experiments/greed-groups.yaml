title: Greed for three to five
question: >-
  Four or five players are beyond the solver's reach. Which strategy does best against a table of
  strong players, and what is each seat worth?
games: greed
players: [3, 4, 5]
opponent: near-best
strategies:
  - near-best
  - duel-the-leader: {handicap: [0, 15]}
  - watch-the-scores: {points: 10/35/200, die: 10, lead: 15, more: 15}
  - optimal-points
n: 10,000
seed: 2023
