"""The game's colours."""

Colour = tuple[int, int, int]


def rgb(code: str) -> Colour:
    """Read `#RRGGBB`."""
    return int(code[1:3], 16), int(code[3:5], 16), int(code[5:7], 16)


def mix(first: Colour, second: Colour, share: float) -> Colour:
    """The colour that lies `share` of the way from `first` to `second`."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(first, second, strict=True))
    return red, green, blue


FIELD = rgb("#0A0E1A")
PANEL = rgb("#121829")
CONTROL = rgb("#1E2740")
TEXT = rgb("#E6ECF8")
DIM = rgb("#8B98B6")
ACCENT = rgb("#FFC857")
RAISED = rgb("#2A3553")  # a control under the pointer, a slider's track, an outline
WARNING = rgb("#FF7A88")
