title: Greed to other targets
question: Does a longer game make up for going second?
games: greed
sweep: {target: [10, 20, 35, 50, 100]}
players: 2
