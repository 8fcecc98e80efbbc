title: One turn of Pig
question: Is twenty the number to hold at?
games: pig
strategies:
  - bank-at: {points: {from: 10, to: 30}}
