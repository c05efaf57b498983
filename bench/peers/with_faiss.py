"""Nearest Hamming distance by faiss's exhaustive binary index, in both of its ways to search."""

from pathlib import Path

import numpy as np

from peer import Array, Peer, load, within


def packed(cells: Array) -> Array:
    """Whole 64-bit words, for which faiss has its fastest code."""
    return np.packbits(np.pad(cells, ((0, 0), (0, -cells.shape[1] % 64))), axis=1)


def hamming(folder: Path, use_heap: bool) -> Peer:
    import faiss

    faiss.omp_set_num_threads(1)
    queries = packed(load(folder, "queries", np.uint8))
    index = faiss.IndexBinaryFlat(8 * queries.shape[1])
    index.add(packed(load(folder, "candidates", np.uint8)))
    index.use_heap = use_heap
    build = faiss.get_compile_options().replace("OPTIMIZE", "").strip()
    return Peer(f"faiss {faiss.__version__} ({build}, {'heap' if use_heap else 'counting'})",
                lambda: index.search(queries, 1)[0][:, 0],
                lambda nearest: within(nearest, load(folder, "answer"), 0))
