"""# SHIM"""

from game.scenes.common.backdrop import Backdrop as Backdrop
