title: The league of Zilch
question: How much does it cost to play each turn for points, or by one limit?
games: zilch
players: 2
league: true
strategies:
  - optimal-win
  - optimal-points
  - bank-by-dice: {points: 300/300/400/1000/2900}
  - chase: {base: 400, pace: 20}
  - bank-at: {points: 400}
n: 50,000
seed: 2023
