"""What a level's cards say: the briefing before it, and the result after it."""

from collections.abc import Sequence

from game.arcade.challenge import MOST_STARS, Challenge, ChallengeReferee
from game.arcade.rewards import Reward
from game.render.palette import ACCENT, DIM, TEXT
from game.scenes.arcade.stars import Stars
from game.ui import Control, Row, Text

CHEERS = ("Not this time", "Done", "Well done", "Perfect")  # the title of the last card, by the number of stars


def briefing(challenge: Challenge, best: float | None) -> list[Control]:
    """The rows of the first card: the task, the tools, the player's `best` result, and what each star asks for."""
    goal = challenge.goal
    width = challenge.scenario.size[0]
    tools = _listed([tool.in_words() for tool in challenge.tools])
    limits = dict.fromkeys(filter(None, (tool.limit_in_words(width) for tool in challenge.tools)))
    notes = [" ".join([f"You have {tools}.", *limits])] if tools else []
    if challenge.no_build:
        notes.append("Nothing may be built in the hatched zones.")
    notes += goal.mode.instructions(goal)
    if best is not None:
        notes.append(f"Your best: {goal.mark_in_words(best)}.")
    stars = (Stars(lit, 16, goal.scoring.threshold_in_words(mark)) for lit, mark in enumerate(challenge.thresholds, 1))
    task = Text(challenge.scenario.about, TEXT, 15, centred=True)
    return [task, *(Text(note, centred=True) for note in notes), Row(*stars)]


def result(referee: ChallengeReferee, won: Sequence[Reward] = ()) -> list[Control]:
    """The rows of the last card: why the run was lost, or else its stars, the next star, and the rewards just `won`."""
    verdict = referee.verdict
    goal = referee.goal
    assert verdict is not None
    if not verdict.stars:
        return [Text(verdict.reason, TEXT, 15, centred=True), Text(_progress_in_words(referee), DIM, centred=True)]
    rows: list[Control] = [Stars(verdict.stars, 44, goal.mark_in_words(verdict.mark))]
    if verdict.stars < MOST_STARS:
        needed = goal.scoring.threshold_in_words(referee.thresholds[verdict.stars])
        rows.append(Text(f"For the next star: {needed}", centred=True))
    return [*rows, *(Text(f"Unlocked: {each.name}, under Rewards", ACCENT, centred=True) for each in won)]


def _progress_in_words(referee: ChallengeReferee) -> str:
    goal = referee.goal
    return f"{goal.counter_label}: {goal.done_in_words(referee.progress.done, ' of ')}" if goal.needed > 1 else ""


def _listed(words: Sequence[str]) -> str:
    """Join words as in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
