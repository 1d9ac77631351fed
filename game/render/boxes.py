"""Rounded boxes and dots with smooth edges, the shapes that the interface and the charts are made of."""

import functools

import pygame

from game.render.palette import Colour

OVERSAMPLING = 4


@functools.lru_cache(maxsize=256)
def dot(diameter: int, colour: Colour) -> pygame.Surface:
    """A disc on a transparent square. The picture is cached and shared."""
    large = pygame.Surface((diameter * OVERSAMPLING,) * 2, pygame.SRCALPHA)
    large.fill((*colour, 0))  # clear black would darken the rim when shrunk
    pygame.draw.ellipse(large, colour, large.get_rect())
    return pygame.transform.smoothscale(large, (diameter, diameter))


def rounded_box(surface: pygame.Surface, area: pygame.Rect, colour: Colour, radius: int) -> None:
    """Fill `area`, with four quarters of a smooth dot for corners."""
    radius = min(radius, area.width // 2, area.height // 2)
    pygame.draw.rect(surface, colour, area.inflate(-2 * radius, 0))
    if radius <= 0:
        return
    for x, from_x in ((area.left, 0), (area.right - radius, radius)):
        pygame.draw.rect(surface, colour, (x, area.top + radius, radius, area.height - 2 * radius))
        for y, from_y in ((area.top, 0), (area.bottom - radius, radius)):
            surface.blit(dot(2 * radius, colour), (x, y), (from_x, from_y, radius, radius))
