title: Tiny
quick: [low]
