games: dash
players: 2
league: true
opponent: bank-at:points=6
strategies: [coin-flip, moody]
n: 500
