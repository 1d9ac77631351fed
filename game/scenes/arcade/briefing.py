"""What a level's cards say: the briefing before it, and the result after it."""

from collections.abc import Sequence

from game.arcade.challenge import MOST_STARS, Challenge, ChallengeReferee
from game.arcade.goal import Goal
from game.arcade.rewards import Reward
from game.render.palette import ACCENT, DIM, TEXT
from game.scenes.arcade.stars import Stars
from game.ui import Control, Row, Text

CHEERS = ("Not this time", "Done", "Well done", "Perfect")  # by stars


def briefing(challenge: Challenge, best: float | None) -> list[Control]:
    """The task, the tools with their budgets, and the marks for the stars."""
    goal, width = challenge.goal, challenge.scenario.size[0]
    tools = _listed([tool.in_words() for tool in challenge.tools])
    limits = dict.fromkeys(filter(None, (tool.limit_in_words(width) for tool in challenge.tools)))
    notes = [" ".join([f"You have {tools}.", *limits])] if tools else []
    if goal.by_parts:
        notes.append("Drag a part to move it; right-click removes it. Fewer parts earn more stars.")
        notes.append(f"Take your time: each change starts the run again, and a run has {goal.seconds} s.")
    if best is not None:
        notes.append(f"Your best: {goal.mark_in_words(best)}.")
    within = "" if goal.points or goal.by_parts else "within "
    marks = (Stars(lit, 16, within + goal.mark_in_words(mark)) for lit, mark in enumerate(challenge.thresholds, 1))
    task = Text(challenge.scenario.about, TEXT, 15, centred=True)
    return [task, *(Text(note, centred=True) for note in notes), Row(*marks)]


def result(referee: ChallengeReferee, won: Sequence[Reward] = ()) -> list[Control]:
    """Why it was lost, or else the stars, what the next one takes, and the rewards just `won`."""
    verdict, goal = referee.verdict, referee.goal
    assert verdict is not None
    if not verdict.stars:
        return [Text(verdict.reason, TEXT, 15, centred=True), Text(reached(referee), DIM, centred=True)]
    rows: list[Control] = [Stars(verdict.stars, 44, goal.mark_in_words(verdict.mark))]
    if verdict.stars < MOST_STARS:
        rows.append(Text(_next_star(goal, referee.thresholds[verdict.stars]), centred=True))
    return [*rows, *(Text(f"Unlocked: {each.name}, under Rewards", ACCENT, centred=True) for each in won)]


def reached(referee: ChallengeReferee) -> str:
    goal = referee.goal
    return f"{goal.counted}: {referee.progress.done} of {goal.needed}" if goal.needed > 1 else ""


def _listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def _next_star(goal: Goal, mark: float) -> str:
    return f"For the next star: {'' if goal.points or goal.by_parts else 'within '}{goal.mark_in_words(mark)}"
