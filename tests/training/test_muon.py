import torch

from doudizhu.training.muon import Muon, orthogonalised

SHAPES = [(6, 4), (6, 4), (4, 9), (4, 3, 1, 3)]


def with_gradients(shapes):
    generator = torch.Generator().manual_seed(0)
    weights = [torch.randn(shape, generator=generator).requires_grad_() for shape in shapes]
    for weight in weights:
        weight.grad = torch.randn(weight.shape, generator=generator)
    return weights


def test_each_matrix_of_a_batch_keeps_its_singular_vectors_and_gets_values_near_1():
    matrices = torch.randn(3, 20, 8, generator=torch.Generator().manual_seed(0))
    matrices *= torch.tensor([1e-3, 1, 1e3])[:, None, None]
    left, _, right = torch.linalg.svd(matrices, full_matrices=False)
    values = left.mT @ orthogonalised(matrices) @ right.mT
    assert ((values.diagonal(dim1=1, dim2=2) - 1).abs() < 0.35).all()
    assert (values - values.diagonal(dim1=1, dim2=2).diag_embed()).abs().max() < 1e-3


def test_it_steps_as_torchs_muon_does_on_each_matrix_alone():
    ours = with_gradients(SHAPES)
    theirs = [weight.detach().flatten(1).clone().requires_grad_() for weight in ours]
    for copy, weight in zip(theirs, ours, strict=True):
        copy.grad = weight.grad.flatten(1).clone()
    muon = Muon(ours, weight_decay=0.5, dtype=torch.float32)
    muon.param_groups[0]["lr"] = 0.1
    peer = torch.optim.Muon(theirs, lr=0.1, weight_decay=0.5, adjust_lr_fn="match_rms_adamw")
    for _ in range(3):
        muon.step()
        peer.step()
    for copy, weight in zip(theirs, ours, strict=True):
        assert torch.allclose(weight.flatten(1), copy, atol=0.01)  # the peer rounds to bfloat16


def test_an_overflow_skips_the_step_and_keeps_the_momentum():
    weights = with_gradients(SHAPES)
    muon = Muon(weights, weight_decay=0.5, dtype=torch.float32)
    muon.param_groups[0]["lr"] = 0.1
    muon.step()
    kept = [*weights, *(state["momentum"] for state in muon.state.values())]
    before = [tensor.clone() for tensor in kept]
    scaler = torch.amp.GradScaler("cpu")
    scaler.scale(weights[0].sum() * torch.inf).backward()
    scaler.unscale_(muon)
    scaler.step(muon)
    assert all(map(torch.equal, kept, before))
