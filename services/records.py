"""An answer as a stored post, and back."""

import math
import time

from boards.frames import read_frames
from boards.grades import Grade
from boards.options import read_wall, write_sets
from boards.registry import find_board
from boards.rules import fingerprint
from db.posts import Post
from services.engine import Engine
from services.grading import Answer, Origin, grade
from services.reading import Subject, listing_of


def post_of(
    answer: Answer, guild_id: int, channel_id: int, message_id: int | None, lead: str = ""
) -> Post:
    subject, origin, board = answer.subject, answer.origin, answer.board
    wall = subject.preferred_wall or board.default_wall
    return Post(
        guild_id=guild_id,
        channel_id=channel_id,
        message_id=message_id,
        board=board.name,
        angle=subject.angle,
        frames=subject.climb.frames,
        fingerprint=fingerprint(subject.climb),
        size=wall.id,
        sets=write_sets(wall.sets),
        name=answer.name,
        shown=answer.smooth,
        grader_version=answer.grader_version,
        model=origin.model if origin else None,
        model_version=origin.version if origin else None,
        asked=origin.asked.middle if origin else None,
        recipe=origin.recipe if origin else None,
        created_at=time.time(),
        lead=lead,
    )


def answer_of(engine: Engine, post: Post) -> Answer:
    board = find_board(post.board)
    climb, wall = read_frames(post.frames, [board]), read_wall(board, str(post.size), post.sets)
    listing = None if post.model else listing_of(engine, climb)
    answer = grade(engine.models, Subject(climb, post.angle, wall, [], listing))
    if post.model and post.model_version and post.recipe and post.asked is not None:
        asked = Grade(math.floor(post.asked), math.ceil(post.asked))
        answer.origin = Origin(post.name, post.model, post.model_version, asked, post.recipe)
    return answer
