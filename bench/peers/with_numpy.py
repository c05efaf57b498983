"""Energy, co-occurrence and Newton's method, as one would write them for speed in NumPy."""

from pathlib import Path

import numpy as np

from peer import Array, Peer, blas, load, within


def name() -> str:
    return f"NumPy {np.__version__} ({blas()})"


def energy(folder: Path) -> Peer:
    x = load(folder, "rows", np.float32)
    # x_i^2 = x_i, so the biases go on the diagonal and one product does it all.
    weights = np.triu(load(folder, "weights", np.float32).reshape(x.shape[1], -1))
    np.fill_diagonal(weights, load(folder, "bias"))
    fields = np.empty_like(x)
    return Peer(name(), lambda: -np.einsum("ij,ij->i", np.matmul(x, weights, out=fields), x),
                lambda energies: within(energies, load(folder, "answer"), 1e-5))


def free_energy(folder: Path) -> Peer:
    x = load(folder, "rows", np.float32)
    bias = load(folder, "bias", np.float32)
    n = x.shape[1]
    weights = load(folder, "weights", np.float32).reshape(len(bias), -1)[:n, n:].copy()
    fields = np.empty((len(x), len(bias) - n), np.float32)
    ones = np.ones(len(bias) - n, np.float32)

    def run() -> Array:
        # The quickest softplus, though it would overflow where ours does not.
        np.add(np.matmul(x, weights, out=fields), bias[n:], out=fields)
        np.log(np.add(np.exp(fields, out=fields), 1, out=fields), out=fields)
        return -(x @ bias[:n] + fields @ ones)

    return Peer(name(), run, lambda energies: within(energies, load(folder, "answer"), 1e-5))


def confidences(folder: Path) -> Peer:
    """Only X'X is timed. Our time includes turning the counts into confidences."""
    x = load(folder, "rows", np.float32)

    def check(counts: Array) -> tuple[bool, str]:
        counts = counts.astype(np.float64)
        a, b = np.triu_indices(len(counts), 1)
        n11 = counts[a, b]
        n10, n01 = counts[a, a] - n11, counts[b, b] - n11
        n00 = len(x) - n11 - n10 - n01
        information = 1 / (len(x) * (1 / n00 + 1 / n01 + 1 / n10 + 1 / n11))
        theta = np.log(n00 * n11 / (n01 * n10))
        return within(theta**2 * information, load(folder, "answer"), 1e-9)

    return Peer(name(), lambda: x.T @ x, check)


def exact_vbm(folder: Path) -> Peer:
    """Undamped Newton steps from zero, to our tolerance."""
    p = load(folder, "p")
    n = len(p).bit_length() - 1
    states = (np.arange(len(p))[:, None] >> np.arange(n)) & 1
    a, b = np.triu_indices(n, 1)
    features = np.hstack([states, states[:, a] * states[:, b]]).astype(np.float64)

    def run() -> Array:
        target = p @ features
        theta = np.zeros(len(target))
        for _ in range(50):
            exponents = features @ theta
            q = np.exp(exponents - exponents.max())
            q /= q.sum()
            mean = q @ features
            weighted = features * np.sqrt(q)[:, None]
            step = np.linalg.solve(weighted.T @ weighted - np.outer(mean, mean), target - mean)
            theta += step
            if step @ (target - mean) < 1e-12:
                break
        return theta

    return Peer(name(), run, lambda theta: within(theta, load(folder, "answer"), 1e-8))
