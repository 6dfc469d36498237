"""A masked language model's view of substitutes."""

from functools import lru_cache
from typing import Any

import numpy as np
import torch
import transformers
from torch import Tensor
from torch.nn import functional

from ..arrays import Array
from ..languages import Language
from .loading import check_language, find_model, loading, placement

_REACH, _SHORT_REACH = 24, 7  # pieces on each side, for the few passes and for the pass of each candidate
_MAX_PIECES = 6
_VISIBLE = 0.6  # how much of the word is left when it is blended with the mask
_CANDIDATES_AT_ONCE = 64
_VIEWS = ("masked", "repeated", "blurred", "listed")


class MaskedLanguageModel:
    def __init__(self, name: str, language: Language) -> None:
        self.name, self.language = name, language
        self.device, dtype = placement()
        with loading(name):
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(find_model(name).name)
            self.network = (
                transformers.AutoModelForMaskedLM.from_pretrained(find_model(name).name).to(self.device, dtype).eval()
            )
        check_language(self.tokenizer, name, language)
        self._pool_pieces = lru_cache(32)(self._pieces)

    def read(self, before: str, word: str, after: str) -> "Gap":
        return Gap(self, before, word, after)

    def encode(self, text: str) -> list[int]:
        # A user's own "[MASK]" is only text.
        return list(self.tokenizer.encode(text, add_special_tokens=False, split_special_tokens=True))

    def pieces(self, words: tuple[str, ...]) -> Array:
        """[words, _MAX_PIECES], filled up with -1. The long lists are the same for every sentence."""
        return self._pool_pieces(words) if len(words) > 1000 else self._pieces(words)

    def _pieces(self, words: tuple[str, ...]) -> Array:
        space = self.language.space
        found = self.tokenizer([space + word for word in words], add_special_tokens=False, split_special_tokens=True)[
            "input_ids"
        ]
        return np.array([((ids or [self.tokenizer.unk_token_id]) + [-1] * _MAX_PIECES)[:_MAX_PIECES] for ids in found])

    @torch.inference_mode()
    def run(
        self, rows: list[list[int]], places: list[range], blurred: int | None = None
    ) -> tuple[Tensor, tuple[Tensor, ...]]:
        """Log-probabilities at the places, one after another, and every layer's states."""
        tokenizer = self.tokenizer
        marked = [torch.tensor([tokenizer.cls_token_id, *row, tokenizer.sep_token_id]) for row in rows]
        ids = torch.nn.utils.rnn.pad_sequence(marked, True, -1).to(self.device)
        table = self.network.get_input_embeddings()
        embedded = table(ids.clamp(min=0))
        if blurred is not None:
            span = slice(places[blurred].start + 1, places[blurred].stop + 1)
            embedded[blurred, span] = torch.lerp(
                table.weight[tokenizer.mask_token_id], embedded[blurred, span], _VISIBLE
            )
        wanted = torch.tensor(
            [(row, place + 1) for row, span in enumerate(places) for place in span], device=self.device
        ).T

        def keep_wanted(_: Any, __: Any, output: Any) -> None:
            # The output layer is a quarter of the work, and only these places need it.
            output.last_hidden_state = output.last_hidden_state[wanted[0], wanted[1]][None]

        with self.network.base_model.register_forward_hook(keep_wanted):
            output = self.network(inputs_embeds=embedded, attention_mask=(ids >= 0).long(), output_hidden_states=True)
        return output.logits[0].float().log_softmax(-1), output.hidden_states


class Gap:
    """Four views of the place: masked; masked after the whole sentence; half hidden; and in "word or [MASK]"."""

    def __init__(self, model: MaskedLanguageModel, before: str, word: str, after: str) -> None:
        self._model, tokenizer = model, model.tokenizer
        left, right = model.encode(before[-400:].rstrip())[-_REACH:], model.encode(after[:400])[:_REACH]
        self._word = word
        own = [piece for piece in model.pieces((word,))[0].tolist() if piece >= 0]
        masks = [tokenizer.mask_token_id] * (1 if model.language.space else len(own))
        near_left, near_right = left[-2 * _SHORT_REACH :], right[: 2 * _SHORT_REACH]
        openings = [
            left,
            [*near_left, *own, *near_right, tokenizer.sep_token_id, *near_left],
            left,
            near_left + own + model.encode(model.language.list_separator),
        ]
        middles, endings = [masks, masks, own, masks], [right, near_right, right, near_right]
        places = [range(len(opening), len(opening) + len(masks)) for opening in openings]
        rows = [a + b + c for a, b, c in zip(openings, middles, endings, strict=True)]
        log_probabilities = model.run(rows, places, _VIEWS.index("blurred"))[0].view(len(_VIEWS), len(masks), -1)
        # A last view is the mean of those that know the word.
        log_probabilities = torch.cat([log_probabilities, log_probabilities[1:].mean(0, keepdim=True)])
        self._aligned = log_probabilities.cpu().numpy()
        self._anywhere = (log_probabilities.logsumexp(1) - np.log(len(masks))).cpu().numpy()
        self._left, self._right = left[-_SHORT_REACH:], right[:_SHORT_REACH]

    def _views(self, pieces: Array, views: slice = slice(None)) -> Array:
        """[views, words]: the mean over a word's pieces, each at its own mask if there are as many masks."""
        lengths, masks = (pieces >= 0).sum(1), self._aligned.shape[1]
        found = (self._anywhere[views].take(pieces, 1) * (pieces >= 0)).sum(2) / lengths
        fits = lengths == masks
        found[:, fits] = self._aligned[views][:, np.arange(masks), pieces[fits, :masks]].mean(2)
        return found

    def likelihoods(self, words: tuple[str, ...]) -> Array:
        pieces = self._model.pieces(words)
        return self._views(pieces, slice(-1, None))[0] - 2.0 * ((pieces >= 0).sum(1) != self._aligned.shape[1])

    def features(self, words: list[str]) -> dict[str, Array]:
        pieces = self._model.pieces((self._word, *words))
        views, lengths = self._views(pieces), (pieces >= 0).sum(1)
        features = {f"encoder_{name}": view[1:] for name, view in zip(_VIEWS, views, strict=False)}
        features["encoder_masked_word"] = np.full(len(words), views[0, 0])
        features["encoder_pieces"] = np.log(lengths[1:])
        features["encoder_fills_masks"] = lengths[1:] == self._aligned.shape[1]
        parts = (pieces[start : start + _CANDIDATES_AT_ONCE] for start in range(0, len(pieces), _CANDIDATES_AT_ONCE))
        own_likelihood, *states = (torch.cat(column) for column in zip(*map(self._states, parts), strict=True))
        features["encoder_unmasked"] = own_likelihood[1:].cpu().numpy()
        for name, vectors in zip(("input", "low", "middle", "high", "around"), states, strict=True):
            cosines = (
                functional.cosine_similarity(vectors[1:], vectors[:1], dim=-1)
                .reshape(len(words), -1)
                .mean(1)
                .cpu()
                .numpy()
            )
            features[f"encoder_{name}_change"] = np.log(1.001 - cosines)
        return features

    def _states(self, pieces: Array) -> tuple[Tensor, ...]:
        """For each word put into the sentence: how sure the model is of it, its states, and those of its neighbours."""
        middles = [[piece for piece in row if piece >= 0] for row in pieces.tolist()]
        start, device = len(self._left), self._model.device
        rows = [self._left + middle + self._right for middle in middles]
        log_probabilities, layers = self._model.run(rows, [range(start, start + len(middle)) for middle in middles])
        lengths = torch.tensor(list(map(len, middles)), device=device)
        chosen = log_probabilities[torch.arange(len(log_probabilities)), torch.tensor(sum(middles, []))]
        doubt = torch.stack([part.mean() for part in chosen.split(lengths.tolist())])
        place = torch.arange(layers[0].shape[1], device=device) - start - 1
        inside = ((place >= 0) & (place < lengths[:, None])) / lengths[:, None]
        depth = len(layers) - 1
        own = [torch.einsum("bt,btd->bd", inside, layers[depth * part // 6].float()) for part in (0, 2, 4, 5)]
        others = torch.arange(start + len(self._right) + 2, device=device)
        others = others + (others > start) * lengths[:, None]
        around = layers[depth * 5 // 6][torch.arange(len(rows), device=device)[:, None], others].float()
        return torch.log(1e-5 - doubt), *own, around
