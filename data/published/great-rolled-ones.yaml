title: PTP0411, optimal play of Great Rolled Ones
url: https://github.com/PTP0411/GreatRolledOne

claims:
  - claim: The first of two perfect players wins
    games: great-rolled-ones
    published: 0.449553413
    sql: >-
      SELECT share AS ours FROM wins WHERE game = 'great-rolled-ones' AND players = 2 AND seat = 1
  - claim: The same, with a head start of 3
    games: great-rolled-ones
    published: 0.495505
    sql: >-
      SELECT share AS ours FROM first_head_starts WHERE game = 'great-rolled-ones' AND head_start = 3
