title: The league of Ten Thousand
question: Can a simple rule that watches the scores beat the best play for points?
games: ten-thousand
players: 2
league: true
strategies:
  - optimal-points
  - watch-the-scores: {points: 300/300/450/1000/3000/10000, die: 150, more: 500}
  - chase: {base: 400, pace: 20}
  - bank-at: {points: 400}
n: 50,000
seed: 2023
