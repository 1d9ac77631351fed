"""How Onslaught looks and sounds: the effect of each event, its markers, and its pickups, lightning and giants."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import pygame

from game.arcade.onslaught import referee
from game.arcade.onslaught.field import emitters, rows_of
from game.arcade.onslaught.referee import Mark, game_in
from game.arcade.onslaught.upgrades import PICKUPS
from game.arcade.onslaught.waves import FLOCK, HUNTERS, PREY
from game.editing.tools import Workspace
from game.render.appearance import THREAT, icon
from game.render.effects import Burst
from game.render.hud import HOT, Popup
from game.render.palette import ACCENT, TEXT, Colour, rgb
from game.render.strokes import Strokes
from game.render.view import Marker, View
from game.scenes.arcade.effects import GameEffects
from game.sim.entities import Effect
from game.ui.sounds import Speaker, combo_step
from game.ui.widgets import icons

PICKUP_COLOUR = rgb("#4DE8E0")
LIGHTNING_COLOUR = rgb("#D9C2FF")
LIGHTNING_TICKS = 9  # how long a bolt is seen


class _EventStyle(NamedTuple):
    burst_radius: float  # points
    shake: float  # points
    sound: str


_EVENT_STYLES = {  # by the kind of event
    "catch": _EventStyle(34, 1.5, "score"),
    "wound": _EventStyle(44, 3, "strike"),
    "downed": _EventStyle(50, 4, "strike"),
    "giant": _EventStyle(170, 12, "thunder"),
    "bolt": _EventStyle(130, 6, "thunder"),
    "hurt": _EventStyle(110, 0, "hurt"),
    "lost": _EventStyle(20, 0, "lost"),
    "left": _EventStyle(26, 0, ""),
    "cleared": _EventStyle(120, 0, "cleared"),
    **dict.fromkeys(PICKUPS, _EventStyle(70, 0, "pickup")),
}


def show_event(event: Mark, workspace: Workspace, effects: GameEffects, speaker: Speaker) -> None:
    """Start the effects and the sound for something that happened in the last tick."""
    tick = workspace.state.tick
    style = _EVENT_STYLES[event.kind]
    effects.bursts.append(Burst(event.position, tick, _burst_colour(event.kind, workspace), style.burst_radius))
    effects.shake(style.shake, tick)
    if style.sound == "score":
        game = game_in(workspace.state)
        speaker.play("score", combo_step(game.combo, game.top_combo, game.catches))
    elif style.sound:
        speaker.play(style.sound)
    if event.points:
        effects.add_points(event.points, event.position, event.tick)
    if pickup := PICKUPS.get(event.kind):
        effects.popups.append(Popup(f"{pickup.title}: {pickup.about}", event.position, tick, PICKUP_COLOUR))
    if event.kind == "hurt":
        effects.hit(tick)
    if event.kind == "giant":
        effects.throw_confetti()


def _burst_colour(kind: str, workspace: Workspace) -> Colour:
    if kind in PICKUPS:
        return PICKUP_COLOUR
    if kind == "bolt":
        return LIGHTNING_COLOUR
    if kind == "cleared":
        return ACCENT
    return workspace.colour_of({"catch": PREY, "hurt": FLOCK, "lost": FLOCK}.get(kind, HUNTERS))


def onslaught_markers(workspace: Workspace) -> list[Marker]:
    """Circles where hunters or lightning are about to come, and around fires, pickups and the pilot's shield."""
    state = workspace.state
    game = game_in(state)
    markers = []
    for warning in game.warnings:
        share = 1 - (warning.tick - state.tick) / referee.WARNING
        if warning.kind == "bolt":
            markers.append(Marker(warning.position, referee.BOLT_RADIUS, LIGHTNING_COLOUR, True, "!", share))
        else:
            markers.append(Marker(warning.position, referee.GATE_RADIUS, THREAT, True, "!", share))
    markers += [Marker(fire.position, fire.radius, HOT) for fire in emitters(state, Effect.FEAR)]
    for pickup in game.pickups:
        share = (pickup.tick - state.tick) / referee.PICKUP_EVERY
        markers.append(Marker(pickup.position, 0.032, PICKUP_COLOUR, progress=share))
    if (shield := game.shield_ends - state.tick) > 0 and state.pilot_row is not None and not game.is_over:
        pilot = workspace.locator.position_of(state.pilot_row)
        markers.append(Marker(pilot, 0.05, PICKUP_COLOUR, progress=shield / referee.SHIELD))
    return markers


def draw_pickups(surface: pygame.Surface, camera: View, pickups: Sequence[Mark]) -> None:
    for pickup in pickups:
        if at := camera.to_screen(pickup.position):
            picture = icons.icon(PICKUPS[pickup.kind].icon, round(24 * camera.scale), PICKUP_COLOUR)
            surface.blit(picture, picture.get_rect(center=at))


def draw_lightning(surface: pygame.Surface, camera: View, bursts: Sequence[Burst], tick: int) -> None:
    """Draw a bolt over each burst that lightning has just made. Calm mode leaves these flashes out."""
    for burst in bursts:
        lit = burst.colour == LIGHTNING_COLOUR and tick - burst.tick < LIGHTNING_TICKS and not camera.calm
        if lit and (at := camera.to_screen(burst.position)):
            picture = icons.icon("bolt", round(150 * camera.scale), TEXT)
            surface.blit(picture, picture.get_rect(midbottom=at))


def draw_giants(surface: pygame.Surface, workspace: Workspace, blend: float) -> None:
    """A hunter that takes several hits is drawn as large as its reach, inside an arc that shows its health."""
    game = game_in(workspace.state)
    if game.wave.health <= 1:
        return
    camera = workspace.view
    boids = workspace.state.boids
    for row in rows_of(workspace.state, HUNTERS):
        x, y = (boids.position[row] - (1 - blend) * boids.step[row]).tolist()
        if (at := camera.to_screen((x, y))) and (rim := camera.to_screen((x + game.wave.reach, y))):
            radius = math.dist(at, rim)
            health = 1 - game.wounds / game.health
            ink = Strokes()
            ink.glow(at, 2 * radius, THREAT, 0.4)
            ink.ring(at, 1.15 * radius, 4 * camera.scale, THREAT, 1, math.pi * (health - 0.5), math.pi * health)
            ink.paint(surface)
            heading = round(math.atan2(boids.direction[row, 1], boids.direction[row, 0]), 1)
            size = min(round(2.3 * radius), 256)
            picture = icon(game.wave.hunter.shape, workspace.colour_of(HUNTERS), size, heading)
            surface.blit(picture, picture.get_rect(center=at))
