name: =SUM(1,2)
family: keep-and-reroll
dice: 3
sides: 8
values: {1: -2}
goal: highest
