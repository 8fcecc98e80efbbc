title: hotdice
description: Two dice games from two articles, solved exactly and checked by simulation.
order: [greed, threes, greed-two-dice, greed-no-sevens, greed-no-tuples, ten-thousand]
quick: [threes, greed]
