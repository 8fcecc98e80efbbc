title: A grid
question: =1+1 is no formula, so when should you bank?
games: dash
strategies:
  - steady: {points: [4, 8], rolls: {from: 1, to: 2}}
n: 200,000
seed: 1
