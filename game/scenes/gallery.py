"""# SHIM"""

from game.scenes.common.cards.card import THUMBNAIL as THUMBNAIL
