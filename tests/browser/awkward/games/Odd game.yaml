name: '<img src=x onerror=alert(1)> *"Hot"* {{< meta lang >}} $x$ #dice `''@a [b](c)'
family: press-your-luck
dice: 3
sides: 4
combos:
  "<i>one</i>": {faces: [1], points: 1}
  pair: {alike: [2], points: 2, hot: true}
  run: {faces: [2, 3, 4], points: 4, must_roll: true}
target: 12
ending: last-turn
