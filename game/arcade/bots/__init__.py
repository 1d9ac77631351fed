"""Every scripted player. A bot gives the same commands as a person, so its run can be recorded and replayed.

- `chaser` chases prey and flees from hunters. It plays classic score attack, and some of the challenges.
- `onslaught` has a good and a random player of Onslaught.
- `versus` has the bots of Versus, in three strengths.
- `solvers` has a player for each built-in challenge that is played live.
- `builds` has the parts that solve each built-in building puzzle, in the form that `pieces` defines.
  Those of the last two chapters are in `fifth_chapter` and `sixth_chapter`.

To add a built-in level, put its file in `assets/challenges/`. The number that starts its name gives its place in the
order. Give it a player in `solvers` or a build in `builds`. `python -m game.cli.solve NAME` then writes its solution.
"""

REACTION = 10  # ticks between a bot's decisions
