title: Busche and Neller, optimal play of Farkle (2017)

claims:
  - claim: The fairest head start for the second player
    games: farkle
    published: 200
    sql: >-
      SELECT arg_min(head_start, abs(share - 0.5)) AS ours FROM head_starts WHERE game = 'farkle'
