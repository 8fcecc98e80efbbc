name: Debt
extends: dash
weights: [1, 2, 1.5, 1]
combos:
  pair: null
  six: {dice: 2, total: 6, points: sum}
  blank: {nothing: 3, points: 1}
opening: 3
bust_penalty: {1: 1}
bust_streak: {busts: 2, penalty: 2}
ending: first-to-target
