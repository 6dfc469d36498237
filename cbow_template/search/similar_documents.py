"""Which documents are alike, from their unit tf-idf vectors: each one's nearest neighbours, and its latent topics."""

import numpy as np
from scipy import sparse

from ..arrays.keys import ranges
from ..arrays.vectors import unit
from ..storage.folders import FolderWriter
from .pruning import VALUES_AT_ONCE, batches, largest_in_rows

NEIGHBOURS = 10
TOPICS = 128

_PRODUCTS = 50_000_000  # spent on finding all neighbours
_MIN_PRODUCTS_EACH, _MAX_PRODUCTS_EACH = 128, 4_000
_TOPIC_SAMPLE = 10_000  # documents
_POWER_ITERATIONS = 4


def write_neighbours(tf_idf: sparse.csr_array, out: FolderWriter) -> None:
    """Cosines are summed over each document's strongest stems, and each stem's strongest documents."""
    size = tf_idf.shape[0]
    products = int(np.clip(_PRODUCTS // size, _MIN_PRODUCTS_EACH, _MAX_PRODUCTS_EACH))
    stems_each = int(np.sqrt(products))
    documents, stems = largest_in_rows(tf_idf, stems_each), largest_in_rows(tf_idf.T.tocsr(), products // stems_each)
    for chosen in batches(np.full(size, products), VALUES_AT_ONCE):
        cosines, own = documents[chosen] @ stems, np.arange(chosen.start, chosen.stop)
        cosines.data[cosines.indices == np.repeat(own, np.diff(cosines.indptr))] = 0
        cosines = largest_in_rows(cosines, NEIGHBOURS)
        row, rank = ranges(np.zeros(len(own), np.int64), np.diff(cosines.indptr))
        neighbours, shares = np.repeat(own[:, None], NEIGHBOURS, 1), np.zeros((len(own), NEIGHBOURS), np.float32)
        neighbours[row, rank], shares[row, rank] = cosines.indices, cosines.data**2
        out.append("neighbours", neighbours, np.int32)
        out.append("neighbour_shares", shares / (shares.sum(1, keepdims=True) + 1e-9))


def write_topics(tf_idf: sparse.csr_array, out: FolderWriter) -> None:
    """Latent semantic analysis: the documents, projected on the main directions of an even sample of them."""
    size = tf_idf.shape[0]
    sample = tf_idf[:: -(-size // _TOPIC_SAMPLE)]
    stems = np.unique(sample.indices)
    sample = sample[:, stems]
    basis = np.random.default_rng(0).standard_normal((sample.shape[0], TOPICS), np.float32)
    for _ in range(_POWER_ITERATIONS):
        basis = np.linalg.qr(sample @ (sample.T @ basis))[0]
    directions = sample.T @ basis
    variances, axes = np.linalg.eigh(directions.T @ directions)
    directions = directions @ (axes / np.sqrt(np.maximum(variances, 1e-3)))  # now orthonormal
    for chosen in batches(np.full(size, TOPICS), VALUES_AT_ONCE):
        out.append("topics", unit(tf_idf[chosen][:, stems] @ directions), np.float16)
