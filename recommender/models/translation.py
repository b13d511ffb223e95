"""Pretraining of the knowledge graph: a relation is a translation from head to tail.

The equation numbers are AKGP's (4.1.1); AKCISR's Eq. 1 to 6 say the same.
"""

from typing import Literal

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from recommender.options import Progress
from recommender.training import train

Translation = Literal["TransD", "TransE", "TransH", "TransR"]

MARGIN = 1.0
LEARNING_RATE = 0.02
STEPS_PER_EPOCH = 8
LARGEST_BATCH = 8192


class TransE(nn.Module):
    """Trains the two tables that it is given. The other methods differ only in how they project."""

    def __init__(self, entities: nn.Parameter, relations: nn.Parameter) -> None:
        super().__init__()
        self.entities, self.relations = entities, relations

    def project(self, vectors: Tensor, entity: Tensor, relation: Tensor) -> Tensor:
        """Vectors [triples, n, d] of the entities [triples, n], in the space of each relation [triples]."""
        return vectors

    def distances(self, head_and_tails: Tensor, relation: Tensor) -> Tensor:
        """From a head and its candidate tails [triples, 1 + n] to Eq. 4 for each tail [triples, n]."""
        vectors = normalize(nn.functional.embedding(head_and_tails, self.entities), dim=-1)
        projected = self.project(vectors, head_and_tails, relation)
        translated = projected[:, 0] + self.relations.index_select(0, relation)
        return (translated[:, None] - projected[:, 1:]).square().sum(-1)

    def loss(self, triples: Tensor) -> Tensor:
        """Eq. 7 against random tails. Inverse triples stand in for random heads."""
        head, relation, tail = triples.T
        wrong = torch.randint_like(tail, len(self.entities))
        true, false = self.distances(torch.stack([head, tail, wrong], 1), relation).T
        return torch.relu(true - false + MARGIN).mean()


class TransH(TransE):
    def __init__(self, entities: nn.Parameter, relations: nn.Parameter) -> None:
        super().__init__(entities, relations)
        self.normals = nn.Parameter(torch.randn_like(relations))

    def project(self, vectors: Tensor, entity: Tensor, relation: Tensor) -> Tensor:
        normal = normalize(self.normals).index_select(0, relation)[:, None]
        return vectors - (vectors * normal).sum(-1, keepdim=True) * normal


class TransR(TransE):
    def __init__(self, entities: nn.Parameter, relations: nn.Parameter) -> None:
        super().__init__(entities, relations)
        identity = torch.eye(relations.shape[1], device=relations.device)
        self.matrices = nn.Parameter(identity.repeat(len(relations), 1, 1))

    def project(self, vectors: Tensor, entity: Tensor, relation: Tensor) -> Tensor:
        return vectors @ self.matrices.index_select(0, relation)


class TransD(TransE):
    def __init__(self, entities: nn.Parameter, relations: nn.Parameter) -> None:
        super().__init__(entities, relations)
        self.entity_projections = nn.Parameter(torch.zeros_like(entities))
        self.relation_projections = nn.Parameter(0.1 * torch.randn_like(relations))

    def project(self, vectors: Tensor, entity: Tensor, relation: Tensor) -> Tensor:
        # Eq. 2, 3, 5, 6, without forming the matrix: (r_p e_pᵀ + I) e = e + (e_p · e) r_p
        along = (nn.functional.embedding(entity, self.entity_projections) * vectors).sum(-1, keepdim=True)
        return vectors + along * self.relation_projections.index_select(0, relation)[:, None]


METHODS = {method.__name__: method for method in (TransD, TransE, TransH, TransR)}


def pretrain(
    method: Translation,
    entities: nn.Parameter,
    relations: nn.Parameter,
    triples: np.ndarray,
    epochs: int,
    progress: Progress,
) -> None:
    """Fit the two tables to the triples [triples, 3], in place. Each entity keeps its vector's length."""
    lengths = entities.detach().norm(dim=1, keepdim=True)
    network = METHODS[method](entities, relations)
    adam = torch.optim.Adam(network.parameters(), LEARNING_RATE, fused=True)
    facts = torch.as_tensor(triples, device=entities.device)
    batch_size = min(LARGEST_BATCH, len(facts) // STEPS_PER_EPOCH + 1)

    def run_epoch() -> float:
        for batch in facts[torch.randperm(len(facts), device=facts.device)].split(batch_size):
            loss = network.loss(batch)
            loss.backward()
            adam.step()
            adam.zero_grad()
        return loss.item()

    train(network, run_epoch, None, stage=method, epochs=epochs, progress=progress)
    with torch.no_grad():
        entities.copy_(lengths * normalize(entities))
