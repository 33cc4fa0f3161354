"""Softmax and argmax over lists of different lengths, laid end to end.

`owners` gives the list of each entry, ascending from 0, and no list is empty.
"""

import numpy as np
import torch
from torch import Tensor

from doudizhu.support.jit import Ints, kernel
from doudizhu.support.sampling import Floats


def starts(owners: Ints) -> Ints:
    """The index of each list's first entry."""
    return np.flatnonzero(np.diff(owners, prepend=-1))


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
        stop = start + 1
        while stop < len(owners) and owners[stop] == owners[start]:
            stop += 1
        least = -np.inf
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
