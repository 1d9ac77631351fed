"""Makes the scene for a challenge, with the mode that suits it."""

from collections.abc import Callable

from game.arcade.challenge import Challenge, Verdict
from game.arcade.replay import Replay
from game.scenes.arcade.effects import GameEffects
from game.scenes.arcade.game import GameScene
from game.scenes.arcade.modes.challenge import ChallengeMode, ChallengeSetup
from game.scenes.arcade.modes.puzzle import PuzzleMode
from game.scenes.scene import Exit, Scene


def challenge_scene(
    challenge: Challenge,
    back: Scene | Exit,
    watching: bool = False,
    *,
    key: str | None = None,
    on_win: Callable[[Replay, Verdict], None] | None = None,
    back_label: str = "Challenges",
) -> GameScene:
    """The scene that plays a challenge, or shows its solution. `ChallengeSetup` explains the arguments."""
    return _scene_for(ChallengeSetup(challenge, back, watching, key, on_win, back_label))


def _scene_for(setup: ChallengeSetup) -> GameScene:
    mode = ChallengeMode if setup.challenge.goal.mode.acts_during_run else PuzzleMode
    return GameScene(mode(setup, _scene_for), GameEffects())
