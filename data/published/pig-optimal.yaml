title: Neller and Presser, optimal play of Pig (2004)

claims:
  - claim: The first of two perfect players wins
    games: pig
    published: 53.06%
    sql: SELECT share AS ours FROM wins WHERE game = 'pig' AND players = 2 AND seat = 1
