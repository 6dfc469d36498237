"""Hold seldom-seen words near their vectors in the run's base."""

import numpy as np
import torch

from ..corpus.store import Store
from ..model.module import ExtendedCBOW
from ..storage.folders import Folder

_USES_TO_MOVE = 10  # a word with this many is held half as firmly as one with none
_FIRMNESS = 30.0


class Anchor:
    """Pulls each word back towards its start. Only a word that is used often, and otherwise, gets far."""

    def __init__(self, base: Folder, store: Store, model: ExtendedCBOW) -> None:
        self._inputs, rows = model.inputs.data, base.array("shared.row")
        self._rows, self._start, self._firmness = (
            torch.tensor(values, device=self._inputs.device)
            for values in (
                rows,
                base.array("shared.vectors"),
                (_FIRMNESS / (1 + (store.word_count[rows, None] / _USES_TO_MOVE) ** 2)).astype(np.float32),
            )
        )

    def reset(self) -> None:
        self._inputs[self._rows] = self._start

    def pull(self, share: float) -> None:
        """After that share of the whole training."""
        self._inputs[self._rows] = torch.lerp(self._start, self._inputs[self._rows], (-share * self._firmness).exp())
