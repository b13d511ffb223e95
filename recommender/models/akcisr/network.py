"""AKCISR's four modules of interest and its prediction (4.2, 4.3). H is the GRU's width."""

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag, linear, pad

from recommender.models.akcisr.batch import Batch, Spans
from recommender.models.akcisr.config import AKCISRConfig
from recommender.models.base import Network
from recommender.models.data import Queries, Sizes

GATE_LIMIT = 8.0
"""Bounds Eq. 18's exponents, so that a difference of running sums in float64 loses nothing that shows."""


class AKCISRNetwork(Network):
    neighbours: Tensor
    """[entities, N, 2] NX, as relation and tail."""
    similar: Tensor
    """[items, M] MX."""

    def __init__(self, sizes: Sizes, config: AKCISRConfig) -> None:
        super().__init__(sizes, config)
        self.config = config
        d, hidden = config.dimensions, config.hidden
        self.users = nn.Parameter(torch.zeros(sizes.users, d))
        self.repeat_steps = nn.Parameter(torch.zeros(config.repeats.bit_length()))
        self.aggregate_graph = nn.Linear(d, d)
        self.gru = nn.GRUCell(d, hidden)
        self.attend_last = nn.Linear(hidden, hidden, bias=False)
        self.attend_each = nn.Linear(hidden, hidden, bias=False)
        self.attend = nn.Linear(hidden, 1, bias=False)
        self.gate_bits = nn.Sequential(nn.Linear(d, d, bias=False), nn.Tanh(), nn.Linear(d, d, bias=False))
        self.widen = nn.Linear(d, 2 * hidden, bias=False)
        self.gate_interests = nn.Linear(4 * hidden, 2 * hidden, bias=False)
        self.aggregate_similar = nn.Linear(d, d)
        self.narrow = nn.Linear(2 * hidden + d, d)
        self.output = nn.Linear(d, sizes.items)
        self.dropout = nn.Dropout(config.dropout)
        self.register_buffer(
            "neighbours", torch.zeros(sizes.entities, config.neighbours, 2, dtype=torch.int64)
        )
        self.register_buffer("similar", torch.zeros(sizes.items, config.similar, dtype=torch.int64))

    def logits(self, queries: Queries) -> Tensor:
        batch = Batch.of(queries, self.config, self.users.device)
        return self.output(self(batch)).scatter_add_(1, batch.recent, self.repeat_terms(batch))

    def repeat_terms(self, batch: Batch) -> Tensor:
        """[queries, repeats] Not in the paper: what each recent item gains, or loses, by coming again.

        A failure tends to recur and a film never does, which an inner product can only approximate. Step i
        of the learned staircase counts for the items that are less than 2^(i + 1) places back.
        """
        ages = torch.arange(1, 1 + self.config.repeats, device=self.users.device)
        reaches = 2 << torch.arange(len(self.repeat_steps), device=ages.device)
        return ((ages[:, None] < reaches) * self.repeat_steps).sum(1) * batch.is_latest

    def forward(self, batch: Batch) -> Tensor:
        """[queries, d] What Eq. 28 multiplies with the output embeddings Q."""
        config, short, long = self.config, batch.short, batch.long
        users = self.general_interest(batch)
        # The window of each query [Z, queries], as lines of a table whose line 0 is the padding.
        window = short.stops + torch.arange(-config.window, 0, device=users.device)[:, None]
        window = (window + 1) * (window >= short.starts)

        interest = self.short_term(self.over_graph(short, users, config.depth), window)
        if config.long_term != "off":
            depth = config.depth if config.long_term == "graph" else 0
            lasting = self.long_term(self.over_graph(long, users, depth), long)
            gate = self.gate_interests(torch.cat([interest, lasting], 1)).sigmoid()  # Eq. 20
            interest = torch.lerp(lasting, interest, gate)  # Eq. 21
        query = self.narrow(self.dropout(torch.cat([interest, rows(users, batch.owner)], 1)))  # Eq. 28
        if config.co_occurrence != "off":
            sums = rows(pad(self.co_occurrence(short.items), (0, 0, 1, 0)), window).sum(0)
            query = query + sums / (short.stops - short.starts).clamp_min(1)[:, None]  # Eq. 27
        return query

    def general_interest(self, batch: Batch) -> Tensor:
        """[sequences, d] 4.2.1: the user's own vector, which a newcomer lacks, plus its traits' mean."""
        known = batch.users >= 0
        if self.training:
            known = known & (torch.rand(known.shape, device=known.device) >= self.config.user_dropout)
        users = rows(self.users, batch.users.clamp_min(0)) * known[:, None]
        if len(batch.traits):
            users = users + embedding_bag(batch.traits, self.entities, batch.trait_offsets, mode="mean")
        return users

    def over_graph(self, spans: Spans, users: Tensor, depth: int) -> Tensor:
        """[positions, d] Each item with its neighbours, to `depth` hops, as its user weighs the relations."""
        if not depth:
            return rows(self.entities, spans.items)
        liking = (users @ self.relations.T).flatten()  # Eq. 7
        fields, weights = [spans.items[:, None]], []
        for _ in range(depth):
            relations, tails = rows(self.neighbours, fields[-1]).unbind(-1)  # [positions, N^hop, N]
            chosen = spans.owners[:, None, None] * len(self.relations) + relations
            weights.append(rows(liking, chosen).softmax(-1))  # Eq. 8
            fields.append(tails.flatten(1))
        vectors = rows(self.entities, torch.cat(fields, 1)).split([field.shape[1] for field in fields], 1)
        for _ in range(depth):  # Eq. 11
            vectors = tuple(
                self.aggregate_graph(head + weighted_sum(weight, tails)).tanh()  # Eq. 9, 10
                for head, tails, weight in zip(vectors, vectors[1:], weights, strict=False)
            )
        return vectors[0][:, 0]

    def short_term(self, items: Tensor, window: Tensor) -> Tensor:
        """[queries, 2H] from the items [positions, d] and each query's window over them [Z, queries]."""
        gru, sizes = self.gru, [2 * self.config.hidden, self.config.hidden]
        # Eq. 12, spelled out so that an item's half of the gates is computed once for all its windows.
        inputs = pad(linear(items, gru.weight_ih, gru.bias_ih), (0, 0, 1, 0))
        states: list[Tensor] = []
        state = items.new_zeros(1, self.config.hidden)
        for from_item, present in zip(rows(inputs, window), (window > 0).to(items.dtype), strict=True):
            item_gates, item_new = from_item.split(sizes, 1)
            state_gates, state_new = linear(state, gru.weight_hh, gru.bias_hh).split(sizes, 1)
            reset, update = (item_gates + state_gates).sigmoid().chunk(2, 1)
            new = torch.addcmul(item_new, reset, state_new).tanh()
            state = torch.lerp(new, state, update) * present[:, None]  # padding comes first and leaves it 0
            states.append(state)
        each = torch.stack(states)
        attention = self.attend((self.attend_last(state) + self.attend_each(each)).sigmoid())  # Eq. 13
        return torch.cat([(attention * each).sum(0), state], 1)  # Eq. 14

    def long_term(self, items: Tensor, spans: Spans) -> Tensor:
        """[queries, 2H] from the items [positions, d]. Two running sums give every query's softmax."""
        d = items.shape[1]
        angles = spans.places[:, None] * 10000 ** -(torch.arange(0, d, 2, device=items.device) / d)
        encoding = torch.stack([angles.sin(), angles.cos()], -1).flatten(1)[:, :d]  # Eq. 15, 16
        items = items + encoding / d**0.5  # Eq. 17
        weights = self.gate_bits(items).clamp(-GATE_LIMIT, GATE_LIMIT).exp()  # Eq. 18
        running = pad(torch.cat([weights * items, weights], 1), (0, 0, 1, 0)).cumsum(0, dtype=torch.float64)
        stop, start = rows(running, torch.stack([spans.stops, spans.starts]))
        pooled, total = (stop - start).to(items.dtype).chunk(2, 1)
        return self.widen(pooled / total.clamp_min(1e-9)).tanh()  # Eq. 19

    def co_occurrence(self, items: Tensor) -> Tensor:
        """[positions, d] Each of the items [positions] with its most similar ones."""
        if self.config.co_occurrence == "plain":
            return rows(self.entities, items)
        if shared := len(items) > len(self.similar):
            wanted, items = items, torch.arange(len(self.similar), device=items.device)
        both = rows(self.entities, torch.cat([items[:, None], rows(self.similar, items)], 1))
        own, others = both.split([1, self.config.similar], 1)
        weights = (own * others).sum(-1).softmax(-1)  # Eq. 23, 24
        table = self.aggregate_similar(own + weighted_sum(weights[:, None], others)).tanh()  # Eq. 25, 26
        return rows(table[:, 0], wanted) if shared else table[:, 0]


def rows(table: Tensor, indices: Tensor) -> Tensor:
    """`table[indices]`, with a gradient that is faster and, on a CPU, the same in every run."""
    return table.index_select(0, indices.flatten()).unflatten(0, indices.shape)


def weighted_sum(weights: Tensor, vectors: Tensor) -> Tensor:
    """[positions, heads, d] from weights [positions, heads, n] and vectors [positions, heads * n, d]."""
    return (weights[..., None] * vectors.unflatten(1, weights.shape[1:])).sum(2)
