"""What the equation-by-equation tests share."""

import numpy as np
import torch

from recommender.models.data import Dataset

CPU = torch.device("cpu")


def tangled():
    """Repeats, simultaneous events, a user with no event, a lonely item and a chain three hops long."""
    rng = np.random.default_rng(0)
    triples = [
        (0, 0, 6),
        (1, 0, 6),
        (1, 1, 7),
        (1, 1, 8),
        (2, 1, 7),
        (3, 0, 4),
        (7, 1, 9),
        (9, 0, 10),
        (10, 0, 12),
    ]
    traits = [(0, 8), (0, 11), (3, 6), (4, 7)]
    users, items, steps = rng.integers(4, size=30), rng.integers(6, size=30), rng.integers(12, size=30)
    return Dataset(5, 6, 13, 2, users, items, steps, None, np.array(triples), np.array(traits))


def scrambled(network):
    """In float64, without dropout, and with no parameter at a value that would hide a mistake."""
    torch.manual_seed(0)
    for parameter in network.parameters():
        torch.nn.init.normal_(parameter, std=0.5)
    return network.double().eval()


def assert_same_values_and_gradients(fast, slow, network):
    torch.testing.assert_close(fast, slow, atol=1e-5, rtol=1e-5)
    direction, parameters = torch.randn_like(fast), dict(network.named_parameters())
    gradients = [
        torch.autograd.grad(values, list(parameters.values()), direction, materialize_grads=True)
        for values in (fast, slow)
    ]
    by_name = [dict(zip(parameters, each, strict=True)) for each in gradients]
    torch.testing.assert_close(*by_name, atol=1e-5, rtol=1e-5)
