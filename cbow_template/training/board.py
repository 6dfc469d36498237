"""What a run shows in TensorBoard."""

import html
import json
import secrets
from collections.abc import Sequence
from dataclasses import asdict

from torch.utils.tensorboard import SummaryWriter

from ..arrays import Array
from ..config.schema import Config
from ..storage.manifest import PROJECTOR_CONFIG
from ..storage.run_folder import RunFolder


class Board:
    """Steps are tokens trained."""

    def __init__(self, run: RunFolder, step: int = 0) -> None:
        self._run, self._step, mark = run, step, f".{secrets.token_hex(4)}"
        # What a killed run logged after its last checkpoint is about to be logged again.
        self._writer = SummaryWriter(str(run.path), purge_step=step + 1, flush_secs=5, filename_suffix=mark)
        run.add_file(next(run.path.glob(f"events.*{mark}")).name)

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
        """As bytes: torch would write the numbers as text, at four times the size."""
        rows, dim = vectors.shape
        with self._run.new_part("projector") as out:
            (out.path / "vectors.bytes").write_bytes(vectors.astype("<f4").tobytes())
            (out.path / "metadata.tsv").write_text("".join(f"{label}\n" for label in labels), "utf-8")
            (out.path / PROJECTOR_CONFIG).write_text(
                f'embeddings {{ tensor_name: "{name}" tensor_shape: {rows} tensor_shape: {dim} '
                'tensor_path: "{folder}/vectors.bytes" metadata_path: "{folder}/metadata.tsv" }\n'
            )

    def close(self) -> None:
        self._writer.close()
