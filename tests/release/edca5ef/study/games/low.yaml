name: Low
family: keep-and-reroll
dice: 3
sides: 4
values: {3: 0}
goal: lowest
