title: My dice study
description: A small game, a strategy for it, and an experiment.
