import pytest
import torch
from torch.nn import functional

from doudizhu.features.kicker import KICKER_SHAPE
from doudizhu.features.policy import POLICY_SHAPE
from doudizhu.models.layers.convolutions import PaperNetwork


@pytest.mark.parametrize("shape", [POLICY_SHAPE, KICKER_SHAPE])
@pytest.mark.parametrize(("is_bfloat16", "tolerance"), [(False, 1e-5), (True, 0.05)])
def test_every_second_layer_of_the_papers_network_halves_the_rows(shape, is_bfloat16, tolerance):
    torch.manual_seed(0)
    network, planes = PaperNetwork(shape, 0, 5, width=32, depth=12), torch.rand(16, *shape)
    hidden = planes.permute(0, 3, 1, 2)
    for layer, one in enumerate(network.convolutions):
        hidden = functional.conv2d(hidden, one.weight, one.bias, (1, 1 + layer % 2), 1).relu()
    expected = network.dense(hidden.flatten(1))
    with torch.autocast("cpu", torch.bfloat16, enabled=is_bfloat16):
        logits = network.to(memory_format=torch.channels_last)(planes, None)
    assert (logits - expected).norm() < tolerance * expected.norm()
