"""The rules of Onslaught. The referee works out every catch itself, since each kind of boid has its own reach."""

from dataclasses import dataclass, field

import numpy as np

from game.arcade.onslaught.field import (
    apply_weather,
    emitters,
    fling,
    gather,
    open_place,
    replace_entities,
    rows_of,
    touching,
)
from game.arcade.onslaught.upgrades import MOST_OF_EACH, PICKUPS, UPGRADES
from game.arcade.onslaught.waves import DARTS, FLOCK, HUNTERS, PREY, Campaign, Wave
from game.arcade.places import by_distance, entry_points, place_of, release_toward, rows_near
from game.sim.base.errors import InputError
from game.sim.base.rng import Rng
from game.sim.base.rules_version import RULES_VERSION
from game.sim.base.serialise import stored
from game.sim.base.units import TICKS_PER_SECOND, Point
from game.sim.boids import spawning
from game.sim.editing.commands import Command, Steer, TakeControl
from game.sim.entities import Effect, Entity
from game.sim.model.state import Catches, Referee, State
from game.sim.simulation import Simulation

SECOND = TICKS_PER_SECOND
LIVES = 3
CATCH = 10  # points, multiplied by the combo
CLEARED = 100  # points for surviving a wave, multiplied by the wave's number
SHIELD = 3 * SECOND  # for how long the pilot cannot be hurt after losing a life
PICKUP_LASTS = 6 * SECOND
PICKUP_EVERY = 8 * SECOND
LEAD_IN = 2 * SECOND  # the safe time at the start of a wave
BREATHER = 80  # ticks from the end of a wave until upgrades are offered
WARNING = 70  # ticks for which a pack or a lightning bolt is announced before it comes
FEWEST_FOLLOWERS = 4  # at the start of a wave
PREY_GROUP = 10  # how many prey arrive together
PICKUP_RADIUS = 0.045
BOLT_RADIUS = 0.11
GATE_RADIUS = 0.05  # of the disc on which a flock is released
PACK_GROWTH = 0.15  # the fraction that each wave adds to the size of a pack of hunters
SPEED_GROWTH = 0.045  # the fraction that each wave adds to the hunters' top speed


@stored("OnslaughtMark")
@dataclass(frozen=True)
class Mark:
    """An event that has just happened, a warning of one that comes at `tick`, or a pickup that lasts until `tick`."""

    kind: str
    position: Point
    tick: int
    points: int = 0


@stored("Fling")
@dataclass(frozen=True)
class Fling(Command):
    """Throw the followers ahead."""

    def apply(self, state: State) -> None:
        game = game_in(state)
        if not game.can_fling(state) or state.pilot_row is None:
            raise InputError("There is nobody ready to fling.")
        fling(state, state.pilot_row)
        game.flung_at = state.tick


@stored("ChooseUpgrade")
@dataclass(frozen=True)
class Choose(Command):
    """Take one of the upgrades on offer, and begin the next wave."""

    upgrade: str

    def apply(self, state: State) -> None:
        game = game_in(state)
        if self.upgrade not in game.offer:
            raise InputError("That upgrade is not on offer.")
        game.grant(state, self.upgrade)
        game.begin_wave(state)


@stored("Retire")
@dataclass(frozen=True)
class Retire(Command):
    """End the game, keeping its score."""

    def apply(self, state: State) -> None:
        game_in(state).lives = 0


def _retune(state: State, kind: int, **values: float) -> None:
    state.species = tuple(each.changed(values) if k == kind else each for k, each in enumerate(state.species))


@stored("Onslaught")
@dataclass
class Onslaught(Referee):
    """The state and the rules of one game.

    `plan` is a separate random number generator that orders the waves, the grounds and the upgrades on offer. One
    seed therefore brings the same ones however the game is played.
    """

    waves: tuple[Wave, ...]
    grounds: tuple[tuple[Entity, ...], ...]
    plan: Rng
    coming: list[int] = field(default_factory=list)  # indices of waves; the first is the present one
    number: int = 0  # of the present wave, from 1
    score: int = 0
    catches: int = 0
    lives: int = LIVES
    combo: int = 0
    best_combo: int = 0
    wounds: int = 0  # the hits taken so far by a giant, which is a hunter that needs several
    wind: int = 1  # 1 if a gale blows to the right, and -1 if to the left
    began_at: int = 0  # a tick, like the next four
    scored_at: int = 0
    flung_at: int = -60 * SECOND
    shield_ends: int = 0
    double_ends: int = 0
    upgrades: list[str] = field(default_factory=list)
    offer: list[str] = field(default_factory=list)
    warnings: list[Mark] = field(default_factory=list)  # of a "pack" or a "bolt"
    pickups: list[Mark] = field(default_factory=list)
    events: list[Mark] = field(default_factory=list)  # what happened in the last tick

    @property
    def is_over(self) -> bool:
        return self.lives <= 0

    @property
    def wave(self) -> Wave:
        return self.waves[self.coming[0]]

    @property
    def wave_ends(self) -> int:
        return self.began_at + self.wave.seconds * SECOND

    @property
    def combo_lasts(self) -> int:
        return 130 + 25 * self.upgrades.count("patience")

    @property
    def top_combo(self) -> int:
        return 15 + 2 * self.upgrades.count("patience")

    @property
    def most_followers(self) -> int:
        return 8 + 4 * self.upgrades.count("flock")

    @property
    def reload(self) -> int:
        """The ticks that must pass between two flings."""
        return (240, 180, 135, 100)[self.upgrades.count("reload")]

    @property
    def health(self) -> int:
        """How many hits it takes to down a giant hunter."""
        return self.wave.health + self.number

    def can_fling(self, state: State) -> bool:
        return not self.is_over and state.tick - self.flung_at >= self.reload and len(rows_of(state, FLOCK)) > 0

    def permit(self, state: State, command: Command) -> None:
        if not isinstance(command, Steer | Fling | Choose | Retire):
            raise InputError("In score attack you can only fly, fling and choose upgrades.")

    def grant(self, state: State, upgrade: str) -> None:
        self.upgrades.append(upgrade)
        if upgrade == "life":
            self.lives += 1
        if upgrade == "wings":
            own = state.species[FLOCK]
            _retune(state, FLOCK, max_speed=1.1 * own.max_speed, agility=own.agility + 0.03)

    def begin_wave(self, state: State) -> None:
        self.coming = self.coming[1:] if self.number else [0]
        if len(self.coming) < 2:
            bag = [1 + k for k in self._shuffled(len(self.waves) - 1)]
            self.coming += bag[::-1] if bag[0] == self.coming[0] else bag
        self.number += 1
        self.began_at = state.tick
        self.offer = []
        self.wounds = 0
        self.scored_at = state.tick + SECOND
        self.wind = 2 * self._shuffled(2)[0] - 1
        wave = self.wave
        solids = self.grounds[self._shuffled(len(self.grounds))[0]]
        replace_entities(state, wave.entities if wave.open_ground else (*solids, *wave.entities))
        state.settings = state.settings.changed({"wind": 5 * self.wind * wave.gale})
        state.species = (*state.species[:HUNTERS], wave.hunter, state.species[DARTS])
        _retune(state, HUNTERS, max_speed=min(wave.hunter.max_speed * (1 + SPEED_GROWTH * (self.number - 1)), 1))
        self._recruit(state, FEWEST_FOLLOWERS)

    def _shuffled(self, count: int) -> list[int]:
        order: list[int] = np.argsort(self.plan.uniform(count), kind="stable").tolist()
        return order

    def _recruit(self, state: State, wanted: int) -> None:
        """Release followers at the pilot until there are `wanted`, darts included."""
        assert state.pilot_row is not None
        if (lacking := wanted - len(rows_of(state, FLOCK)) - len(rows_of(state, DARTS))) > 0:
            spawning.release(state, FLOCK, lacking, place_of(state, state.pilot_row), GATE_RADIUS, None)

    def judge(self, state: State, catches: Catches) -> None:
        pilot = state.pilot_row
        self.events = []
        if self.is_over or pilot is None:
            return
        if state.tick - self.flung_at == 34 + 8 * self.upgrades.count("darts"):
            state.boids.species[rows_of(state, DARTS)] = FLOCK
        gather(state, pilot)
        here = place_of(state, pilot)
        gone = set[int]()  # the rows of the boids to remove at the end of this tick
        if state.tick < self.wave_ends:
            if state.tick - self.scored_at >= self.combo_lasts:
                self.combo = 0
            apply_weather(state, self.wave, self.wind)
            self._hunt(state, pilot, gone)
            if state.tick - self.began_at >= LEAD_IN:
                self._be_hunted(state, pilot, gone)
        elif state.tick == self.wave_ends:
            gone = {*rows_of(state, HUNTERS).tolist()}
            self.events += [Mark("left", place_of(state, row), state.tick) for row in sorted(gone)]
            self.warnings = []
            self.pickups = []
            self.score = self.score + CLEARED * self.number
            self.events.append(Mark("cleared", here, state.tick, CLEARED * self.number))
        elif state.tick == self.wave_ends + BREATHER:
            names = [list(UPGRADES)[k] for k in self._shuffled(len(UPGRADES))]
            self.offer = [name for name in names if name == "life" or self.upgrades.count(name) < MOST_OF_EACH][:3]
        if gone:
            state.keep_boids(~np.isin(np.arange(len(state.boids)), sorted(gone)))
        if state.tick < self.wave_ends:
            self._collect(state, here)
            self._send_arrivals(state, here)

    def _award(self, state: State, kind: str, row: int, points: int) -> None:
        self.combo = min(self.combo + 1, self.top_combo)
        self.scored_at = state.tick
        self.best_combo = max(self.best_combo, self.combo)
        points *= self.combo * (2 if state.tick < self.double_ends else 1)
        self.score += points
        self.events.append(Mark(kind, place_of(state, row), state.tick, points))

    def _hunt(self, state: State, pilot: int, gone: set[int]) -> None:
        """Let the pilot and the darts catch prey. A dart catches at most one, and is lost if it strikes a hunter."""
        assert state.pilot
        boids = state.boids
        darts = rows_of(state, DARTS)
        prey = rows_of(state, PREY)
        pilot_reach = 0.024 + 0.009 * self.upgrades.count("beak")
        dart_reach = 0.018 + 0.004 * self.upgrades.count("darts")
        for dart, hunter in touching(state, darts, rows_of(state, HUNTERS), max(dart_reach, self.wave.reach)):
            if not {dart, hunter} & gone:
                gone.add(dart)
                self._strike(state, hunter, gone)
        room = self.most_followers - len(darts) - len(rows_of(state, FLOCK))
        by_pilot = touching(state, np.array([pilot]), prey, pilot_reach)
        by_darts = touching(state, darts, prey, dart_reach)
        for catcher, row in by_pilot + by_darts:
            spent = catcher != pilot and boids.species[catcher] != DARTS
            if not (spent or {catcher, row} & gone) and boids.species[row] == PREY:
                self._award(state, "catch", row, CATCH)
                boids.species[[catcher, row]] = FLOCK
                boids.caught_at[row] = state.tick
                self.catches += 1
                room -= 1
                state.pilot.fuel = min(state.pilot.fuel + 0.08 * self.upgrades.count("lungs"), 1.0)
                if room < 0:
                    gone.add(row)

    def _strike(self, state: State, hunter: int, gone: set[int]) -> None:
        self.wounds += 1
        if self.wave.health > 1 and self.wounds < self.health:
            self._award(state, "wound", hunter, CATCH)
        else:
            self._award(state, "giant" if self.wave.health > 1 else "downed", hunter, self.wave.bounty)
            self.wounds = 0
            gone.add(hunter)

    def _be_hunted(self, state: State, pilot: int, gone: set[int]) -> None:
        """Let hunters, fire and lightning remove followers and hurt the pilot. Fire and lightning kill hunters too."""
        boids = state.boids
        hunters = rows_of(state, HUNTERS)
        flock = np.flatnonzero(boids.species == FLOCK)
        harmed = []
        for hunter, row in touching(state, hunters, flock, self.wave.reach):
            if hunter in gone:
                continue
            if row == pilot and state.tick < self.shield_ends and self.wave.health == 1:
                self._strike(state, hunter, gone)
            elif row == pilot or state.tick - boids.caught_at[hunter] > SECOND:
                harmed.append(row)
                boids.caught_at[hunter] = state.tick
                boids.speed[hunter] = 0  # it stops to eat
        bolts = [each for each in self.warnings if each.kind == "bolt" and each.tick == state.tick]
        self.events += bolts
        fires = [(each.position, each.radius) for each in emitters(state, Effect.FEAR)]
        for centre, radius in fires + [(each.position, BOLT_RADIUS) for each in bolts]:
            harmed += rows_near(state, np.concatenate([flock, hunters]), centre, radius).tolist()
        for row in sorted({*harmed} - gone - {pilot}):
            gone.add(row)
            self.events.append(
                Mark("lost" if boids.species[row] == FLOCK else "left", place_of(state, row), state.tick)
            )
        if pilot in harmed and state.tick >= self.shield_ends:
            self.lives -= 1
            self.combo = 0
            self.shield_ends = state.tick + SHIELD
            self.events.append(Mark("hurt", place_of(state, pilot), state.tick))

    def _collect(self, state: State, here: Point) -> None:
        """Drop the pickups that have expired, and apply any that the pilot touches."""
        self.pickups = [each for each in self.pickups if each.tick > state.tick]
        for pickup in list(self.pickups):
            x, y = pickup.position[0] - here[0], pickup.position[1] - here[1]
            if x * x + y * y < PICKUP_RADIUS * PICKUP_RADIUS and not self.is_over:
                self.pickups.remove(pickup)
                self.events.append(pickup)
                if pickup.kind == "shield":
                    self.shield_ends = state.tick + PICKUP_LASTS
                elif pickup.kind == "double":
                    self.double_ends = state.tick + PICKUP_LASTS
                else:
                    self._recruit(state, self.most_followers)
                    self.flung_at = min(self.flung_at, state.tick - self.reload)
                    state.boids.species[rows_of(state, DARTS)] = FLOCK

    def _send_arrivals(self, state: State, here: Point) -> None:
        """Bring in prey and pickups, announce hunters and lightning, and release the packs that are due."""
        wave = self.wave
        age = state.tick - self.began_at
        due = state.tick + WARNING
        giant = wave.health > 1

        def any_of(places: list[Point]) -> Point:
            return places[int(state.rng.uniform(1)[0] * len(places))]

        def is_time(seconds: float) -> bool:
            """Whether to announce something that comes every `seconds`, or with 0 only once."""
            since = age + WARNING - LEAD_IN
            return since >= 0 and due < self.wave_ends and not (since % round(seconds * SECOND) if seconds else since)

        def far_entry() -> Point:
            return any_of(by_distance(state, entry_points(state), here, 0.4))

        if age % 20 == 0 and len(rows_of(state, PREY)) <= wave.prey - PREY_GROUP:
            spawning.release(state, PREY, PREY_GROUP, far_entry(), GATE_RADIUS, None)
        if age % PICKUP_EVERY == PICKUP_EVERY // 2:
            kind = list(PICKUPS)[int(state.rng.uniform(1)[0] * len(PICKUPS))]
            self.pickups.append(Mark(kind, open_place(state, PICKUP_RADIUS), state.tick + PICKUP_EVERY))
        if wave.pack and is_time(wave.every) and not (giant and len(rows_of(state, HUNTERS))):
            fogs = [each.position for each in emitters(state, Effect.COVER)]
            self.warnings.append(Mark("pack", by_distance(state, fogs, here, 0.2)[0] if fogs else far_entry(), due))
        if wave.lightning and is_time(wave.lightning):
            x, y = (0.2 * state.rng.signed(2)).tolist()
            self.warnings.append(
                Mark("bolt", tuple(state.space.confined([(here[0] + x, here[1] + y)])[0].tolist()), due)
            )
        for warning in self.warnings:
            if warning.kind == "pack" and warning.tick == state.tick:
                count = 1 if giant else round(wave.pack * (1 + PACK_GROWTH * (self.number - 1)))
                release_toward(state, HUNTERS, count, warning.position, GATE_RADIUS, here)
        self.warnings = [each for each in self.warnings if each.tick > state.tick]


def begin(campaign: Campaign, seed: int, rules_version: int = RULES_VERSION) -> Simulation:
    """A new game, in which the player flies the arena's first boid."""
    state = campaign.arena.start(seed, rules_version)
    state.referee = game = Onslaught(campaign.waves, campaign.grounds, Rng(seed, drawn=2**40))
    TakeControl(0).apply(state)
    game.begin_wave(state)
    return Simulation(campaign.arena, origin=state)


def game_in(state: State) -> Onslaught:
    if not isinstance(state.referee, Onslaught):
        raise InputError("That move belongs to score attack.")
    return state.referee
