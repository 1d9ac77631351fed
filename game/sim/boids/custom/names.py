"""The names under which users' rules are tuned and saved."""

import re
from collections.abc import Iterable

from game.sim.base import version_1

# A rule cannot have the name of a setting of the first release. It may have the name of a later setting, and then
# hides it, so that a new release never changes a rule's name.
RESERVED_NAMES = {*version_1.FIELDS["Species"].split()[2:], *version_1.FIELDS["WorldSettings"].split()}


def usual_name(kind: type) -> str:
    """The name that a rule of this class gets if it is free: `SeekCentre` is `seek_centre`."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", kind.__name__).lower()


def name_for(rule: object, taken: Iterable[str]) -> str:
    """The first free name of `seek_centre`, `seek_centre_2`, and so on."""
    stem = usual_name(type(rule))
    used = {*taken, *RESERVED_NAMES}
    return next(name for k in range(1, len(used) + 2) if (name := stem if k == 1 else f"{stem}_{k}") not in used)


def names_for(rules: Iterable[object]) -> list[str]:
    """The names that these rules get when they are added to a new world, in order."""
    names: list[str] = []
    for rule in rules:
        names.append(name_for(rule, names))
    return names
