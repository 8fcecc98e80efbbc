name: Dash
extends: pig
target: 10
