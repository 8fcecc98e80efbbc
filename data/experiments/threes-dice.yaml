title: Threes with more or fewer dice
question: How much does each further die add to the score, and to the last seat's edge?
games: threes
sweep: {dice: {from: 1, to: 7}}
players: [1, 2]
