name: House Dash
extends: dash
target: 6
ending: equal-turns
ties: earlier
head_start: [0, 1]
hot_dice: must-roll
labels: {1: gem}
events:
  twos: {faces: [2, 2, 2], effect: wipe}
bust_penalty: {1: 1}
floor: -1
