name: Low
family: keep-and-reroll
dice: 2
sides: 4
goal: lowest
