# yaml-language-server: $schema=../rules.schema.json
name: Sprint
family: press-your-luck
dice: 3
combos:
  six: {faces: [6], points: 3}
  pair: {alike: [2], points: 2}
  run: {faces: [1, 2, 3], points: 6}
target: 30
ending: last-turn
