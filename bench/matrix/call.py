"""Runs one job of the matrix through the Python package or a peer. runs.py has the arguments."""

import json
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

NOT_OFFERED = 4
# Each of these prepares a job, yields, does the work that is timed, yields, and checks its answer.
Steps = Iterator[None]


def package(command: str, model_file: str, tables: list[Any], options: dict[str, Any]) -> Steps:
    import boltzlab

    name = {"score": "evaluate", "predict": "predict_proba"}.get(command, command)
    if not hasattr(boltzlab, name) and not hasattr(boltzlab.BoltzmannMachine, name):
        sys.exit(NOT_OFFERED)
    yield
    if command == "fit":
        boltzlab.BoltzmannMachine(**options).fit(*tables)
    elif not model_file:
        getattr(boltzlab, name)(*tables, **options)
    else:
        model = boltzlab.load(model_file).set_params(n_jobs=options.pop("n_jobs", None))
        function = getattr(boltzlab, name, None) or getattr(boltzlab.BoltzmannMachine, name)
        function(model, *([options.pop("n")] if command == "sample" else tables), **options)
    yield


def rbm(_command: str, _model: str, tables: list[Any], options: dict[str, Any]) -> Steps:
    """Options that the job lacks are BernoulliRBM's defaults, but for 20 epochs."""
    import with_rbm
    from sklearn.neural_network import BernoulliRBM

    torch = sys.argv[1] == "PyTorch" and __import__("torch")
    cells = tables[0].to_numpy("float32").copy()
    plan = {"hidden": 0, "epochs": 20, "batch": 10, "rate": 0.1}
    hidden, epochs, batch, rate = (options.get(name, default) for name, default in plan.items())
    yield
    if torch:
        parts = with_rbm.train(cells, hidden, epochs, batch, rate)
    else:
        fit = BernoulliRBM(hidden, learning_rate=rate, batch_size=batch, n_iter=epochs).fit(cells)
        parts = fit.intercept_visible_, fit.intercept_hidden_, fit.components_.T
    yield
    keys = ["visible_bias", "hidden_bias", "hidden_weights"]
    Path("fitted.json").write_text(json.dumps(
        {"format": "boltzlab-model", "version": 1, "variables": list(tables[0]), "edges": [],
         **{key: part.tolist() for key, part in zip(keys, parts)}}))


def nearest(_command: str, _model: str, tables: list[Any], _options: dict[str, Any]) -> Steps:
    import faiss
    import numpy as np
    import pandas as pd

    yield
    # Reading is much of this job, so it is timed. Whole 64-bit words get faiss's fastest code.
    cells = (pd.read_csv(file, dtype="u1").values for file in ("data.csv", "train.csv"))
    rows, samples = (np.packbits(np.pad(x, ((0, 0), (0, -x.shape[1] % 64))), 1).copy()
                     for x in cells)
    index = faiss.IndexBinaryFlat(8 * rows.shape[1])
    index.add(samples)
    mean = index.search(rows, 1)[0].mean()
    yield
    if abs(mean - float(Path("program.out").read_text().split()[-1])) > 1e-3:
        sys.exit("the answers differ")


def junction_tree(_command: str, file: str, tables: list[Any], _options: dict[str, Any]) -> Steps:
    """It predicts the missing cells alone, where `predict` also gives every known one."""
    import numpy as np
    import pandas as pd
    import pyagrum

    model, field = json.loads(Path(file).read_text()), pyagrum.MarkovRandomField()
    for name, bias in zip(model["variables"], model["visible_bias"]):
        field.add(name, 2)
        field.addFactor([name]).fillWith([1, np.exp(bias)])
    for edge in model["edges"]:
        field.addFactor([edge["a"], edge["b"]]).fillWith([1, 1, 1, np.exp(edge["weight"])])
    rows, found = tables[0].to_dict("records"), []
    yield
    inference = pyagrum.ShaferShenoyMRFInference(field)
    for row in rows:
        known = {name: int(cell) for name, cell in row.items() if cell in (0, 1)}
        inference.setEvidence(known)
        found += [inference.posterior(name)[1] for name in row if name not in known]
    yield
    if abs(pd.read_csv("program.out").values[tables[0].isna().values] - found).max() > 1e-4:
        sys.exit("the answers differ")


CALLS: dict[str, Callable[..., Steps]] = {"python": package, "scikit-learn": rbm, "PyTorch": rbm,
                                          "faiss": nearest, "pyAgrum": junction_tree}


def value_of(text: str) -> Any:
    try:
        return json.loads(f"[{text}]" if "," in text else text)
    except ValueError:
        return text


def main(who: str, command: str, model: str, data: str, *words: str) -> None:
    options = {name.replace("-", "_").replace("threads", "n_jobs"): value_of(text)
               for name, text in zip(words[::2], words[1::2])}
    try:
        import pandas as pd

        steps = CALLS[who](command, model, [pd.read_csv(data)] if data else [], options)
        next(steps)
    except ImportError:
        if who == "python":
            raise
        sys.exit(NOT_OFFERED)
    cpu_s, wall_s = time.process_time(), time.monotonic()
    next(steps)
    print(time.process_time() - cpu_s, time.monotonic() - wall_s)
    next(steps, None)


if __name__ == "__main__":
    main(*sys.argv[1:])
