"""What a run shows in TensorBoard."""

import html
import json
import secrets
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any

import torch
from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from torch.utils.tensorboard import SummaryWriter
from torch.utils.tensorboard.summary import hparams

from ..arrays import Array
from ..config.schema import Config
from ..model.module import ExtendedCBOW
from ..storage.manifest import PROJECTOR_CONFIG, Progress
from ..storage.run_folder import RunFolder

_MEASURING_SHARE = 0.03  # of the training time

Measure = Callable[[Callable[[Array], Array]], dict[str, float]]  # from a look-up of input rows to named scores


class Board:
    """Steps are tokens trained."""

    def __init__(self, run: RunFolder, step: int, measure: Measure) -> None:
        self._measure, self._measuring_seconds = measure, 0.0
        self._run, self._step, mark = run, step, f".{secrets.token_hex(4)}"
        # What a killed run logged after its last checkpoint is about to be logged again.
        self._writer: Any = SummaryWriter(str(run.path), purge_step=step + 1, flush_secs=5, filename_suffix=mark)
        run.add_file(next(run.path.glob(f"events.*{mark}")).name)

    def scalars(self, values: dict[str, float], step: int) -> None:
        self._step = step
        for name, value in values.items():
            self._writer.add_scalar(name, value, step)

    def quality(self, model: ExtendedCBOW, progress: Progress) -> dict[str, float]:
        """Nothing, while scoring has had its share of the time."""
        if self._measuring_seconds > _MEASURING_SHARE * progress.train_seconds and not progress.is_trained:
            return {}
        started = time.perf_counter()
        scores = self._measure(lambda rows: model.inputs.data[torch.from_numpy(rows)].cpu().numpy())
        self._measuring_seconds += time.perf_counter() - started
        return {f"quality/{name}": score for name, score in scores.items()}

    def forget_curves(self) -> None:
        self._writer.file_writer.add_event(Event(step=1, session_log=SessionLog(status=SessionLog.START)))

    def hyperparameters(self, config: Config, metrics: list[str]) -> None:
        """In the run's own file: `add_hparams` would make a second run of them."""
        settings = {
            f"{group}.{key}": value for group in ("model", "trainer") for key, value in asdict(config)[group].items()
        }
        settings |= {"seed": config.seed, "base": config.base, "corpus": config.corpus.dataset or config.corpus.path}
        shown = {key: value if isinstance(value, int | float) else str(value) for key, value in settings.items()}
        for summary in hparams(shown, dict.fromkeys(metrics, 0)):
            self._writer.file_writer.add_summary(summary)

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
