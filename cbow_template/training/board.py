"""What a run shows in TensorBoard."""

import html
import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from torch.utils.tensorboard import SummaryWriter

from ..arrays import Array
from ..config.schema import Config


class Board:
    """Steps are tokens trained."""

    def __init__(self, path: Path, step: int = 0) -> None:
        # What a killed run logged after its last checkpoint is about to be logged again.
        self._writer = SummaryWriter(str(path), purge_step=step + 1, flush_secs=5)
        self._step = step

    def scalars(self, values: dict[str, float], step: int) -> None:
        self._step = step
        for name, value in values.items():
            self._writer.add_scalar(name, value, step)

    def config(self, config: Config) -> None:
        self.text("config", json.dumps(asdict(config), ensure_ascii=False, indent=2))

    def text(self, name: str, text: str) -> None:
        """Shown as it is: TensorBoard would otherwise read it as Markdown."""
        self._writer.add_text(name, f"<pre>{html.escape(text, quote=False)}</pre>", self._step + 1)

    def projector(self, name: str, vectors: Array, labels: Sequence[str]) -> None:
        self._writer.add_embedding(vectors, list(labels), global_step="projector", tag=name)

    def close(self) -> None:
        self._writer.close()
