title: hotdice
description: Two dice games from two articles, solved exactly and checked by simulation.
order: [greed, threes, greed-two-dice, greed-no-sevens, greed-no-tuples, ten-thousand]
quick: [threes, greed]
# The default build is the two articles' games. These join them in a full one.
full:
  - facebook-farkle
  - farkle
  - great-rolled-ones
  - hog
  - martian-dice
  - midnight
  - threes-street
  - two-dice-pig
  - zilch
  - zilch-league
  - zombie-dice-yellow
