title: Simple ways to play Threes
question: How much does a rule that you can remember cost against the best play?
games: threes
strategies:
  - optimal-points
  - keep-best
  - keep-all
  - keep-value: {value: [0, 1, 2, 4]}
  - keep-by-roll: {values: [1/1/2, 0/1/2, 0/1/1/2]}
  - keep-by-dice: {values: [2/1/1/0, 2/1/0/0]}
  - memory-aid: {ties: [keep, roll]}
  - all-or-best
  - memory-aid:totals=3/5/6/6,ties=roll
  - reroll-ones: {dice: [3, 3/5]}
positions:
  - {roll: 3-3-3-2-2}
  - {roll: 3-3-2-2-2}
  - {roll: 3-3-2-2-2, scores: 5}
  - {roll: 3-3-2-2-2, scores: 8}
n: 1,000,000
seed: 2012
