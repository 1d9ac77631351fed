"""A draft stays a level that can be read, whatever becomes of its world's species."""

from game.scenes.level_editor.draft import Draft
from game.storage.toml import scenarios


def world_of(*names):
    return scenarios.from_text("[world]\nboids = 9\n" + "".join(f"[species.{name}]\n" for name in names))


def moved_to(draft, world):
    return draft.with_world(world).mended(world.start(0)).level


def test_the_goal_and_the_tools_follow_a_renamed_species_and_let_go_of_a_removed_one():
    world = world_of("ant", "bee")
    draft = Draft.first(world, world.start(0)).with_tool("tune").with_tool("nest")
    level = moved_to(draft, world_of("cat", "bee"))
    assert (level.goal.species, level.tools[1].name, level.tools[2].species) == ("cat", "cat.max_speed", "cat")
    level = moved_to(draft, world_of("bee"))
    assert level.goal.species == "bee" and [tool.kind for tool in level.tools] == ["lure"]


def test_sorting_has_no_more_pens_than_species():
    world = world_of("ant", "bee", "cat")
    draft = Draft.first(world, world.start(0)).with_goal("sort", world.start(0))
    assert [len(moved_to(draft, world_of(*"abc"[:count])).goal.places) for count in (3, 2, 1)] == [3, 2, 1]
