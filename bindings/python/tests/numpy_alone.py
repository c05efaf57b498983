"""The package where NumPy is the only other one. It runs without pytest, in a bare environment."""

import importlib.util
import pickle
import sys

import numpy as np

OTHERS = ("networkx", "pandas", "scipy", "sklearn")


def main() -> None:
    if "--hide-others" in sys.argv:
        sys.modules.update(dict.fromkeys(OTHERS))  # type: ignore[arg-type]
    assert not any(map(importlib.util.find_spec, OTHERS))
    import boltzlab

    table = {"a": ["No", "No", "Yes", "Yes"] + ["Yes"] * 4, "b": [0, 1, 0, 1] + [1] * 4}
    model = boltzlab.BoltzmannMachine().set_params(select="full", l2=0).fit(table)
    assert repr(model) == "BoltzmannMachine(l2=0, select='full')"
    assert abs(model.weights_[0, 1] - np.log(5)) < 1e-4  # The log odds ratio.
    assert list(model.edges_["a"]) == ["a"]
    assert np.allclose(boltzlab.centrality(model)["strength"], model.weights_[0, 1])
    assert set(model.sample(100)[:, 0]) == {"No", "Yes"}
    assert model.impute([["No", None]])[0, 0] == "No"
    assert pickle.loads(pickle.dumps(model)).score(table) == model.score(table)
    assert "<svg" in model._repr_mimebundle_()["image/svg+xml"]
    assert not hasattr(boltzlab.BoltzmannMachine(), "_repr_mimebundle_")
    assert boltzlab.BoltzmannMachine(hidden=2).fit_transform(table).shape == (8, 2)
    print("boltzlab", boltzlab.__version__, "fits with NumPy", np.__version__, "alone")


if __name__ == "__main__":
    main()
