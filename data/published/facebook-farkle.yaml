title: Busche, optimal play of Facebook Farkle
url: https://www.mattbusche.org/blog/article/optimal_farkle/

claims:
  - claim: The first of two perfect players wins
    games: facebook-farkle
    published: 53.487%
    sql: SELECT share AS ours FROM wins WHERE game = 'facebook-farkle' AND players = 2 AND seat = 1
