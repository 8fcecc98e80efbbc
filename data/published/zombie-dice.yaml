title: minhvdq, optimal play of Zombie Dice with yellow dice
url: https://github.com/minhvdq/ZD_ProfNeller

claims:
  - claim: The first of two perfect players wins
    games: zombie-dice-yellow
    published: 0.4701346
    sql: >-
      SELECT share AS ours FROM wins WHERE game = 'zombie-dice-yellow' AND players = 2 AND seat = 1
    if_corrected: >-
      The two agree to five decimals. We have not found why they differ after that, so either may be
      the one that is off.
