"""The upgrades that a player chooses between waves, and the pickups that appear during them."""

from typing import NamedTuple


class Perk(NamedTuple):
    """How an upgrade or a pickup is shown to the player."""

    title: str
    about: str
    icon: str


MOST_OF_EACH = 3
UPGRADES = {
    "wings": Perk("Swift wings", "Fly a tenth faster, and turn more sharply.", "plane"),
    "beak": Perk("Wide beak", "Catch Blue from farther away.", "plus"),
    "flock": Perk("Big flock", "Lead four more followers.", "flock"),
    "reload": Perk("Quick fling", "Your fling is ready a quarter sooner.", "reset"),
    "darts": Perk("Long fling", "Flung followers fly farther, and hit more easily.", "end"),
    "patience": Perk("Long combo", "The combo lasts longer, and climbs two higher.", "sparks"),
    "life": Perk("Extra life", "One more life, at once.", "star"),
    "lungs": Perk("Deep breath", "Every catch refills some of your boost.", "bolt"),
}
PICKUPS = {
    "shield": Perk("SHIELD", "Ram Green while it lasts", "star"),
    "double": Perk("DOUBLE", "Every point counts twice", "sparks"),
    "rally": Perk("RALLY", "A full flock, ready to fling", "flock"),
}
