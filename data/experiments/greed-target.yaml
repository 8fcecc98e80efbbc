title: Greed to other targets
question: Does a longer game make up for going second?
games: greed
sweep: {target: [10, 25, 50, 100, 150]}
players: 2
