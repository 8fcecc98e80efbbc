title: Our own rules
games: [gems, house]
players: 2
strategies: [fussy]
tune: ["steady:limit=2..6,dice=0"]
n: 2000
extras: none
