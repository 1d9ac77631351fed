"""The settings of an emitter. `emitter.py` tells what it does with them."""

from dataclasses import dataclass
from enum import StrEnum

from game.sim.base.settings import setting
from game.sim.entities.entity import Entity

TOP_SPEED = 6.0  # world units a second, along any axis
ENDLESS = 10**9  # the supply of an emitter that never runs out, and the limit of such a nest
LARGEST_SUPPLY = 100_000  # on a slider


class Effect(StrEnum):
    """What boids make of an emitter's particles. The values are what files store."""

    NONE = "none"
    FEAR = "fear"  # boids flee from them
    FOOD = "food"  # boids chase them and eat them
    COVER = "cover"  # they hide the boids among them


def _spread(default: float, of: str, group: str) -> float:
    help = f"How much the {of} varies either way, as a share of it."
    return setting(default, help, 0, 0.95, group=group, caption=f"Variety of {of}", advanced=True)


@dataclass(frozen=True)
class EmitterSettings(Entity):
    """Particles read their colours, bounce and drag from here, so a change also affects those already in flight."""

    kind: str = "custom"  # the name of the kind that it was made from; only a label

    radius: float = setting(
        0.02, "Particles are born anywhere within this distance.", 0, 2, unit="u", group="Birth", curved=True
    )
    rate: float = setting(
        300.0, "How many particles are born each second.", 0, 200_000, unit="/s", group="Birth", curved=True
    )
    burst: int = setting(
        1,
        "How many are born together. At 1 the flow is steady.",
        1,
        5000,
        group="Birth",
        curved=True,
        caption="Born together",
        advanced=True,
    )
    lifetime: float = setting(2.5, "How long a particle lives.", 0.05, 60, unit="s", group="Birth", curved=True)
    lifetime_spread: float = _spread(0.0, "lifetime", "Birth")

    direction: float = setting(
        -90.0,
        "Where it aims: 0 is right and -90 up. In 3D, the way that it leans.",
        -180,
        180,
        unit="°",
        group="Launch",
    )
    tilt: float = setting(0.0, "How far it leans from straight up.", 0, 180, unit="°", group="Launch", only_in=3)
    cone: float = setting(
        20.0, "The width of the spray.", 0, 360, unit="°", group="Launch", caption="Width of the spray"
    )
    speed: float = setting(0.6, "The speed at birth.", 0, TOP_SPEED, unit="u/s", group="Launch", curved=True)
    speed_spread: float = _spread(0.0, "speed", "Launch")

    mass: float = setting(
        1.0,
        "Heavy particles yield less to drag, wind and forces.",
        0.05,
        20,
        group="Flight",
        curved=True,
        advanced=True,
    )
    mass_spread: float = _spread(0.0, "mass", "Flight")
    buoyancy: float = setting(
        0.0, "At 0 particles fall, at 1 they float, and above 1 they rise.", 0, 3, group="Flight", advanced=True
    )
    drag: float = setting(
        0.0,
        "How quickly the air slows a particle of mass 1.",
        0,
        10,
        unit="/s",
        group="Flight",
        curved=True,
        caption="Air resistance",
        advanced=True,
    )
    swirl: float = setting(
        0.0,
        "How much a particle's path curls.",
        0,
        10,
        unit="rad/s",
        group="Flight",
        curved=True,
        advanced=True,
    )
    bounce: float = setting(0.4, "How well a particle bounces: 0 not at all, 1 with all its speed.", group="Flight")
    friction: float = setting(
        0.2, "How much surfaces slow a particle that strikes or slides on them.", 0, 2, group="Flight", advanced=True
    )
    effect: str = setting(
        "none",
        "What boids make of the particles. Cover hides them.",
        choices=tuple(each.value for each in Effect),
        group="Flight",
        caption="What boids make of it",
        choice_captions=("Nothing", "Danger", "Food", "Cover"),
    )

    shape: str = setting("dot", "How a particle is drawn.", choices=("dot", "streak", "puff"), group="Look")
    glow: bool = setting(False, "Whether particles add light, as hot things do, or cover what is behind.", group="Look")
    size: float = setting(0.003, "A particle's radius at birth.", 0.0005, 0.08, unit="u", group="Look", curved=True)
    size_spread: float = _spread(0.0, "size", "Look")
    growth: float = setting(
        1.0,
        "Its size at death, as a multiple of its size at birth.",
        0,
        8,
        group="Look",
        curved=True,
        caption="Growth with age",
        advanced=True,
    )
    colour: str = setting("#FFFFFF", "Its colour at birth.", group="Look")
    middle_colour: str = setting("#FFFFFF", "Its colour halfway through life.", group="Look", caption="Midway colour")
    end_colour: str = setting("#FFFFFF", "Its colour at death.", group="Look", caption="Final colour")
    hue_spread: float = setting(
        0.0,
        "How much of the colour wheel the particles are spread over.",
        group="Look",
        caption="Variety of hues",
        advanced=True,
    )
    opacity: float = setting(1.0, "Its opacity at birth.", group="Look", advanced=True)
    middle_opacity: float = setting(
        1.0, "Its opacity halfway through life.", group="Look", caption="Midway opacity", advanced=True
    )
    end_opacity: float = setting(0.0, "Its opacity at death.", group="Look", caption="Final opacity", advanced=True)

    stars: int = setting(
        0,
        "Above 0, each particle is a rocket that feels no drag and bursts into this many.",
        0,
        2000,
        group="Rockets",
        curved=True,
        caption="Stars in a rocket",
        advanced=True,
    )
    star_speed: float = setting(
        0.35,
        "The speed of the fastest stars.",
        0,
        TOP_SPEED,
        unit="u/s",
        group="Rockets",
        curved=True,
        caption="Speed of the stars",
        advanced=True,
    )
    star_lifetime: float = setting(
        1.5,
        "How long a star lives.",
        0.05,
        20,
        unit="s",
        group="Rockets",
        curved=True,
        caption="Life of the stars",
        advanced=True,
    )

    supply: int = setting(
        ENDLESS,
        "How many particles it gives off in all.",
        0,
        ENDLESS,
        no_limit=ENDLESS,
        slider_high=LARGEST_SUPPLY,
        group="Birth",
        curved=True,
        advanced=True,
    )
    liquid: bool = setting(
        False,
        "Whether its particles are drops that push on each other, and stay until they are drained or erased.",
        group="Flight",
        only_in=2,
        advanced=True,
    )
    viscosity: float = setting(0.0, "For a liquid: 0 is water and 1 is honey.", group="Flight", curved=True, only_in=2)
