"""What reactions mean, and what a club's votes add up to."""

import asyncio
import re
import statistics
from collections.abc import Sequence

import numpy as np

from boards.board import Board
from boards.grades import Scale, both_scales, nearest_step
from boards.opinions import OFFSETS, evidence, felt_range, posterior
from db import clubs, votes
from db.database import Database
from db.reactions import Kind
from db.votes import Vote

EMOJI = {
    Kind.LIKE: "👍",
    Kind.DISLIKE: "👎",
    Kind.SOFT: "⬇️",
    Kind.FAIR: "🎯",
    Kind.STIFF: "⬆️",
    Kind.SENT: "✅",
}
CONSENSUS_MEMBERS = 3
CALIBRATION_POSTS = 300
# A member pulls the calibration by at most MEMBER_PULL / RESTRAINT, under a quarter of a step.
MEMBER_PULL = 0.45
RESTRAINT = 2.0
_VARIANTS = re.compile("[\ufe0f\U0001f3fb-\U0001f3ff]")
_KINDS = {_VARIANTS.sub("", emoji): kind for kind, emoji in EMOJI.items()}


def kind_of(emoji: str) -> Kind | None:
    return _KINDS.get(_VARIANTS.sub("", emoji))


def felt_grade(vote: Vote) -> float | None:
    if vote.felt is not None or vote.opinion is None:
        return vote.felt
    return nearest_step(vote.shown) + vote.opinion


def consensus(climb_votes: Sequence[Vote], board: Board, scale: Scale) -> str:
    """A line for the post, or nothing while too few have said."""
    grades = [grade for vote in climb_votes if (grade := felt_grade(vote)) is not None]
    if len(grades) < CONSENSUS_MEMBERS:
        return ""
    name = both_scales(statistics.median(grades), board, scale)
    return f"Club consensus: {name} from {len(grades)} climbers"


def calibration(board_votes: Sequence[Vote]) -> float:
    """How many steps stiffer than the standard grade a club finds its wall."""
    said = [
        (vote, at)
        for vote in board_votes
        if (at := felt_range(vote.shown, vote.opinion, vote.felt))
    ]
    if not said:
        return 0.0
    _, members, counts = np.unique(
        [vote.user_id for vote, _ in said], return_inverse=True, return_counts=True
    )
    likelihood = evidence(
        np.array([at for _, at in said]), np.array([vote.shown for vote, _ in said])
    )
    views, _ = posterior(likelihood, members, prior=1.5)
    candidates = np.linspace(OFFSETS[0], OFFSETS[-1], 801)
    pulls = (views - candidates[:, None]).clip(-MEMBER_PULL, MEMBER_PULL) @ (counts / (counts + 2))
    return round(float(candidates[np.abs(pulls - RESTRAINT * candidates).argmin()]), 2)


async def recalibrate(db: Database, guild_id: int, board: str) -> None:
    found = await votes.latest_on_board(db, board, CALIBRATION_POSTS, guild_id)
    await clubs.save_calibration(db, guild_id, board, await asyncio.to_thread(calibration, found))


def describe_calibration(steps: float) -> str | None:
    """Nothing until it is a quarter of a grade."""
    if abs(steps) < 0.25:
        return None
    quarters = round(4 * abs(steps))
    names = {
        1: "a quarter of a grade",
        2: "half a grade",
        3: "three quarters of a grade",
        4: "a grade",
    }
    amount = names.get(quarters, f"{quarters / 4:g} grades")
    return f"this wall runs {amount} {'stiff' if steps > 0 else 'soft'}"
