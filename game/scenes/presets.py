"""# SHIM"""

from game.scenes.sandbox.presets import PresetsScene as PresetsScene
