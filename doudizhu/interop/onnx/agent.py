"""An exported player as one of our agents, run by onnxruntime."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from doudizhu.agents.answers import checked_moves
from doudizhu.agents.protocol import Agent, ByPoints, RobBidder
from doudizhu.errors import DoudizhuError, excerpt
from doudizhu.features.bids import WON_AUCTIONS, known_auction
from doudizhu.game.auction import Auction, Doubling, RobAuction
from doudizhu.game.hand import Hand, packed_counts, rank_counts
from doudizhu.game.packed.engine import FULL_DECK, MAX_TURNS, NUM_SEATS
from doudizhu.game.rules import ROB
from doudizhu.game.view import ViewBatch
from doudizhu.interop.extras import import_extra
from doudizhu.interop.onnx import contract
from doudizhu.support.jit import Ints
from doudizhu.support.sampling import Floats
from doudizhu.user_code.failures import WrongAnswerError

_ZEROS = {name: np.zeros(port.shape, np.float32) for name, port in contract.INPUTS.items()}
_RULES_OF_FLAGS = {rules.kicker_flags: at for at, rules in enumerate(contract.RULES.values(), 1)}
_DECK = rank_counts(np.array(FULL_DECK))
_EXTERNAL_DATA_KEYS = b"\x08location", b"\x00location"
"""The key that names a tensor's file, after its length, which protobuf lets one pad with a zero.
onnxruntime would read that file from the working directory."""


class PlayerFile:
    """A file that keeps the contract, ready to be run from any thread."""

    def __init__(self, content: bytes, name: str) -> None:
        """Raises DoudizhuError if it is foreign, damaged or of another version."""
        self.name = name
        onnxruntime = import_extra("onnxruntime", "onnx")
        _check_bytes(content, name)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the operators are too small to share
        options.log_severity_level = 4  # errors are raised, and need not be logged too
        try:
            self._session = onnxruntime.InferenceSession(
                content, options, ["CPUExecutionProvider"], enable_fallback=False
            )
            metadata = self._session.get_modelmeta().custom_metadata_map
            inputs, outputs = (
                {port.name: (port.type, port.shape) for port in ports}
                for ports in (self._session.get_inputs(), self._session.get_outputs())
            )
        except Exception as error:  # onnxruntime's errors have no class in common
            raise DoudizhuError(f"{name} is damaged: {excerpt(error, 160)}") from None
        if metadata.get("format") != contract.FORMAT:
            raise DoudizhuError(f"{name} is not a player from doudizhu export")
        if (version := metadata.get("version")) != contract.VERSION:
            raise DoudizhuError(
                f"{name} is an exported player of version {excerpt(version)};"
                f" this release reads version {contract.VERSION}"
            )
        _check_ports(inputs, contract.INPUTS, name)
        _check_ports(outputs, contract.OUTPUTS, name)
        self.robs = ROB in metadata.get("auctions", "").split()
        self.temperatures = _temperatures(metadata.get("temperatures", ""), name)
        """By seat: those at which it plays as the exported agent does."""

    @classmethod
    def open(cls, path: Path) -> Self:
        if not os.path.isfile(path):  # noqa: PTH113
            raise DoudizhuError(f"there is no file {excerpt(path, 120)}; write onnx:FILE")
        contract.check_size(path.stat().st_size, str(path))
        return cls(path.read_bytes(), str(path))

    def run(self, output: str, **inputs: ArrayLike) -> Floats:
        """Inputs that are left out are zeros."""
        given = {name: np.array(value, np.float32, ndmin=1) for name, value in inputs.items()}
        try:
            answer: Floats = self._session.run([output], _ZEROS | given)[0]
        except Exception as error:
            raise DoudizhuError(f"{self.name} failed to run: {excerpt(error, 160)}") from None
        if answer.shape != contract.OUTPUTS[output].shape:
            raise WrongAnswerError(f"{self.name} gave a {output} of shape {list(answer.shape)}")
        return answer


class OnnxAgent(Agent):
    """It asks the file for every move, forced ones too, and checks each answer."""

    def __init__(self, file: PlayerFile, *, plays_likeliest: bool = False) -> None:
        self._file = file
        self._temperatures = [0.0] * NUM_SEATS if plays_likeliest else file.temperatures
        self.bidder = _OnnxBidder(file) if file.robs else ByPoints(_OnnxBidder(file))

    def act_batch(self, views: ViewBatch, rng: np.random.Generator) -> Ints:
        moves = np.empty(len(views), np.int64)
        for place, inputs in enumerate(position_inputs(views)):
            if temperature := self._temperatures[views.rows["seat"][place]]:
                inputs |= {"temperature": temperature, "random": rng.random(_ZEROS["random"].shape)}
            move = self._file.run("move", **inputs)
            if not (move == move.clip(0, _DECK).round()).all():
                raise WrongAnswerError(f"{self._file.name} played {move.tolist()}, not cards")
            moves[place] = packed_counts(move.astype(np.int64))
        try:
            return checked_moves(self, views, moves)
        except WrongAnswerError as error:
            raise WrongAnswerError(str(error).replace("OnnxAgent", self._file.name, 1)) from None


class _OnnxBidder(RobBidder):
    def __init__(self, file: PlayerFile) -> None:
        self._file = file

    def bid_batch(self, hands: Sequence[Hand], auctions: Sequence[Auction]) -> list[int]:
        return list(map(self._bid, hands, auctions))

    def double_batch(self, doublings: Sequence[Doubling]) -> list[bool]:
        return list(map(self._double, doublings))

    def _bid(self, hand: Hand, auction: Auction) -> int:
        inputs = auction_inputs(known_auction(auction, self._file.robs))
        (bid,) = self._file.run("bid", hand=_counts(hand), **inputs).tolist()
        if bid not in auction.legal_bids():
            raise WrongAnswerError(
                f"{self._file.name} broke the rules: it bid {bid:g} in {auction}"
            )
        return int(bid)

    def _double(self, doubling: Doubling) -> bool:
        inputs = auction_inputs(doubling.auction) if doubling.auction in WON_AUCTIONS else {}
        cards = {"hand": _counts(doubling.hand), "public": _counts(doubling.public)}
        return bool(self._file.run("doubles", **cards, **inputs)[doubling.seat])


def position_inputs(views: ViewBatch) -> list[dict[str, ArrayLike]]:
    """For each view. Under rules that no preset has, it plays what all presets allow."""
    rows = views.rows
    moves = np.where(np.arange(MAX_TURNS) < rows["turn"][:, None], rows["moves"], 0)
    columns: dict[str, Floats | Ints | list[int]] = {
        "hand": rank_counts(rows["hand"]),
        "public": rank_counts(rows["public"]),
        "moves": rank_counts(moves, np.uint8),
        "turns": rows["turn"],
        "rules": [_RULES_OF_FLAGS.get(flags, _RULES_OF_FLAGS[0]) for flags in rows["kicker_flags"]],
    }
    return [dict(zip(columns, one, strict=True)) for one in zip(*columns.values(), strict=True)]


def auction_inputs(auction: Auction) -> dict[str, ArrayLike]:
    count = len(auction.bids)
    bids = [*auction.bids, *[0] * (contract.MOST_BIDS - count)]
    return {"auction": isinstance(auction, RobAuction), "bids": bids, "bid_count": count}


def _counts(cards: Hand) -> Ints:
    return rank_counts(np.array(cards.packed))


def _check_bytes(content: bytes, name: str) -> None:
    """Before onnxruntime sees them."""
    if contract.FORMAT.encode() not in content:
        raise DoudizhuError(f"{name} is not a player from doudizhu export, or it is cut short")
    if any(key in content for key in _EXTERNAL_DATA_KEYS):
        raise DoudizhuError(f"{name} names data in other files; a player must be one whole file")
    stated = re.search(rb"sha256:[0-9a-f]{64}", content)
    if stated and stated[0] != contract.checksum_of(content, stated[0]):
        raise DoudizhuError(
            f"{name} is damaged: its checksum is wrong. If you changed it on purpose, delete"
            " checksum from its metadata"
        )


def _check_ports(
    found: Mapping[str, object], promised: dict[str, contract.Port], name: str
) -> None:
    for port, (shape, _) in promised.items():
        if found.get(port) != ("tensor(float)", list(shape)):
            raise DoudizhuError(f"{name} is damaged: it lacks the float32 {port} {list(shape)}")


def _temperatures(text: str, name: str) -> list[float]:
    if not re.fullmatch(" ".join([r"[0-9]{1,3}(\.[0-9]+)?"] * NUM_SEATS), text):
        raise DoudizhuError(f"{name} is damaged: its temperatures are {excerpt(text)}")
    return list(map(float, text.split()))
