name: Dash
family: press-your-luck
dice: 3
sides: 4
combos:
  one: {faces: [1], points: 1}
  pair: {alike: [2], points: {3: 2, 4: 3}, hot: true}
  run: {faces: [1, 2, 3], points: 5, must_roll: true}
min_bank: 2
target: 12
ending: last-turn
