title: Neller, optimal play of Zombie Dice with yellow dice
url: https://github.com/minhvdq/ZD_ProfNeller

claims:
  - claim: The first of two perfect players wins
    games: zombie-dice-yellow
    published: 0.4701346
    sql: >-
      SELECT share AS ours FROM wins WHERE game = 'zombie-dice-yellow' AND players = 2 AND seat = 1
    if_corrected: >-
      That is the share in a game whose scores stop at 26, where the second player wins if both get
      there. Solving that game gives every published digit.
