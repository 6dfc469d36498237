"""The validator in PyTorch: a small network under the loss of the perceptron with uneven margins."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ..arrays import Array
from ..config.schema import ValidatorConfig
from ..model.module import flatten_ranges
from ..substitutes.head import Head


class Triples(NamedTuple):
    """The candidates of word i are the rows from `offsets[i]` to `offsets[i + 1]`."""

    values: Tensor  # standardised
    labels: Tensor  # 1, -1, or 0 for one that counts only in the ranking
    gains: Tensor  # its share of its word's votes
    offsets: Tensor

    def rows(self, words: Tensor) -> tuple[Tensor, Tensor]:
        return flatten_ranges(self.offsets[words, None], self.offsets[words + 1, None])


class Paum(NamedTuple):
    iterations: int  # IT
    learning_rate: float  # LR
    positive_margin: float  # PM
    negative_margin: float  # NM


class PaumHead(nn.Module):
    """With no hidden units, a step of plain gradient descent on one triple is PAUM's update."""

    def __init__(self, features: int, hidden: int, radius: float, seed: int) -> None:
        super().__init__()
        generator = torch.Generator().manual_seed(seed)
        self.linear = nn.Parameter(torch.zeros(features))
        self.hidden = nn.Parameter(torch.randn(hidden, features, generator=generator) * 0.5 / features**0.5)
        self.hidden_bias = nn.Parameter(torch.zeros(hidden))
        self.output = nn.Parameter(torch.zeros(hidden))
        self.bias = nn.Parameter(torch.zeros(()))
        self.radius = radius  # PAUM moves its bias by the square of the longest input's length

    def forward(self, values: Tensor) -> Tensor:
        return (
            values @ self.linear
            + torch.addmm(self.hidden_bias, values, self.hidden.T).relu() @ self.output
            + self.radius * self.bias
        )

    def fitted(self, names: list[str], mean: Array, scale: Array) -> Head:
        arrays = {name: weights.detach().numpy().copy() for name, weights in self.named_parameters()}
        return Head(names, mean, scale, bias=self.radius * float(arrays.pop("bias")), **arrays)


def margin_loss(margins: Tensor, labels: Tensor, paum: Paum) -> Tensor:
    """PAUM updates when label x margin is at most that label's own margin, equality included."""
    shortfall = torch.where(labels > 0, paum.positive_margin, paum.negative_margin) - labels * margins
    return (shortfall * ((shortfall >= 0) & (labels != 0))).sum()


def ranking_loss(margins: Tensor, gains: Tensor, word: Tensor) -> Tensor:
    """The first answer should be right, and the most voted ones should come early."""
    zeros = margins.new_zeros(int(word[-1]) + 1)
    odds = margins.clamp(-30, 30).exp()
    probabilities = odds / zeros.index_add(0, word, odds)[word]
    right = zeros.index_add(0, word, probabilities * (gains > 0))
    return -(gains * probabilities.log()).sum() - right[right > 0].log().sum()


def train(
    head: PaumHead, triples: Triples, words: Array, paum: Paum, config: ValidatorConfig, seed: int
) -> Iterator[float]:
    """Yields the mean loss of each iteration over `words`."""
    is_plain = config.optimiser == "sgd"
    steps = paum.iterations * -(-len(words) // config.batch)
    if is_plain:
        optimiser: torch.optim.Optimizer = torch.optim.SGD(head.parameters(), paum.learning_rate)
    else:
        optimiser = torch.optim.AdamW(
            head.parameters(), paum.learning_rate, weight_decay=config.weight_decay, fused=True
        )
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: 1 if is_plain else 1 - step / steps)
    generator = np.random.default_rng(seed)
    for _ in range(paum.iterations):
        total = 0.0
        for batch in torch.from_numpy(generator.permutation(words)).split(config.batch):
            word, rows = triples.rows(batch)
            margins = head(triples.values.index_select(0, rows))
            loss = margin_loss(margins, triples.labels[rows], paum)
            if config.ranking:
                loss = loss + config.ranking * ranking_loss(margins, triples.gains[rows], word)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
            total += loss.item()
        yield total / len(words)
