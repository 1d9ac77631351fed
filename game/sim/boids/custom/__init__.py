"""Users' rules: subclasses of `game.Rule` that are added to a world from Python.

A rule never changes the world itself. What it asks for is gathered in an `Outcome`, and the tick carries that out once
all the rules have run. So an error in a rule leaves the world as it was, and the inspector can run a rule just to look.

- `running.py`: calls one rule. Start here.
- `action.py`: what a rule may return besides steering.
- `outcome.py`: what all the rules of a tick have asked for.
- `settings.py`, `memory.py`, `layer.py`: what a rule may declare in its class. The values are kept in the world's
  state, so they are rewound and saved with it.
- `records.py`: the numbers that a rule measures.
- `call.py`: the call that is under way, through which those four find their world.
- `names.py`, `mistakes.py`: what a rule is called, and what its author is told when it goes wrong.
"""
