"""Models from h and J or from Q, against sums over all states."""

import itertools
import pickle

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import boltzlab
from boltzlab import BoltzlabError, BoltzmannMachine

RNG = np.random.default_rng(1)
H, J = RNG.normal(size=4), np.triu(RNG.normal(size=(4, 4)), 1)
SPINS = np.array(list(itertools.product((-1, 1), repeat=4)))
NAMES = list("dcba")


def energies(spins):
    return 2 - spins @ H - ((spins @ J) * spins).sum(axis=1)


@pytest.mark.parametrize("h, couplings, sign", [
    (H, J, -1), (list(H), J.T.tolist(), -1), (H, scipy.sparse.coo_matrix(J + J.T), -1),
    (pd.Series(H), J + J.T, -1),
    (pd.Series(H, NAMES)[::-1], pd.DataFrame(J + J.T, NAMES, NAMES)[::-1], -1),
    ({i: -H[i] for i in (3, 1, 0, 2)}, {(b, a): -J[a, b] for a, b in zip(*J.nonzero())}, +1)])
def test_every_form_of_h_and_j_gives_the_stated_energy(h, couplings, sign):
    model = BoltzmannMachine.from_ising(h, couplings, 2, sign=sign)
    found = boltzlab.minimize(pickle.loads(pickle.dumps(model)), n=16)
    assert found.exact and list(found.state) == list(SPINS[energies(SPINS).argmin()])
    assert np.allclose(found.table["energy"], np.sort(energies(SPINS)))
    assert np.allclose(found.table["energy"], energies(np.asarray(found.states)))


def test_a_qubo_counts_every_entry(tmp_path):
    Q, bits = RNG.normal(size=(4, 4)), (SPINS + 1) // 2
    BoltzmannMachine.from_qubo(Q, -1).save(tmp_path / "q.uai")
    log_z = np.log(np.exp(1 - ((bits @ Q) * bits).sum(axis=1)).sum())
    assert boltzlab.describe(boltzlab.load(tmp_path / "q.uai")).log_z == pytest.approx(log_z)
    named = BoltzmannMachine.from_qubo({("x", "x"): -1, ("x", (0, 1)): 2, ((0, 1), (0, 1)): 0.5})
    assert dict(boltzlab.minimize(named).state) == {"x": 1, (0, 1): 0}


def test_a_description_has_the_moments_and_the_heat_capacity():
    model = BoltzmannMachine.from_ising(H, J, 2)
    found = pickle.loads(pickle.dumps(boltzlab.describe(model, temperature=np.array([1, 2]))))
    p = np.exp(-energies(SPINS) - found.log_z)
    assert np.allclose(2 * found.means["mean"] - 1, p @ SPINS)
    covariances = np.cov(SPINS.T, aweights=p, ddof=0)[np.triu_indices(4, 1)]
    assert np.allclose(4 * found.correlations["covariance"], covariances)
    variance = np.cov(energies(SPINS), aweights=p, ddof=0)
    assert found.temperatures["heat_capacity"][0] == pytest.approx(variance, rel=1e-4)
    assert "Heat capacity" in found.figure().svg and "Weight" in model.figure("weights").svg


def test_chains_start_from_given_rows():
    model = BoltzmannMachine.from_ising(H, J, 2)
    rows, own = model.sample(start=SPINS, sweeps=0, energy=True)
    assert (rows == SPINS).all() and np.allclose(own, energies(SPINS))
    assert boltzlab.minimize(model, SPINS).table["rows"].sum() == 16


@pytest.mark.parametrize("h, couplings, words", [
    (0, [[0, 1], [2, 0]], "pair twice"), (0, {(0, 1): 1, (1, 0): 1}, "pair twice"),
    (0, np.eye(2), "diagonal"), ([1], J, "a field for each"), (0, [1, 2], "square matrix"),
    ([1, 2], {("a", "b"): 1}, "positions in h"), ([np.nan], [[0]], "is nan"), ({}, {}, "0 var")])
def test_doubtful_coefficients_are_refused(h, couplings, words):
    with pytest.raises(BoltzlabError, match=words):
        BoltzmannMachine.from_ising(h, couplings)
