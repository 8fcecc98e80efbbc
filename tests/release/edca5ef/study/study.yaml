title: Kitchen table dice
description: Five small games, and a few ways to play them.
order: [low, dash]
