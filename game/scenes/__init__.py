"""The screens of the game. A scene connects the interface, the drawing and the simulation.

The arena, the particles and the terrarium have no code of their own. Each is a scenario file, and the sandbox scene
plays all three.

    To find              Read
    the boids arena      assets/scenarios/arena.toml
    the particles        assets/scenarios/particles.toml
    the terrarium        assets/scenarios/terrarium.toml
    the sandbox scene    game/scenes/sandbox/scene.py
    the bug problem      game/scenes/bugs/scene.py
    the menu             game/scenes/menu.py, with its entries in game/scenes/catalogue.py
    Presets              game/scenes/sandbox/presets.py
    the Library          game/scenes/library/scene.py
    Challenges           game/scenes/arcade/levels.py
    Score attack         game/scenes/arcade/score_attack.py
    the level editor     game/scenes/level_editor/scene.py

The base class is in game/scenes/scene.py, and `common/` holds the parts that two or more scenes use.
"""
