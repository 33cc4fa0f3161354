import copy

import pytest
import torch
from torch.nn import functional

from doudizhu.features.kicker import KICKER_SHAPE
from doudizhu.features.policy import POLICY_SHAPE
from doudizhu.models.layers.mlp import Dense, Stack, residual_mlp
from doudizhu.models.layers.paper import PaperNetwork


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


def random_stack():
    stack = Stack(*residual_mlp(37, 24, 2), torch.nn.Linear(24, 5))
    for weight in stack.parameters():
        torch.nn.init.normal_(weight, std=0.4)
    return stack


def assert_infers_as_torch_does(stack, rows):
    expected = torch.nn.Sequential(*stack)(rows).detach()
    with torch.inference_mode():
        torch.testing.assert_close(stack(rows), expected, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("count", [0, 1, 3, 32, 33])
def test_a_stack_infers_any_number_of_rows_as_torch_does(count):
    torch.manual_seed(0)
    assert_infers_as_torch_does(random_stack(), torch.randn(count, 37).round())  # some are zero


@pytest.mark.parametrize("bias", [False, True])
@pytest.mark.parametrize("count", [1, 9, 33])
def test_a_dense_layer_infers_a_product_of_matrices(count, bias):
    torch.manual_seed(0)
    layer = Dense(8, 5, bias)
    rows = torch.randn(count, 8).tril(-1)  # the first rows have none to eight inputs that count
    expected = rows @ layer.weight.T + (layer.bias if bias else 0)
    with torch.inference_mode():
        torch.testing.assert_close(layer(rows), expected)


def test_a_stack_infers_a_few_rows_without_calling_its_layers():
    stack, calls = random_stack(), []
    stack[0].register_forward_hook(lambda _, rows, __: calls.append(len(rows[0])))
    with torch.inference_mode():
        stack(torch.ones(2, 37))
        stack(torch.ones(200, 37))
    assert calls == [200]


def test_a_stack_infers_by_its_present_weights():
    torch.manual_seed(0)
    stack, rows = random_stack(), torch.randn(2, 37)
    assert_infers_as_torch_does(stack, rows)
    twin = copy.deepcopy(stack)
    for change in (
        lambda: stack.load_state_dict(random_stack().state_dict()),
        lambda: stack.load_state_dict(random_stack().state_dict(), assign=True),
        lambda: stack.bfloat16().float(),
    ):
        change()
        assert_infers_as_torch_does(stack, rows)
        assert_infers_as_torch_does(twin, rows)
