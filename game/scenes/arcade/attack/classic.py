"""Plays Classic score attack, and keeps and shows its best scores."""

import dataclasses
import datetime
import functools
from collections.abc import Sequence

from game.arcade import score_attack
from game.arcade.replay import Replay
from game.arcade.score_attack import (
    COMBO_LASTS,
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
from game.scenes.arcade.attack.shared import AttackScene, Lives, score_table, scores_card
from game.scenes.common.counters import species_counters
from game.scenes.common.seeds import other_seed
from game.scenes.scene import Exit, Scene
from game.sim.base.units import TICKS_PER_SECOND
from game.sim.simulation import Simulation
from game.storage.toml.challenges import score_attack_arena
from game.storage.trophies import BestScore, Trophies
from game.ui import Button, Control, Counter, Dialog, Heading, Layout, Text

FEW_PREY = 6
WARNING_TICKS = 3 * TICKS_PER_SECOND  # for which a gate is marked before its wave
LESSONS = (  # one for the start of each of the first waves
    "You lead Red. Dodge Green, and catch Blue for 10 points × your combo",
    "Only Blue can catch Green, so leave some Blue alive",
    f"At each wave your spare flock flies home, for {HOMECOMING} points each",
)
LESSON_TICKS = 6 * TICKS_PER_SECOND


class ClassicScene(AttackScene):
    """Each game has a new seed unless one is given. Given a `best` score, it shows that game's replay."""

    beat = 3 * TICKS_PER_SECOND // 4

    def __init__(
        self, seed: int | None = None, best: BestScore | None = None, origin: Scene | Exit = Exit.MENU
    ) -> None:
        seed = best.seed if best else other_seed(0) if seed is None else seed
        begin = functools.partial(score_attack.begin, score_attack_arena(), seed)
        super().__init__(begin, best.replay() if best else None, origin)
        self._trophies = Trophies.load()
        self._result: BestScore | None = None

    @property
    def game(self) -> ScoreAttack:
        return game_in(self.state)

    def layout(self) -> Layout:
        status = [
            Counter("Score", lambda: f"{self.game.score:,}", ACCENT, digits=6),
            Counter("Wave", lambda: self.game.wave, digits=3),
            Lives(self.workspace, lambda: self.game.lives),
            *species_counters(self.workspace)[1:],
        ]
        scores = Button("Best scores", self._show_scores, "The best scores and their replays", icon="star")
        controls = [scores, *self.time.buttons()]
        return dataclasses.replace(super().layout(), status=status, controls=controls, bottom=self.time.bottom())

    def markers(self) -> Sequence[Marker]:
        """The gate that hunters are about to come through, and the pilot's shield."""
        state, game, markers = self.state, self.game, []
        if (wait := game.wave_ends - state.tick) < WARNING_TICKS and not game.is_over:
            share = 1 - wait / WARNING_TICKS
            markers.append(Marker(game.gate_in(state), GATE_RADIUS, THREAT, True, f"WAVE {game.wave + 1}", share))
        if (shield := game.shield_ends - state.tick) > 0 and state.pilot_row is not None:
            markers.append(
                Marker(self.workspace.position_of(state.pilot_row), 0.05, colour=TEXT, progress=shield / SHIELD)
            )
        return markers

    def _advice(self) -> tuple[str, Colour]:
        game, prey = self.game, self.state.counts()["blue"]
        if game.doomed:
            return "Blue is extinct. Nothing holds Green back now", WARNING
        if prey <= FEW_PREY:
            return f"Only {prey} Blue left! Spare them, and they breed at the next wave", WARNING
        wave, age = divmod(self.state.tick, score_attack.WAVE_LASTS)
        return LESSONS[wave] if wave < len(LESSONS) and age < LESSON_TICKS and not self.replay else "", TEXT

    def draw_hud(self, hud: Hud) -> None:
        if self.game.combo and not self.is_over():
            left = self.game.combo_ends - self.state.tick
            hud.combo(self.game.combo, left / COMBO_LASTS, COMBO_LASTS - left, self.game.combo / TOP_COMBO)
        hud.line(*self._advice())

    def next_attempt(self) -> Simulation:
        return score_attack.begin(score_attack_arena(), other_seed(self.simulation.seed))

    def step(self) -> None:
        lives, wave, catches = self.game.lives, self.game.wave, self.game.catches
        self.workspace.step()
        game, tick, speaker = self.game, self.state.tick, self.ui.speaker
        colour = TEXT if game.catches == catches else ACCENT
        self.popups += [Popup(f"+{award.points}", award.position, tick, colour) for award in game.awards]
        self.bursts += [Burst(award.position, tick, self.workspace.colour_of(PREY)) for award in game.awards]
        if game.catches > catches:
            self.shake(2)
            speaker.play("score", max(game.combo - 1, 0))
        if game.wave > wave:
            speaker.play("wave")
        if game.lives < lives:
            speaker.play("hurt")
            self.hit_at = tick
            if (row := self.state.pilot_row) is not None:
                self.bursts.append(Burst(self.workspace.position_of(row), tick, self.workspace.colour_of(FLOCK), 110))

    def is_over(self) -> bool:
        return self.game.is_over

    def conclude(self) -> None:
        game, today = self.game, datetime.date.today().isoformat()
        self._result = BestScore(game.score, game.wave, game.catches, self.simulation.seed, today)
        self._trophies = Trophies.load()  # another window may have added to them
        if game.score:
            with self.ui.reporting():
                self._trophies.add_score(self._result, Replay.of(self.simulation))
        self.ui.speaker.play("win" if self.is_won() else "lose")

    def is_won(self) -> bool:
        return self._trophies.scores[:1] == [self._result]

    def ending(self) -> Dialog:
        game = self.game
        story = f"Wave {game.wave}  ·  {game.catches} caught  ·  best combo ×{game.best_combo}"
        rows: list[Control] = [Text(f"{game.score:,}", ACCENT, 38, True, True), Text(story, TEXT, 14, centred=True)]
        if game.doomed:
            rows.append(Text("With Blue wiped out, nothing kept Green down.", WARNING, centred=True))
        if self.replay:
            title, buttons = "End of the replay", [Button("Play", self._play, selected=True)]
        else:
            title = "A new best!" if self.is_won() else "Game over"
            buttons = [Button("Play again", "reset", selected=True)]
        buttons.append(Button("Quit", "back"))
        rows += [Heading("Best scores"), *self._table()]
        return Dialog(title, rows, buttons, width=480, on_escape=self.actions()["back"])

    def _show_scores(self) -> None:
        self.ui.open(scores_card(self._table()))

    def _table(self) -> list[Control]:
        return score_table(self._trophies.scores, self._watch, self._result)

    def _watch(self, best: BestScore) -> None:
        self.go(ClassicScene(best=best, origin=self.origin))

    def _play(self) -> None:
        self.go(ClassicScene(origin=self.origin))
