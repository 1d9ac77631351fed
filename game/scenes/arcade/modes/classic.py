"""The mode of Classic score attack: lead a flock, catch prey and dodge waves of hunters."""

import functools
from collections.abc import Sequence

from game.arcade import score_attack
from game.arcade.replay import Replay
from game.arcade.score_attack import (
    COMBO_LASTS,
    ENTRANCES,
    FLOCK,
    GATE_RADIUS,
    HOMECOMING,
    PREY,
    SHIELD,
    TOP_COMBO,
    ScoreAttack,
    game_in,
)
from game.render.appearance import THREAT
from game.render.effects import Burst
from game.render.hud import Hud, Popup
from game.render.palette import ACCENT, TEXT, WARNING, Colour
from game.render.view import Marker
from game.scenes.arcade.attack.lives import Lives
from game.scenes.arcade.attack.scores import ClassicScoreTable, GameSummary, ScoreTable
from game.scenes.arcade.effects import GameEffects
from game.scenes.arcade.game import GameScene
from game.scenes.arcade.mode import GameContext, GameMode
from game.scenes.common.counters import species_counters
from game.scenes.common.seeds import other_seed
from game.scenes.scene import Exit, Scene
from game.sim.base.units import TICKS_PER_SECOND
from game.sim.editing import placement
from game.sim.simulation import Simulation
from game.storage.toml.challenges import score_attack_arena
from game.storage.trophies import BestScore
from game.ui import Button, Control, Counter, Dialog, Text
from game.ui.sounds import combo_step

FEW_PREY = 6  # the player is warned when no more than this many are left
GATE_WARNING_TICKS = 3 * TICKS_PER_SECOND  # how long a gate is marked before its wave comes in
LESSONS = (  # one is shown at the start of each of the first waves
    "You lead Red. Dodge Green, and catch Blue for 10 points × your combo",
    "Only Blue can catch Green, so leave some Blue alive",
    f"At each wave your spare flock flies home, for {HOMECOMING} points each",
)
LESSON_TICKS = 6 * TICKS_PER_SECOND


def classic_scene(seed: int | None = None, best: BestScore | None = None, back: Scene | Exit = Exit.MENU) -> GameScene:
    """A game of Classic, on a random seed unless one is given. Given a `best` score, it is the replay of that game."""
    if best:
        seed = best.seed
    elif seed is None:
        seed = other_seed(0)
    return GameScene(ClassicMode(seed, best.replay() if best else None, ClassicScoreTable(), back), GameEffects())


class ClassicMode(GameMode):
    """Shows a game that `ScoreAttack` referees, and enters its result in the table of `scores`."""

    countdown_beat = 3 * TICKS_PER_SECOND // 4
    hides_fallen_pilot = True

    def __init__(self, seed: int, replay: Replay | None, scores: ScoreTable[BestScore], back: Scene | Exit) -> None:
        super().__init__(functools.partial(score_attack.begin, score_attack_arena(), seed), replay, back)
        self._scores = scores

    @property
    def game(self) -> ScoreAttack:
        return game_in(self.state)

    # Playing.

    def enter(self, context: GameContext) -> None:
        super().enter(context)
        self.wear_rewards(self.state.species[FLOCK].name)

    def next_attempt(self) -> Simulation:
        return score_attack.begin(score_attack_arena(), other_seed(self.simulation.seed))

    def step(self) -> None:
        before = self._summary()
        lives_before = self.game.lives
        flock_before = self._flock_size()
        self.workspace.step()
        game = self.game
        tick = self.state.tick
        effects = self.context.effects
        pilot_scored = game.catches > before.catches
        for award in game.awards:
            effects.popups.append(Popup(f"+{award.points}", award.position, tick, ACCENT if pilot_scored else TEXT))
            effects.bursts.append(Burst(award.position, tick, self.workspace.colour_of(PREY)))
        if pilot_scored:
            effects.shake(2, tick)
            self.ui.speaker.play("score", combo_step(game.combo, TOP_COMBO, game.catches))
        if game.wave > before.wave:
            self.ui.speaker.play("wave")
        elif self._flock_size() < flock_before and not game.is_over:  # at a new wave they only fly home
            self.ui.speaker.play("lost")
        if game.lives < lives_before:
            self.ui.speaker.play("hurt")
            effects.hit(tick)
            if (row := self.state.pilot_row) is not None:
                position = self.workspace.locator.position_of(row)
                effects.bursts.append(Burst(position, tick, self.workspace.colour_of(FLOCK), 110))

    def _flock_size(self) -> int:
        return self.state.counts()[self.state.species[FLOCK].name]

    # Ending.

    def is_over(self) -> bool:
        return self.game.is_over

    def record_result(self) -> bool:
        with self.ui.reporting():
            self._scores.add(self._summary(), Replay.of(self.simulation))
        return self._scores.is_record

    def ending(self) -> Dialog:
        play = Button("Play", lambda: self.context.go(classic_scene(back=self.back)), selected=True)
        warning = Text("With Blue wiped out, nothing kept Green down.", WARNING, centred=True)
        notes = [warning] if self.game.doomed else []
        return self._scores.ending(self._summary(), self._watch, self.quit, play if self.replay else None, notes)

    def _summary(self) -> GameSummary:
        game = self.game
        return GameSummary(game.score, game.wave, game.catches, game.best_combo, self.simulation.seed)

    def _watch(self, best: BestScore) -> None:
        self.context.go(classic_scene(best=best, back=self.back))

    # Controls and drawing.

    def things_to_try(self) -> list[str]:
        return [
            "Catch prey in quick succession, for each catch raises the combo",
            "Save your boost for the moment when a hunter is close",
            "Keep away from the places where a wave comes in",
        ]

    def counters(self) -> list[Control]:
        return [
            Counter("Score", lambda: f"{self.game.score:,}", ACCENT, digits=6),
            Counter("Wave", lambda: self.game.wave, digits=3),
            Lives(self.workspace, lambda: self.game.lives),
            *species_counters(self.workspace)[1:],
        ]

    def buttons(self) -> list[Control]:
        def show_scores() -> None:
            self.ui.open(self._scores.card(self._watch))

        return [Button("Best scores", show_scores, "The best scores and their replays", icon="star")]

    def markers(self) -> Sequence[Marker]:
        """The gate that hunters are about to come through, and the pilot's shield."""
        state = self.state
        game = self.game
        markers = []
        if (wait := game.wave_ends - state.tick) < GATE_WARNING_TICKS and not game.is_over:
            share = 1 - wait / GATE_WARNING_TICKS
            markers.append(Marker(game.gate_in(state), GATE_RADIUS, THREAT, True, f"WAVE {game.wave + 1}", share))
        if (shield := game.shield_ends - state.tick) > 0 and state.pilot_row is not None:
            pilot = self.workspace.locator.position_of(state.pilot_row)
            markers.append(Marker(pilot, 0.05, colour=TEXT, progress=shield / SHIELD))
        return markers

    def entrances(self) -> Sequence[Marker]:
        return [Marker(placement.to_world(point, self.state.space), GATE_RADIUS) for point in ENTRANCES]

    def draw_hud(self, hud: Hud) -> None:
        if self.game.combo and not self.is_over():
            left = self.game.combo_ends - self.state.tick
            hud.combo(self.game.combo, left / COMBO_LASTS, COMBO_LASTS - left, self.game.combo / TOP_COMBO)
        hud.line(*self._advice())

    def _advice(self) -> tuple[str, Colour]:
        if self.game.doomed:
            return "Blue is extinct. Nothing holds Green back now", WARNING
        if (prey := self.state.counts()["blue"]) <= FEW_PREY:
            return f"Only {prey} Blue left! Spare them, and they breed at the next wave", WARNING
        wave, age = divmod(self.state.tick, score_attack.WAVE_LASTS)
        if wave < len(LESSONS) and age < LESSON_TICKS and not self.replay:
            return LESSONS[wave], TEXT
        return "", TEXT
