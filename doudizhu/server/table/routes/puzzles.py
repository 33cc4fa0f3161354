"""The routes of endgame puzzles and of a person's own mistakes. The page keeps the progress."""

import random
from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field

from doudizhu.analysis.puzzles.generation import GRADES, generate
from doudizhu.analysis.puzzles.mistakes import judge_attempt, mistakes_in
from doudizhu.analysis.puzzles.playout import Playout
from doudizhu.errors import DoudizhuError, Message
from doudizhu.game.move import Move
from doudizhu.game.packed.engine import MAX_TURNS
from doudizhu.server.dispatcher import Dispatcher
from doudizhu.server.position import WithCards
from doudizhu.server.table.visitors import OwnHistory
from doudizhu.table.history import History
from doudizhu.table.levels import Levels
from doudizhu.tactics.puzzle import Puzzle

_REVIEWS_SEARCHED = 100
_REVIEWS_OFFERED = 5


class Wanted(BaseModel):
    grade: int = Field(ge=min(GRADES), le=max(GRADES))
    opponents: int = Field(1, ge=1, le=2)


class Played(WithCards):
    """A puzzle as `doudizhu solve` takes it, and the moves of all seats so far."""

    model_config = ConfigDict(extra="ignore")  # the page passes on all that a link holds

    hands: str
    turn: str = "landlord"
    to_beat: str = ""
    played_by: str = ""
    ban: str = ""
    moves: list[str] = Field([], max_length=MAX_TURNS)


class Attempt(BaseModel):
    game: str
    turn: int
    move: str


def puzzle_routes(levels: Levels, dispatcher: Dispatcher, rng: random.Random) -> APIRouter:
    routes = APIRouter()

    @routes.post("/puzzles/new")
    async def new_puzzle(wanted: Wanted) -> dict[str, str]:
        own_rng = random.Random(rng.getrandbits(64))
        puzzle = await dispatcher.analyse(generate, wanted.grade, wanted.opponents, own_rng)
        return {"hands": ",".join(map(str, puzzle.hands))}

    @routes.post("/puzzles/play")
    async def play(played: Played) -> dict[str, Any]:
        return await dispatcher.analyse(_play_on, played)

    @routes.get("/mistakes")
    def mistakes(history: OwnHistory, game: str | None = None) -> dict[str, Any]:
        if game is None:
            reviews = list(history.reviews(_REVIEWS_SEARCHED))
        else:
            reviews = [(history.game(game), _kept_review(history, game))]
        found = [
            {"game": saved.id, "time": saved.time, **mistake}
            for saved, review in reviews
            for mistake in mistakes_in(saved.record, saved.seat, review)
        ]
        unreviewed = [saved.id for saved in history.games() if not saved.is_reviewed]
        return {"mistakes": found, "unreviewed": unreviewed[:_REVIEWS_OFFERED]}

    @routes.post("/mistakes/attempt")
    async def attempt(tried: Attempt, history: OwnHistory) -> dict[str, Any]:
        def judge() -> dict[str, Any]:
            record, review = history.game(tried.game).record, _kept_review(history, tried.game)
            return judge_attempt(record, review, tried.turn, _selected(tried.move), levels.analyst)

        return await dispatcher.analyse(judge)

    return routes


def _play_on(played: Played) -> dict[str, Any]:
    puzzle = Puzzle.parse(
        played.hands,
        played.turn,
        played.to_beat,
        played.played_by,
        ban=played.ban,
        notation=played.notation,
    )
    playout = Playout(puzzle)
    for move in played.moves:
        playout.play(_selected(move))
    playout.defend()
    return playout.summary()


def _selected(letters: str) -> Move:
    """Not `Move.parse`, which would read a ten with the small joker, TS, as the ten of spades."""
    return Move.from_letters("" if letters == "pass" else letters)


def _kept_review(history: History, game: str) -> dict[str, Any]:
    if (review := history.review(game)) is None:
        raise DoudizhuError(Message("game_not_reviewed"))
    return review
