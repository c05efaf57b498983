"""RBM training by PyTorch (CD-1), on our schedule.

The random draws differ, so the models are compared by quality: the exact pseudo-log-likelihood of
rows that none of them was trained on.
"""

from pathlib import Path

import numpy as np

from peer import Array, Peer, blas, load

Rbm = tuple[Array, Array, Array]  # Visible biases, hidden biases, visible x hidden weights.

# Fits with different seeds differ by up to about this share.
QUALITY_TOLERANCE = 0.02


def pseudo_log_likelihood(rbm: Rbm, rows: Array) -> float:
    visible_bias, hidden_bias, weights = (np.asarray(part, np.float32) for part in rbm)
    total = 0.0
    for row in rows:
        fields = hidden_bias + row @ weights
        flip = 1 - 2 * row
        change = np.log1p(np.exp(fields + flip[:, None] * weights)) - np.log1p(np.exp(fields))
        total -= float(np.logaddexp(0, flip * visible_bias + change.sum(axis=1)).sum())
    return total / len(rows)


def no_worse(folder: Path, theirs: Rbm) -> tuple[bool, str]:
    rows = load(folder, "test", np.float32)
    n, m = theirs[2].shape
    saved = load(folder, "answer")
    ours = pseudo_log_likelihood((saved[:n], saved[n:n + m], saved[n + m:].reshape(n, m)), rows)
    peer = pseudo_log_likelihood(theirs, rows)
    return (ours >= peer - QUALITY_TOLERANCE * abs(peer),
            f"pseudo-log-likelihood {ours:.2f}, the peer's {peer:.2f}")


def train(cells: Array, hidden: int, epochs: int, batch: int, rate: float) -> Rbm:
    import torch

    def draw(on: Array) -> Array:
        return torch.rand_like(on).lt_(on)  # Faster than torch.bernoulli.

    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    torch.manual_seed(0)
    data = torch.from_numpy(cells)
    weights = 0.01 * torch.randn(data.shape[1], hidden)
    visible_bias, hidden_bias = torch.zeros(data.shape[1]), torch.zeros(hidden)
    for _ in range(epochs):
        for rows in torch.split(torch.randperm(len(data)), batch):
            x = data.index_select(0, rows)
            given_x = torch.addmm(hidden_bias, x, weights).sigmoid_()
            y = draw(torch.addmm(visible_bias, draw(given_x), weights.T).sigmoid_())
            given_y = torch.addmm(hidden_bias, y, weights).sigmoid_()
            step = rate / len(x)
            weights.addmm_(x.T, given_x, alpha=step).addmm_(y.T, given_y, alpha=-step)
            visible_bias.add_(x.sub_(y).sum(0), alpha=step)
            hidden_bias.add_(given_x.sub_(given_y).sum(0), alpha=step)
    return visible_bias.numpy(), hidden_bias.numpy(), weights.numpy()


def pytorch(folder: Path) -> Peer:
    import torch

    data = load(folder, "train", np.float32)
    hidden, epochs, batch, rate = load(folder, "schedule")
    return Peer(f"PyTorch {torch.__version__} ({blas()})",
                lambda: train(data, int(hidden), int(epochs), int(batch), float(rate)),
                lambda rbm: no_worse(folder, rbm))
