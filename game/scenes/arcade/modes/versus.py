"""The mode of Versus: a match of rounds between three seats."""

import math
from collections.abc import Sequence

import pygame

from game.arcade.replay import Replay
from game.arcade.versus import referee
from game.arcade.versus.flocks import SEATS
from game.arcade.versus.match import Match
from game.arcade.versus.referee import FINALE, ROUND, SECOND, Event, Round, round_in
from game.render.effects import Burst
from game.render.hud import Hud, Popup
from game.render.palette import ACCENT, TEXT, WARNING
from game.render.view import Marker
from game.scenes.arcade.effects import GameEffects
from game.scenes.arcade.game import GameScene
from game.scenes.arcade.mode import GameMode
from game.scenes.arcade.versus.marks import PilotMarks
from game.scenes.arcade.versus.seats import Seat, name_of
from game.scenes.arcade.versus.standings import Standing
from game.scenes.common.seeds import other_seed
from game.scenes.common.time_controls import clock_time
from game.scenes.scene import Exit, Scene
from game.sim.simulation import Simulation
from game.storage.toml import grounds
from game.ui import Button, Control, Counter, Dialog, Text

TITLE_TICKS = 3 * SECOND  # how long the ground's advice, or the start of the finale, is shown
TALLY_TICKS = 30  # a seat's points are added up for this long, and then shown as one figure


class VersusMode(GameMode):
    """Shows the rounds of a `match`. The replay of a round leads back to the scene `played_in`."""

    countdown_beat = SECOND  # three players have to find their pilots
    is_shared = True
    played_in: Scene

    def __init__(self, match: Match, seats: list[Seat], back: Scene | Exit, replay: Replay | None = None) -> None:
        super().__init__(match.begin_round, replay, back)
        self.match = match
        self._seats = seats
        self._tallies: dict[int, list[Event]] = {}  # by seat: the catches whose points have not been shown yet

    @property
    def game(self) -> Round:
        return round_in(self.state)

    @property
    def _people(self) -> set[int]:
        return {number for number, seat in enumerate(self._seats) if seat.device}

    # Playing.

    def next_attempt(self) -> Simulation:
        """The same round if it was not finished, or else the next one. After the last, a new match."""
        if self.match.champion is not None:
            self.match = Match(grounds.built_in(), other_seed(self.match.seed))
        self.match.number = len(self.match.winners)
        self._tallies = {}
        return self.match.begin_round()

    def step(self) -> None:
        self.workspace.step()
        tick = self.state.tick
        for event in self.game.events:
            self._show(event)
        if tick % TALLY_TICKS == 0:
            self._show_tallies()
        if any(tick == self.game.sides[seat].flung_at + referee.RELOAD for seat in self._people):
            self.ui.speaker.play("ready")
        if tick == ROUND - FINALE:
            self.ui.speaker.play("wave")
        elif ROUND - 5 * SECOND <= tick < ROUND and tick % SECOND == 0:
            self.ui.speaker.play("count")

    def _show(self, event: Event) -> None:
        """Only what happens to a person makes a sound, so that the bots are no distraction."""
        effects = self.context.effects
        tick = self.state.tick
        colour = self.workspace.colour_of(event.seat)
        if event.kind == "scored":
            self._tallies.setdefault(event.seat, []).append(event)
        elif event.kind == "caught":
            effects.bursts.append(Burst(event.position, tick, colour, 70))
            effects.popups.append(Popup("Caught!", event.position, tick, TEXT))
        elif event.kind == "back":
            effects.bursts.append(Burst(event.position, tick, colour))
        if event.seat in self._people:
            sound = {"scored": "catch", "flung": "fling", "caught": "hurt", "back": "pickup"}[event.kind]
            self.ui.speaker.play(sound, event.seat)

    def _show_tallies(self) -> None:
        for seat, events in self._tallies.items():
            points = sum(each.points for each in events)
            size = 15 + 2 * min(math.isqrt(points), 7)
            popup = Popup(f"+{points}", events[-1].position, self.state.tick, self.workspace.colour_of(seat), size)
            self.context.effects.popups.append(popup)
        self._tallies = {}

    # Ending.

    def is_over(self) -> bool:
        return self.game.winner is not None

    def record_result(self) -> bool:
        assert self.game.winner is not None
        self.match.winners.append(self.game.winner)
        return self.game.winner in self._people or not self._people

    def ending(self) -> Dialog:
        winner = self.game.winner
        assert winner is not None
        is_final = self.match.champion is not None
        title = f"{self.state.species[winner].name.capitalize()} wins the {'match' if is_final else 'round'}"
        if self.replay:
            buttons = [Button("Back", self.quit, selected=True, key="Esc"), Button("Watch again", "reset")]
        else:
            buttons = [
                Button("Rematch" if is_final else "Next round", "reset", "Play on", selected=True),
                Button("Watch again", self._watch, "See this round once more"),
                Button("Change seats", self.quit, key="Esc"),
            ]
        ranked = sorted(range(SEATS), key=lambda seat: -self.game.sides[seat].score)
        rows = [self._standing(seat) for seat in ranked]
        return Dialog(title, rows, buttons, colour=self.workspace.colour_of(winner), width=460, on_escape=self.quit)

    def _watch(self) -> None:
        mode = VersusMode(self.match, self._seats, self.played_in, Replay.of(self.simulation))
        self.context.go(GameScene(mode, GameEffects()))

    def recap(self) -> Sequence[Control]:
        """What each person's buttons are, or that their pad is missing."""
        rows = []
        for number, seat in enumerate(self._seats):
            if device := seat.device:
                missing = "its pad was pulled out. Press a button on a pad to take over. Until then a bot flies."
                words = device.instructions if self.ui.devices.is_present(device) else missing
                name = self.state.species[number].name.capitalize()
                rows.append(Text(f"{name}: {words}", self.workspace.colour_of(number), centred=True))
        return rows

    # Controls.

    def things_to_try(self) -> list[str]:
        return [
            "Follow the arrow on your large ring to your prey. A catch inside the ring scores",
            "Fling your followers when the large ring is full",
            "Go for a pilot, who is worth much more than a follower",
            "Boost away when a thick arc shows that your hunter is close",
        ]

    def counters(self) -> list[Control]:
        time_left = Counter(
            "",
            lambda: clock_time(max(ROUND - self.state.tick, 0) + SECOND - 1),
            lambda: WARNING if referee.is_finale(self.state) else TEXT,
            digits=4,
        )
        time_left.tip = "The time that is left"
        return [*map(self._standing, range(SEATS)), time_left]

    def _standing(self, seat: int) -> Standing:
        return Standing(self.workspace, seat, name_of(seat, self._seats), self.match.wins_of)

    def buttons(self) -> list[Control]:
        return []

    # Drawing.

    def markers(self) -> Sequence[Marker]:
        """Where each pilot that has been caught will return."""
        markers = []
        for seat, side in enumerate(self.game.sides):
            if self.state.pilot_in(seat) is None and not self.is_over():
                waited = 1 - (side.back_at - self.state.tick) / referee.RETURN
                colour = self.workspace.colour_of(seat)
                name = name_of(seat, self._seats)
                markers.append(Marker(side.entry, referee.SCORING_REACH, colour, label=name, progress=waited))
        return markers

    def draw_over_world(self, view: pygame.Surface, blend: float) -> None:
        names = [name_of(seat, self._seats) for seat in range(SEATS)]
        PilotMarks(view, self.workspace, names, self._people).draw(blend)

    def draw_hud(self, hud: Hud) -> None:
        tick = self.state.tick
        scenario = self.simulation.scenario
        if self.is_over():
            return
        if tick < TITLE_TICKS:
            hud.line(f"Round {self.match.number + 1}: {scenario.title}. {scenario.hint}")
        elif tick >= ROUND:
            hud.line("A tie! The next to lead wins", WARNING)
        elif 0 <= tick - (ROUND - FINALE) < TITLE_TICKS:
            hud.headline("Double points", f"for the last {FINALE // SECOND} seconds", ACCENT)
