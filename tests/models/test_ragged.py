import numpy as np
import torch

from doudizhu.models import ragged


def test_ragged_softmax_and_argmax_match_each_list_alone():
    lists = [torch.tensor([1.0, 300.0, 300.0]), torch.tensor([-500.0]), torch.tensor([2.0, 1.0])]
    logits, owners = torch.cat(lists), torch.tensor([0, 0, 0, 1, 2, 2])
    expected = torch.cat([part.log_softmax(0) for part in lists])
    assert torch.allclose(ragged.log_softmax(logits, owners, 3), expected)
    assert ragged.argmax(logits.numpy(), owners.numpy()).tolist() == [1, 3, 4]


def test_the_entries_of_some_lists_follow_their_order_and_may_repeat():
    entries, owners = ragged.entries_of(np.array([2, 0, 2]), np.array([0, 0, 0, 1, 2, 2]))
    assert (entries.tolist(), owners.tolist()) == ([4, 5, 0, 1, 2, 4, 5], [0, 0, 1, 1, 1, 2, 2])


def test_lists_of_one_entry_are_not_contested():
    found = ragged.contested(np.array([0, 1, 1, 2, 3, 3, 3]))
    assert [one.tolist() for one in found] == [[1, 3], [1, 2, 4, 5, 6], [0, 0, 1, 1, 1]]
