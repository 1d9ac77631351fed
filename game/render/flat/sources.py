"""How the parts that exist to send signals look: the sensor, the clock, the button and the relay."""

from game.render.flat.entity_painter import EntityCanvas, EntityPainter
from game.render.palette import DIM
from game.sim.entities import Entity


class SourcePainter(EntityPainter[Entity]):
    def draw(self, canvas: EntityCanvas, source: Entity, count: int, opacity: float) -> None:
        radius = canvas.radius_of(source)
        for centre in canvas.camera.pixels_of(source.position, radius + 4):
            canvas.ink.ring(centre, radius, 2 * canvas.scale, DIM, opacity)
