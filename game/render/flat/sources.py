"""How the parts that exist to send signals look: the sensor, the clock, the button and the relay.

They share one sign: a source that is on has the colour of a lit wire, and one that is off is grey.
"""

import math

from game.render.flat.entity_painter import EntityCanvas, EntityPainter, Status, count_toward
from game.render.flat.field import SOLID_FILL
from game.render.flat.wires import signal_colour
from game.render.palette import DIM, Colour, mix
from game.render.strokes import toward
from game.sim.base.units import TICKS_PER_SECOND
from game.sim.entities import Clock, PushButton, Relay, Sensor

TOP = -math.pi / 2  # the angle at which a dial starts
SENSOR_DASHES = 20


class SensorPainter(EntityPainter[Sensor]):
    """A sensor is a dashed ring. Its caption, and the bold part of its rim, show how near it is to turning on."""

    is_editing_mark = True

    def draw(self, canvas: EntityCanvas, sensor: Sensor, status: Status, opacity: float) -> None:
        ink = canvas.ink
        scale = canvas.scale
        radius = canvas.radius_of(sensor)
        colour = signal_colour(status.sending)
        filled = math.pi * min(status.count / sensor.at_least, 1)
        for centre in canvas.camera.pixels_of(sensor.position, radius + 30 * scale):
            for dash in range(SENSOR_DASHES):
                facing = math.tau * dash / SENSOR_DASHES
                ink.ring(centre, radius, 1.4 * scale, colour, 0.8 * opacity, facing, 0.5 * math.pi / SENSOR_DASHES)
            if filled:
                ink.ring(centre, radius, 2.4 * scale, colour, opacity, TOP + filled, filled)
            canvas.add_species_dots(sensor, centre, radius, opacity, above=True)
            canvas.add_caption(count_toward(status.count, sensor.at_least), centre, radius, colour, room=30)


class ClockPainter(EntityPainter[Clock]):
    """A clock is a dial whose hand goes round once in a period. It is on while the hand is on the bold arc."""

    def draw(self, canvas: EntityCanvas, clock: Clock, status: Status, opacity: float) -> None:
        ink = canvas.ink
        scale = canvas.scale
        radius = canvas.radius_of(clock)
        colour = signal_colour(status.sending)
        period = round(clock.period * TICKS_PER_SECOND)
        hand = TOP + math.tau * (canvas.state.tick % period) / period
        arc = math.pi * clock.duty
        for centre in canvas.camera.pixels_of(clock.position, radius + 4):
            ink.disc(centre, radius, _face_colour(status), opacity)
            ink.ring(centre, radius, 1.2 * scale, colour, opacity)
            if arc:
                ink.ring(centre, 0.86 * radius, 0.28 * radius, colour, opacity, TOP + arc, arc)
            ink.line(centre, toward(centre, hand, 0.6 * radius), 2 * scale, colour, opacity)


class ButtonPainter(EntityPainter[PushButton]):
    """A button is a round cap in a collar. The cap sinks while it is on."""

    def draw(self, canvas: EntityCanvas, button: PushButton, status: Status, opacity: float) -> None:
        ink = canvas.ink
        radius = canvas.radius_of(button)
        colour = signal_colour(status.sending)
        for centre in canvas.camera.pixels_of(button.position, radius + 4):
            ink.disc(centre, radius, _face_colour(status), opacity)
            ink.ring(centre, radius, 1.6 * canvas.scale, colour, opacity)
            ink.disc(centre, (0.52 if status.sending else 0.66) * radius, colour, opacity)


class RelayPainter(EntityPainter[Relay]):
    """A relay is a switch, whose lever closes while it is on. Its caption is its mode, and its delay if it has one."""

    def draw(self, canvas: EntityCanvas, relay: Relay, status: Status, opacity: float) -> None:
        ink = canvas.ink
        scale = canvas.scale
        radius = canvas.radius_of(relay)
        colour = signal_colour(status.sending)
        name = "relay" if relay.mode == "follow" else relay.mode
        caption = f"{name} {relay.delay:.3g} s" if relay.delay else name
        lever = 0.0 if status.sending else -0.6  # radians
        for centre in canvas.camera.pixels_of(relay.position, radius + 50 * scale):
            ink.disc(centre, radius, _face_colour(status), opacity)
            ink.ring(centre, radius, 1.6 * scale, colour, opacity)
            hinge = toward(centre, math.pi, 0.5 * radius)
            for contact in (hinge, toward(centre, 0, 0.5 * radius)):
                ink.disc(contact, 0.16 * radius, colour, opacity)
            ink.line(hinge, toward(hinge, lever, radius), 1.8 * scale, colour, opacity)
            canvas.add_caption(caption, centre, radius, DIM, room=math.inf)


def _face_colour(status: Status) -> Colour:
    return mix(SOLID_FILL, signal_colour(True), 0.2) if status.sending else SOLID_FILL
