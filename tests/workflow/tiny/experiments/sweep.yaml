games: low
sweep: {dice: [1, 3]}
strategies: keep-all
precision: 0.02
