title: An almanac of dice
url: https://example.org/almanac
claims:
  - claim: The best mean turn of Gems
    games: gems
    published: 1.0
    sql: SELECT mean AS ours FROM solutions WHERE game = 'gems'
    note: In gems.
  - claim: The first of two perfect players wins Dash
    games: [dash]
    published: 75.0%
    sql: SELECT share AS ours FROM wins WHERE game = 'dash' AND players = 2 AND seat = 1
    if_corrected: The almanac guessed.
  - claim: A figure that comes from a sample
    games: low
    published: 3.30
    sql: SELECT mean AS ours, 0.3::DOUBLE AS stderr FROM solutions WHERE game = 'low'
  - claim: The example is legal
    games: dash
    sql: SELECT bool_and(legal) AS holds, count(*) AS ours FROM examples
table:
  game: low
  n: 1000
  pdf: {0: 0.1, 1: 0.2, 2: 0.2, 3: 0.15, 4: 0.15, 5: 0.1, 6: 0.1}
examples:
  - game: dash
    players: 2
    moves:
      - {roll: 2-4-4, keep: 4-4, points: 3}
      - {roll: 4, keep: 4, points: 6, bank: true}
      - {roll: 1-2-4, keep: 1, points: 1}
      - {roll: 2-3}
