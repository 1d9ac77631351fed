"""SHIM"""

from game.ui.input.text_editor import LONGEST_ENTRY as LONGEST_ENTRY  # SHIM
