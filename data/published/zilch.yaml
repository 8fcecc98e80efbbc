title: Busche, Zilch
url: https://www.mattbusche.org/blog/article/zilch/

claims:
  - claim: Best long-run points a turn
    games: zilch
    published: 620.855
    sql: SELECT mean AS ours FROM solutions WHERE game = 'zilch'
