title: Kitchen table dice
description: Three small games, and a few ways to play them.
order: [low, dash]
quick: [low]
