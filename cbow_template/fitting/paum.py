"""The head in PyTorch, the loop that fits it, and the validator's loss: the perceptron's with uneven margins."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ..arrays import Array
from ..arrays.head import Head
from ..config.schema import ValidatorConfig
from ..model.module import flatten_ranges

_DROPOUT = 0.12  # of the features, in each batch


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


def descend(
    optimiser: torch.optim.Optimizer,
    loss_of: Callable[[Tensor], Tensor],
    examples: Array,
    *,
    epochs: int,
    batch: int,
    seed: int,
    decays: bool = True,
) -> Iterator[float]:
    """Every fitter's loop. Yields the mean loss of each pass over `examples`, of which `loss_of` gets a batch."""
    steps = epochs * -(-len(examples) // batch)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: 1 - decays * step / steps)
    generator = np.random.default_rng(seed)
    for _ in range(epochs):
        total = 0.0
        for chosen in torch.from_numpy(generator.permutation(examples)).split(batch):
            loss = loss_of(chosen)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
            total += loss.item()
        yield total / len(examples)


def train(
    head: PaumHead, triples: Triples, words: Array, paum: Paum, config: ValidatorConfig, seed: int
) -> Iterator[float]:
    """Yields the mean loss of each iteration over `words`."""
    is_plain, generator = config.optimiser == "sgd", torch.Generator().manual_seed(seed)
    if is_plain:
        optimiser: torch.optim.Optimizer = torch.optim.SGD(head.parameters(), paum.learning_rate)
    else:
        optimiser = torch.optim.AdamW(
            head.parameters(), paum.learning_rate, weight_decay=config.weight_decay, fused=True
        )

    def loss_of(batch: Tensor) -> Tensor:
        word, rows = triples.rows(batch)
        values = triples.values.index_select(0, rows)
        if len(head.output):  # so that no unit leans on one source, which may not know the word
            values = values * ((torch.rand(values.shape[1], generator=generator) > _DROPOUT) / (1 - _DROPOUT))
        margins = head(values)
        loss = margin_loss(margins, triples.labels[rows], paum)
        return loss + config.ranking * ranking_loss(margins, triples.gains[rows], word) if config.ranking else loss

    return descend(
        optimiser, loss_of, words, epochs=paum.iterations, batch=config.batch, seed=seed, decays=not is_plain
    )
