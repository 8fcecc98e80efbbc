games: [dash]
players: 2
strategies:
  - watchful:base=4
  - moody
opponent: racer:limit=5
league: true
n: 2000
seed: 2
extras: none
