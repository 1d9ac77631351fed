"""How a setting is declared: once, as a field of a frozen dataclass.

Panels, tooltips, `--set`, scenario files, validation and the reference in the docs all read these declarations.
"""

import dataclasses
import functools
import numbers
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, Self, TypeVar, cast

import numpy as np

from game.sim.base.errors import InputError, brief, unknown

Value = bool | int | float | str
V = TypeVar("V", bool, int, float, str)

_SWITCH_WORDS = {
    "true": True,
    "on": True,
    "yes": True,
    "1": True,
    "false": False,
    "off": False,
    "no": False,
    "0": False,
}


@dataclass(frozen=True)
class Setting:
    """The declaration of one setting. Its default decides its kind: switch, number, choice or `#RRGGBB` colour."""

    name: str
    default: Value
    help: str
    low: float = 0
    high: float = 1
    unit: str = ""
    group: str = ""  # the heading that a panel shows it under
    live: bool = True  # False: it takes effect at the next reset
    choices: tuple[str, ...] = ()
    curved: bool = False  # its range is wide, so its slider gives more room to the low values
    only_in: int | None = None  # 2 or 3, if it only applies to worlds with that many dimensions
    caption: str = ""  # the label that a player sees, if the name would be unclear
    advanced: bool = False  # seldom used, so a panel folds it away
    choice_captions: tuple[str, ...] = ()  # the labels that a player sees for `choices`, if those would be unclear
    at_zero: str = ""  # the words that a slider shows in place of 0
    no_limit: int | None = None  # the stored value that means "no limit", if there is one
    slider_high: float = 0  # where its slider ends, if `high` is too far. A higher value can still be typed.
    doubled: bool = False  # it is a radius, and a player sees the whole width

    @property
    def label(self) -> str:
        return self.caption or self.name.replace("_", " ").capitalize()

    @property
    def kind(self) -> Literal["switch", "whole", "number", "choice", "colour"]:
        if isinstance(self.default, str):
            return "choice" if self.choices else "colour"
        if isinstance(self.default, bool):
            return "switch"
        return "whole" if isinstance(self.default, int) else "number"

    @property
    def allowed(self) -> str:
        """The values that the setting takes, in words."""
        span = f"from {self.low:.10g} to {self.high:.10g}"
        if self.no_limit is not None:
            span += f" ({self.no_limit} is no limit)"
        return {
            "switch": "true or false",
            "whole": f"a whole number {span}",
            "number": f"a number {span}",
            "choice": f"one of {', '.join(self.choices)}",
            "colour": "a colour such as #FFC857",
        }[self.kind]

    def check(self, value: object) -> Value:
        """Return `value` in this setting's own type, reading text if need be, or raise `InputError`."""
        text = value.strip().lower() if isinstance(value, str) else None
        if self.kind == "choice" and text is not None:
            if text not in self.choices:
                raise unknown(f"value for {self.name}", value, self.choices)
            return text
        if self.kind == "colour" and text and re.fullmatch("#[0-9a-f]{6}", text):
            return text.upper()
        if self.kind == "switch" and isinstance(value, numbers.Real | np.bool_) and value in (0, 1):
            return bool(value)
        if self.kind == "switch" and text in _SWITCH_WORDS:
            return _SWITCH_WORDS[text]
        if self.kind in ("whole", "number") and (number := self._number(value)) is not None:
            return number
        comma = " Write a decimal point, not a decimal comma." if text and re.fullmatch(r"-?\d+,\d+", text) else ""
        raise InputError(f"{self.name} must be {self.allowed}, not {brief(value)}.{comma}")

    def _number(self, value: object) -> int | float | None:
        if isinstance(value, bool) or not isinstance(value, str | numbers.Real):
            return None
        try:
            number = float(value)
        except (ValueError, OverflowError):
            return None
        if not self.low <= number <= self.high:  # NaN fails this too
            return None
        if self.kind == "whole":
            return int(number) if number.is_integer() else None
        return number + 0.0  # turns -0.0 into 0.0


def setting(default: V, help: str, low: float = 0, high: float = 1, **details: Any) -> V:
    """Declare a dataclass field as a setting. `details` are the other fields of `Setting`."""
    declaration = Setting("", default, help, low, high, **details)
    return dataclasses.field(default=default, metadata={"setting": declaration})


@functools.cache
def _declarations(owner: type) -> dict[str, Setting]:
    fields = (field for field in dataclasses.fields(owner) if "setting" in field.metadata)
    return {field.name: dataclasses.replace(field.metadata["setting"], name=field.name) for field in fields}


@dataclass(frozen=True)
class Settings:
    """The base of every frozen dataclass that declares settings. An instance always holds valid values."""

    def __post_init__(self) -> None:
        for name, declaration in self.declared().items():
            object.__setattr__(self, name, declaration.check(getattr(self, name)))

    @classmethod
    def declared(cls) -> Mapping[str, Setting]:
        """The declarations by name, in the order written."""
        return _declarations(cast(type, cls))

    def values(self) -> dict[str, Value]:
        return {name: getattr(self, name) for name in self.declared()}

    def changed(self, values: Mapping[str, object]) -> Self:
        """A copy with these values, whose names may be in any letter case."""
        changes: dict[str, Any] = {name.strip().lower(): value for name, value in values.items()}
        for name in changes:
            if name not in self.declared():
                raise unknown("setting", name, self.declared())
        return dataclasses.replace(self, **changes)
