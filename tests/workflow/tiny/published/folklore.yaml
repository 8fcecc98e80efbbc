title: Folklore
claims:
  - claim: One die of four sides is worth this
    games: ["low[dice=1]"]
    published: 5/2
    sql: SELECT fraction AS ours FROM solutions WHERE game = 'low[dice=1]'
