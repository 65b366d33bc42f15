"""Fine-tunes on the members' votes, adopts what is better, and takes it back."""

import shutil
from collections.abc import Mapping, Sequence
from functools import cache, partial

from boards.board import Board
from boards.errors import UserError
from boards.frames import read_frames
from boards.opinions import felt_range
from boards.registry import all_boards, find_board
from db import votes
from db.catalogue import Catalogue
from db.database import open_database
from inference.models import SETTER_NETWORKS, Models
from inference.networks.holds import Network
from inference.weights import load_network, save_network, weights_file
from services.engine import base_models, tuned_versions
from services.settings import Settings
from services.upkeep import exclusively, existing_database
from training.dataset import BoardData, from_listings
from training.feedback import Feedback, Verdict
from training.ordinary import ordinary_climbs
from training.tune_grader import tune_grader
from training.tune_setters import tune_setters

POSTS_PER_BOARD = 5000  # the newest with votes
KEPT_VERSIONS = 10


async def finetune(settings: Settings) -> list[str]:
    """Gives a line for each verdict."""
    with exclusively(settings, "fine-tuning"):
        async with open_database(existing_database(settings)) as db:
            stored = {
                b: await votes.latest_on_board(db, b.name, POSTS_PER_BOARD) for b in all_boards()
            }
        feedback = {board: feedback_of(found) for board, found in stored.items() if found}
        if not feedback:
            return ["Not adopted: there are no votes yet."]
        networks, lines = tune(base_models(settings), feedback)
        if networks:
            _adopt(settings, networks)
        return [
            *lines,
            "The new weights are in use; `cruxbot rollback` undoes that."
            if networks
            else "The weights stay as they are.",
        ]


def tune(
    base: Models, feedback: Mapping[Board, Sequence[Feedback]]
) -> tuple[dict[str, Network], list[str]]:
    """Always from the base weights and all votes, so that errors do not pile up over runs."""
    grader = base.grader.network
    setters = {name: load_network(base.path(name), kind) for name, kind in SETTER_NETWORKS.items()}
    adopted: set[str] = set()
    lines = []
    for board, board_votes in feedback.items():
        ordinary = cache(partial(ordinary_climbs, base, board))
        verdicts: dict[str, Verdict] = {}
        grader, verdicts["grader"] = tune_grader(grader, board_votes, ordinary)
        for name, outcome in tune_setters(base, setters, board_votes, ordinary).items():
            setters[name], verdicts[name] = outcome
        adopted |= {name for name, verdict in verdicts.items() if verdict.adopted}
        for verdict in dict.fromkeys(verdicts.values()):
            names = ", ".join(name for name, each in verdicts.items() if each == verdict)
            lines.append(
                f"{board.name}, {names}: "
                f"{'adopted' if verdict.adopted else 'not adopted'}; {verdict.reason}."
            )
    networks: dict[str, Network] = {"grader": grader, **setters}
    return {name: networks[name] for name in adopted}, lines


def roll_back(settings: Settings) -> str:
    with exclusively(settings, "fine-tuning"):
        if not (versions := tuned_versions(settings)):
            raise UserError("No fine-tuned weights are in use, so there is nothing to roll back.")
        aside = settings.tuned_dir / "rolled-back"
        shutil.rmtree(aside, ignore_errors=True)
        versions[-1].rename(aside)
    now = f"fine-tuning {int(versions[-2].name)}" if versions[1:] else "the base weights"
    return f"Back to {now}."


def catalogue_data(settings: Settings, boards: Sequence[Board]) -> list[BoardData]:
    listed = [board for board in all_boards() if settings.catalogue_file(board).exists()]
    if not listed or set(boards) - set(listed):
        raise UserError(
            "There is no catalogue of those boards; run `cruxbot sync` or `cruxbot import`."
        )
    return [
        from_listings(board, Catalogue(board, settings.catalogue_file(board)))
        for board in boards or listed
    ]


def feedback_of(stored: Sequence[votes.Vote]) -> list[Feedback]:
    return [
        Feedback(
            read_frames(vote.frames, [find_board(vote.board)]),
            vote.angle,
            vote.guild_id,
            vote.user_id,
            vote.liked,
            felt_range(vote.shown, vote.opinion, vote.felt),
        )
        for vote in stored
    ]


def _adopt(settings: Settings, networks: Mapping[str, Network]) -> None:
    """The folder gets its number last, so the bot never sees half of it."""
    versions, partial_folder = tuned_versions(settings), settings.tuned_dir / "partial"
    shutil.rmtree(partial_folder, ignore_errors=True)
    if versions:
        shutil.copytree(versions[-1], partial_folder)
    for name, network in networks.items():
        save_network(weights_file(partial_folder, name), network)
    partial_folder.rename(
        settings.tuned_dir / f"{int(versions[-1].name) + 1 if versions else 1:06}"
    )
    for old in versions[: 1 - KEPT_VERSIONS]:
        shutil.rmtree(old)
