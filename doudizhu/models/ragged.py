"""Softmax and argmax over lists of different lengths, laid end to end.

`owners` gives the list of each entry, ascending from 0, and no list is empty.
"""

import itertools

import numpy as np
import torch
from torch import Tensor

from doudizhu.support.jit import Ints, kernel
from doudizhu.support.sampling import Floats


@kernel
def starts(owners: Ints) -> Ints:
    """The index of each list's first entry."""
    firsts = np.empty(owners[-1] + 1 if len(owners) else 0, np.int64)
    for entry in range(len(owners) - 1, -1, -1):
        firsts[owners[entry]] = entry
    return firsts


def slices(owners: Ints) -> list[slice]:
    """Of each list."""
    return list(
        itertools.starmap(slice, itertools.pairwise([*starts(owners).tolist(), len(owners)]))
    )


@kernel
def contested(owners: Ints) -> tuple[Ints, Ints, Ints]:
    """The lists that have several entries; those entries; and their owners among these lists."""
    lists, entries, new_owners = np.empty_like(owners), np.empty_like(owners), np.empty_like(owners)
    kept = found = start = 0
    while start < len(owners):
        stop = end_of(owners, start)
        if stop - start > 1:
            for entry in range(start, stop):
                entries[found], new_owners[found] = entry, kept
                found += 1
            lists[kept] = owners[start]
            kept += 1
        start = stop
    return lists[:kept], entries[:found], new_owners[:found]


@kernel
def end_of(owners: Ints, start: int) -> int:
    """The index after the last entry of the list that begins at `start`."""
    stop = start + 1
    while stop < len(owners) and owners[stop] == owners[start]:
        stop += 1
    return stop


def entries_of(lists: Ints, owners: Ints) -> tuple[Ints, Ints]:
    """The indices of the entries of these `lists`, which may repeat, and their new owners."""
    new_owners = np.repeat(np.arange(len(lists)), np.bincount(owners)[lists])
    places = np.arange(len(new_owners)) - starts(new_owners)[new_owners]
    return starts(owners)[lists][new_owners] + places, new_owners


def log_softmax(logits: Tensor, owners: Tensor, lists: int) -> Tensor:
    tops = logits.new_full((lists,), -torch.inf).scatter_reduce(0, owners, logits.detach(), "amax")
    shifted = logits - tops[owners]
    totals = logits.new_zeros(lists).index_add(0, owners, shifted.exp())
    return shifted - totals.log().index_select(0, owners)


def log_softmax_of_array(logits: Floats, owners: Ints) -> Floats:
    firsts = starts(owners)
    shifted = logits - np.maximum.reduceat(logits, firsts)[owners]
    log_probabilities: Floats = shifted - np.log(np.add.reduceat(np.exp(shifted), firsts))[owners]
    return log_probabilities


@kernel
def top(scores: Floats, owners: Ints, count: int, margin: float) -> Ints:
    """Ascending indices of each list's `count` best entries, less those `margin` below its best."""
    is_taken = np.zeros(len(owners), np.bool_)
    start = 0
    while start < len(owners):
        stop, least = end_of(owners, start), -np.inf
        for taken in range(min(count, stop - start)):
            best = -1
            for entry in range(start, stop):
                if not is_taken[entry] and (best < 0 or scores[entry] > scores[best]):
                    best = entry
            if not taken:
                least = scores[best] - margin
            is_taken[best] = not scores[best] < least
        start = stop
    return np.flatnonzero(is_taken)


@kernel
def argmax(scores: Floats, owners: Ints) -> Ints:
    """For each list, the index in `scores` of its first best entry."""
    best = np.full(owners[-1] + 1 if len(owners) else 0, -1)
    for entry, owner in enumerate(owners):
        if best[owner] < 0 or scores[entry] > scores[best[owner]]:
            best[owner] = entry
    return best
