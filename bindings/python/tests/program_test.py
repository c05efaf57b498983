"""The package against the program, which $BOLTZLAB_PROGRAM names."""

import io
import json
import os
import subprocess

import numpy as np
import pandas as pd
import pytest
from tables import NAMES, chain, with_holes

import boltzlab
from boltzlab import BoltzmannMachine

pytestmark = pytest.mark.filterwarnings("ignore::boltzlab.BoltzlabWarning")


def program(*arguments):
    ran = subprocess.run([os.environ["BOLTZLAB_PROGRAM"], *map(str, arguments)],
                         capture_output=True, text=True)
    assert ran.returncode == (3 if "warning: not converged: " in ran.stderr else 0), ran.stderr
    return ran.stdout


def printed(*arguments):
    return pd.read_csv(io.StringIO(program(*arguments)))


def assert_same(ours, theirs):
    pd.testing.assert_frame_equal(ours, theirs, check_dtype=False, rtol=1e-5, atol=1e-6)


@pytest.fixture
def survey(tmp_path, monkeypatch):
    """A frame of many kinds of columns, which is also data.csv."""
    monkeypatch.chdir(tmp_path)
    frame = pd.DataFrame(with_holes(chain()), columns=NAMES)
    frame["sad"] = frame["sad"].map({0: "No", 1: "Yes"})
    frame["tired"] = chain()[:, 1] == 1
    frame["awake"] = (2 * frame["awake"] - 1).astype("Int8")
    frame["tense"] = frame["tense"].map({0: "absent", 1: "present"}).astype("category")
    frame.to_csv("data.csv", index=False)
    return frame


@pytest.mark.parametrize("params, flags", [
    ({}, ""),
    (dict(select="l1-ebic", gamma=0.5, rule="or", refit=True, l2=0.1),
     "--select l1-ebic --gamma 0.5 --rule or --refit --l2 0.1"),
    (dict(select="cif-conditional", alpha=0.2, missing="drop", bootstrap=5),
     "--select cif-conditional --alpha 0.2 --missing drop --bootstrap 5"),
    (dict(select="rand-cv", folds=2, candidates=3), "--select rand-cv --folds 2 --candidates 3"),
    (dict(hidden=2, learner="cd", rate=0.1, epochs=3, batch=16),
     "--hidden 2 --learner cd --rate 0.1 --epochs 3 --batch 16"),
    (dict(one={"sad": "No"}, zero="present", threshold={"slow": 0.5}, blank=0),
     "--one sad=No --zero present --threshold slow=0.5 --blank 0"),
])
def test_one_seed_gives_the_programs_model_byte_for_byte(survey, tmp_path, params, flags):
    program("fit", "data.csv", "-o", "theirs.json", "--seed", 7, *flags.split())
    BoltzmannMachine(random_state=7, **params).fit(survey).save("ours.json")
    assert (tmp_path / "ours.json").read_bytes() == (tmp_path / "theirs.json").read_bytes()


def test_weights_and_a_graph_give_the_programs_model(survey, tmp_path):
    weights = np.random.RandomState(0).randint(1, 9, len(survey))
    survey.assign(w=weights).to_csv("data.csv", index=False)
    (tmp_path / "graph.csv").write_text("a,b\nsad,slow\ntired,awake\n")
    program("fit", "data.csv", "-o", "theirs.json", "--weights", "w", "--weight-kind", "survey",
            "--graph", "graph.csv")
    model = BoltzmannMachine(graph=[("sad", "slow"), (1, 2)], weight_kind="survey")
    model.fit(survey, sample_weight=weights).save("ours.json")
    assert (tmp_path / "ours.json").read_bytes() == (tmp_path / "theirs.json").read_bytes()


def test_a_model_file_passes_both_ways_and_answers_alike(survey, tmp_path):
    program("fit", "data.csv", "-o", "theirs.json", "--hidden", 2, "--select", "full")
    model = boltzlab.load(tmp_path / "theirs.json")
    assert (model.hidden, model.select, model.variables_) == (2, "full", NAMES)
    model.save("m.json")
    assert (tmp_path / "m.json").read_bytes() == (tmp_path / "theirs.json").read_bytes()

    score = json.loads(program("score", "m.json", "data.csv", "--json"))
    ours = model.evaluate(survey)
    assert ours == pytest.approx({key: score[key] for key in ours})
    assert_same(model.sample(50, labels=False, random_state=3, given={"sad": "Yes"}),
                printed("sample", "m.json", "-n", 50, "--seed", 3, "--given", "sad=Yes"))
    assert_same(model.impute(survey), printed("impute", "m.json", "data.csv", "--labels"))
    assert_same(model.predict_proba(survey), printed("predict", "m.json", "data.csv"))
    assert np.allclose(model.transform(survey), printed("transform", "m.json", "data.csv"),
                       atol=1e-5)


def test_the_analyses_are_the_programs(survey):
    model = BoltzmannMachine().fit(survey)
    model.save("m.json")
    assert_same(boltzlab.centrality(model), printed("centrality", "m.json"))

    theirs = json.loads(program("stability", "data.csv", "--subsamples", 30, "--json"))["cs"]
    ours = boltzlab.stability(survey, subsamples=30).cs
    assert dict(zip(ours["index"], ours["cs"]))["strength"] == theirs["strength"]

    survey["sex"] = ["f", "m"] * 150
    survey.to_csv("data.csv", index=False)
    theirs = json.loads(program("compare", "data.csv", "--by", "sex", "--permutations", 20,
                                "--seed", 5, "--json"))
    ours = boltzlab.compare(survey, "sex", permutations=20, random_state=5).tests.set_index("test")
    for test in ("structure", "strength"):
        for key in ("statistic", "p_value"):
            assert ours.loc[test, key] == pytest.approx(theirs[test][key])


@pytest.mark.parametrize("params, flags, validated", [
    ({"tune": True, "budget": 0.1}, ["--tune", "--budget", 0.1], True),
    ({"hidden": 2, "epochs": 50}, ["--hidden", 2, "--epochs", 50], True),
    ({"layers": [3, 2]}, ["--layers", "3,2"], False),
])
def test_tuned_stopped_and_deep_models_are_the_programs(tmp_path, params, flags, validated):
    train, valid = (pd.DataFrame(chain(seed=seed), columns=NAMES).replace({0: "no", 1: "yes"})
                    for seed in (0, 1))
    valid["sad"] = "yes"  # Only the training rows can say what this label stands for.
    train.to_csv(tmp_path / "train.csv", index=False)
    valid.to_csv(tmp_path / "valid.csv", index=False)
    program("fit", tmp_path / "train.csv", "-o", tmp_path / "theirs.json", *flags,
            *(["--validation", tmp_path / "valid.csv"] if validated else []))
    model = BoltzmannMachine(**params).fit(train, validation=valid if validated else None)
    model.save(tmp_path / "ours.json")
    assert (tmp_path / "ours.json").read_text() == (tmp_path / "theirs.json").read_text()
    assert params.items() <= boltzlab.load(tmp_path / "ours.json").get_params().items()
