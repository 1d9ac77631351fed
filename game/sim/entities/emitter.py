"""The emitter: a disk that gives birth to particles, and retires them when their time is up.

This is a particle system (Reeves, "Particle Systems", 1983). The life of a particle has four steps:

1. `Source.births_due` works out how many particles the emitter owes in this tick.
2. `Emitter.give_birth` gives each a random place on the disk, a velocity within a cone, and a lifetime.
3. In every tick `particles/integration.py` moves it, and adds the tick to its age.
4. `retire_expired` removes it once its age has reached its lifetime. It dies earlier if it is eaten or drained.

For fireworks, a particle can be a *rocket*. When that is retired, it bursts into many new particles, called *stars*.

A particle is not a Python object. It is one column of an array, whose rows are named in `base/particle_pool.py`.
`particles/emission.py` calls these steps for all the emitters of a world.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from game.sim.base.kernels import Numeric
from game.sim.base.particle_pool import AGE, FIELDS, LIFETIME, MASS, POSITION, SIZE, STYLE, TINT, VELOCITY, Particles
from game.sim.base.rng import Rng
from game.sim.base.serialise import stored
from game.sim.base.space import Space, confine
from game.sim.base.trig import PI, sin_cos
from game.sim.base.units import DT, Point, Scalars
from game.sim.base.vec3 import Vec3, along, padded, scale, store_all, subtract
from game.sim.entities.emitter_settings import EmitterSettings

RADIANS = PI / 180  # in one degree


class Dice(NamedTuple):
    """The random numbers for one birth, each from -1 to 1. For many births, each is an array."""

    angle: Numeric  # round the disk
    roll: Numeric  # round the cone, in 3D
    area: Numeric  # how far out on the disk
    stray: Numeric  # how far from the middle of the cone
    speed: Numeric
    lifetime: Numeric
    mass: Numeric
    size: Numeric
    tint: Numeric


@stored("Emitter")
@dataclass(frozen=True)
class Emitter(EmitterSettings):
    """Says where and how its particles are born, and how long each one lives.

    >>> emitter = Emitter((0.5, 0.5), radius=0.1, lifetime=2)
    >>> born = emitter.give_birth(np.zeros(100, np.float32), emitter.position, Space((1, 1), False), Rng(seed=1))
    >>> x, y, _ = born[POSITION]
    >>> print(np.hypot(x - 0.5, y - 0.5).max() < 0.1, born[LIFETIME].min())
    True 2.0
    """

    plural = "emitters"
    most = 100

    @property
    def works_in_3d(self) -> bool:
        return not self.liquid

    @property
    def kind_name(self) -> str:
        return self.kind

    def grown(self, factor: float) -> Self:
        return self  # its particles fly no farther in a larger world, so it keeps its size

    def axes(self) -> tuple[Vec3, Vec3, Vec3]:
        """The direction in which it aims, and two directions at right angles to that."""
        sin, cos = sin_cos(self.direction * RADIANS)
        lean, upright = sin_cos(self.tilt * RADIANS) if len(self.position) == 3 else (1.0, 0.0)
        return (cos * lean, sin * lean, upright), (-sin, cos, 0.0), (cos * upright, sin * upright, -lean)

    def disk(self) -> tuple[Vec3, Vec3]:
        """Two radii of its disk, at right angles. The disk lies in a 2D world, and faces the aim in a 3D one."""
        first, second = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0)) if len(self.position) == 2 else self.axes()[1:]
        return scale(first, self.radius), scale(second, self.radius)

    def give_birth(self, moments: Scalars, came_from: Point, space: Space, rng: Rng) -> Scalars:
        """New particles, as an array with a column for each. `particles/birth_kernel.py` is the fast form of this.

        `moments` says when in the tick each one is born, from 0 (the start) to 1 (the end).
        `came_from` is where the emitter was at the start of the tick.
        """
        dice = Dice(*rng.signed(len(Dice._fields), len(moments)).astype(np.float64))
        when = moments.astype(np.float64)
        # An emitter that is being dragged slides along during the tick, so that it leaves an even ribbon.
        centre = along(padded(came_from), subtract(padded(self.position), padded(came_from)), when)
        speed = self.speed * (1 + self.speed_spread * dice.speed)

        born = np.empty((FIELDS, len(moments)), np.float32)
        store_all(born[POSITION], confine(self._place_on_disk(centre, dice), space.box))
        store_all(born[VELOCITY], scale(self._direction_in_cone(dice), speed))
        born[LIFETIME] = self.lifetime * (1 + self.lifetime_spread * dice.lifetime)
        born[MASS] = self.mass * (1 + self.mass_spread * dice.mass)
        born[SIZE] = self.size * (1 + self.size_spread * dice.size)
        born[TINT] = dice.tint
        born[AGE] = -DT * when  # negative, so that it flies only for the part of this tick after its birth
        return born

    def _place_on_disk(self, centre: Vec3, dice: Dice) -> Vec3:
        """A disk has more area near its rim. Taking the square root spreads the births evenly over that area."""
        first, second = self.disk()
        sin, cos = sin_cos(PI * dice.angle)
        distance = np.sqrt(np.abs(dice.area))
        return along(along(centre, first, distance * cos), second, distance * sin)

    def _direction_in_cone(self, dice: Dice) -> Vec3:
        aim, across, over = self.axes()
        half_cone = self.cone * RADIANS / 2
        if len(self.position) == 2:
            aside, ahead = sin_cos(dice.stray * half_cone)
            return along(scale(aim, ahead), across, aside)
        # Equal steps along the axis of a sphere cut off equal areas, so this is even over the cone's cap.
        ahead = 1 - np.abs(dice.stray) * (1 - sin_cos(half_cone)[1])
        aside = np.sqrt(np.maximum(1 - ahead * ahead, 0.0))
        sin, cos = sin_cos(PI * dice.roll)
        return along(along(scale(aim, ahead), across, aside * cos), over, aside * sin)

    def explode(self, rockets: Scalars, count: int, rng: Rng) -> Scalars:
        """`count` stars, shared among these retired rockets. In 2D the stars form a sphere seen from the side."""
        born: Scalars = rockets[:, np.arange(count) * rockets.shape[1] // count]
        speed, life = rng.signed(2, count)
        way = rng.directions(count, 3).T
        way[len(self.position) :] = 0
        born[VELOCITY] = 0.3 * born[VELOCITY] + way * (self.star_speed * (0.9 + 0.1 * speed))
        born[AGE] = 0
        born[LIFETIME] = self.star_lifetime * (1 + self.lifetime_spread * life)
        return born


@stored("Source")
@dataclass
class Source:
    """An emitter at work in a run. When the emitter is removed, its source stays until its last particle is gone."""

    id: int  # of the emitter
    emitter: Emitter
    came_from: Point  # where the emitter was at the last tick
    owed: float = 0.999999  # the fraction of a birth that is due. It starts near 1, so that the first comes at once.

    def births_due(self) -> Scalars:
        """The moments of this tick, from 0 to 1, at which a particle (or a burst of them) is born.

        The fraction that is left over is carried to the next tick, so any rate is met exactly in the long run.
        """
        per_tick = self.emitter.rate * DT / self.emitter.burst
        owed = self.owed
        count = int(owed + per_tick)
        self.owed += per_tick - count
        return np.minimum((np.arange(1, count + 1) - owed) / max(per_tick, 1e-30), 1).astype(np.float32)


def retire_expired(particles: Particles, sources: Sequence[Source]) -> dict[int, Scalars]:
    """Remove every particle whose age has reached its lifetime.

    Return the rockets among them, by the index of their source, so that the caller can `explode` them.
    """
    dead = particles.expired()
    if not len(dead):
        return {}
    launchers = [index for index, source in enumerate(sources) if source.emitter.stars]
    # The row STYLE says where a particle is from: twice the index of its source, plus 1 if it is a star.
    rockets = {index: particles.live[:, dead[particles.live[STYLE, dead] == 2 * index]] for index in launchers}
    particles.remove(dead)
    return rockets
