"""Tables in every form that Python has them."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from tables import NAMES, chain, with_holes

from boltzlab import BoltzlabError, BoltzmannMachine, centrality, compare

pytestmark = pytest.mark.filterwarnings("ignore::boltzlab.BoltzlabWarning")
BITS = chain()
HOLES = with_holes(BITS)


def fit(X, **params):
    return BoltzmannMachine(select="full", **params).fit(X)


def words(cells, blank):
    return [[blank if np.isnan(cell) else ["No", "Yes"][int(cell)] for cell in row]
            for row in cells]


def read_only(array):
    array.flags.writeable = False
    return array


def unaligned(array):
    raw = np.frombuffer(b"\0" + array.astype(float).tobytes(), float, offset=1)
    return raw.reshape(array.shape)


COMPLETE = {
    **{str(kind): lambda X, kind=kind: X.astype(kind) for kind in
       "? i1 u1 i2 u2 i4 u4 u8 f2 f4 f8 g >f8 >i4 U1 S1 O".split()},
    "spins": lambda X: (2 * X - 1).astype(np.int8),
    "one and two": lambda X: X + 1,
    "past a double's whole numbers": lambda X: X + 2**40,
    "list": lambda X: X.tolist(),
    "Fortran": lambda X: np.asfortranarray(X, float),
    "every other": lambda X: X.astype(np.int32).repeat(2, 0).repeat(3, 1)[::2, ::3],
    "backwards": lambda X: X[::-1, ::-1].astype(np.uint8)[::-1, ::-1],
    "read-only": lambda X: read_only(X.astype(float)),
    "unaligned": unaligned,
    "structured": lambda X: np.rec.fromarrays(X.T, formats="u1,f8,i4,i8,U1", names=NAMES),
    "dictionary": lambda X: dict(zip(NAMES, X.T)),
    "frame": pd.DataFrame,
    "frame of bools": lambda X: pd.DataFrame(X == 1, columns=NAMES),
    "frame of two levels": lambda X: pd.DataFrame(X, columns=pd.MultiIndex.from_product(
        [["q"], NAMES])),
    "sparse frame": lambda X: pd.DataFrame(X).astype(pd.SparseDtype(int, 1)),
    "csr": sparse.csr_matrix,
    "coo array": lambda X: sparse.coo_array(X == 1),
    "dok": sparse.dok_matrix,
    "lil": lambda X: sparse.lil_matrix(X * 2.5),
}
INCOMPLETE = {
    "float32": lambda X: X.astype(np.float32),
    "masked": lambda X: np.ma.masked_array(BITS, np.isnan(X)),
    "None": lambda X: words(X, None),
    "NaN among words": lambda X: words(X, np.nan),
    "NA": lambda X: np.array(words(X, pd.NA), object),
    **{kind: lambda X, kind=kind: pd.DataFrame(X).astype(kind)
       for kind in ("Int64", "Float32", "boolean", "category", "Sparse[float]")},
    **{"words as " + kind: lambda X, kind=kind: pd.DataFrame(words(X, None)).astype(kind)
       for kind in ("object", "string", "category")},
    "unused category": lambda X: pd.DataFrame(words(X, None)).astype(
        pd.CategoricalDtype(["Yes", "Maybe", "No"])),
    "csc": sparse.csc_matrix,
}


@pytest.mark.parametrize("cells, form", [
    pytest.param(cells, form, id=name) for cells, forms in ((BITS, COMPLETE), (HOLES, INCOMPLETE))
    for name, form in forms.items()])
def test_the_form_of_a_table_changes_nothing(cells, form):
    expected, model = fit(cells), fit(form(cells))
    assert np.array_equal(model.weights_, expected.weights_)
    assert np.array_equal(model.score_samples(form(cells)), expected.score_samples(cells))


@pytest.mark.parametrize("blank", [None, np.nan, np.float32("nan"), pd.NA, pd.NaT])
def test_whatever_is_blank_can_mean_0(blank):
    ticks = [["x" if cell else blank for cell in row] for row in BITS]
    expected = fit(BITS)
    for X in (ticks, np.array(ticks, object), pd.DataFrame(ticks), dict(zip(NAMES, zip(*ticks)))):
        model = fit(X, blank=0)
        assert np.array_equal(model.weights_, expected.weights_)
        assert model.score(ticks) == expected.score(BITS)


@pytest.mark.parametrize("form", [
    np.asarray, np.ma.masked_invalid, sparse.csr_matrix, pd.DataFrame,
    lambda X: pd.DataFrame(X).astype("Float32")])
def test_a_float32_is_the_number_that_it_prints_as(form):
    cells = np.where(np.isnan(HOLES), 9.9, 0.7 * HOLES).astype(np.float32)
    model = fit(form(cells), threshold=0.7, na=9.9)
    assert np.array_equal(model.weights_, fit(HOLES).weights_)
    assert model.score(form(cells)) == fit(HOLES).score(HOLES)


def test_the_later_of_two_ordered_words_is_1():
    def ordered(levels):
        return pd.DataFrame(HOLES).replace({0: "tiny", 1: "huge"}).astype(
            pd.CategoricalDtype(levels, ordered=True))

    model = fit(ordered(["tiny", "huge"]), na=[1, 2])
    assert np.array_equal(model.bias_, fit(HOLES).bias_)
    assert model.score(ordered(["huge", "tiny"])) == fit(HOLES).score(HOLES)
    with pytest.raises(BoltzlabError, match="tiny|huge"):
        fit(3 * BITS, threshold=3).score(ordered(["tiny", "huge"]))


def ordered_in_polars(cells, levels):
    polars = pytest.importorskip("polars")
    return polars.DataFrame(cells, dict.fromkeys(NAMES, polars.Enum(levels)), orient="row")


def in_arrow(cells, levels, ordered=True):
    arrow = pytest.importorskip("pyarrow")

    def chunk(part):
        codes = arrow.array([None if one is None else levels.index(one) for one in part], "int8")
        return arrow.DictionaryArray.from_arrays(codes, levels, ordered=ordered)

    return arrow.table({name: arrow.chunked_array([chunk(one[:100]), chunk(one[100:])])
                        for name, one in zip(NAMES, zip(*cells))})


@pytest.mark.parametrize("levels", [["tiny", "huge"], ["tiny", "medium", "huge"]])
@pytest.mark.parametrize("form", [
    ordered_in_polars, in_arrow,
    lambda cells, levels: in_arrow(cells, levels).to_pandas(types_mapper=pd.ArrowDtype),
    lambda cells, levels: {name: pd.Categorical(one, levels, ordered=True)
                           for name, one in zip(NAMES, zip(*cells))}])
def test_every_library_may_order_its_categories(form, levels):
    cells = [[{"No": "tiny", "Yes": "huge"}.get(one) for one in row]
             for row in words(HOLES, None)]
    model = fit(form(cells, levels))
    assert np.array_equal(model.bias_, fit(HOLES).bias_)
    assert model.score(form(cells, levels)) == fit(HOLES).score(HOLES)


@pytest.mark.parametrize("bins", [[5, 10, 20], [-10, -1, 20], [9, 50, 100, 200]])
def test_the_higher_interval_is_1(bins):
    numbers = np.where(HOLES == 1, bins[2], bins[1] + HOLES)
    for X in (pd.DataFrame(numbers).apply(pd.cut, bins=bins),
              {name: pd.cut(one, bins) for name, one in zip(NAMES, numbers.T)}):
        assert np.array_equal(fit(X).bias_, fit(HOLES).bias_)


def test_nulls_of_an_arrow_dictionary_are_missing():
    table = in_arrow(words(HOLES, None), ["No", "Yes"], ordered=False)
    for X in (table, {name: table[name].combine_chunks() for name in NAMES}):
        assert np.array_equal(fit(X).weights_, fit(HOLES).weights_)


@pytest.mark.skipif(np.__version__.startswith("1."), reason="StringDType came with NumPy 2")
@pytest.mark.parametrize("blank", [np.nan, None, pd.NA])
def test_blanks_among_numpy_strings_are_missing(blank):
    X = np.array(words(HOLES, blank), np.dtypes.StringDType(na_object=blank))
    for form in (X, dict(zip(NAMES, X.T))):
        assert np.array_equal(fit(form).weights_, fit(HOLES).weights_)


def test_series_are_matched_by_their_index():
    frame = pd.DataFrame(BITS, columns=NAMES).sample(frac=1, random_state=0)
    weights = 0.5 + frame["sad"] * frame["slow"]
    groups = frame["sad"] ^ frame["slow"]

    def weighted(X, sample_weight):
        return BoltzmannMachine(select="full").fit(X, sample_weight=sample_weight).weights_

    def compared(by):
        return compare(frame, by, select="full", permutations=9).edges

    expected = weighted(frame, weights.to_numpy())
    assert np.array_equal(weighted(frame, weights.sort_index()), expected)
    assert np.array_equal(weighted({**frame, "slow": frame["slow"].sort_index()},
                                   weights.sort_index()), expected)
    assert np.array_equal(weighted(frame.to_numpy(), weights), expected)
    pd.testing.assert_frame_equal(compared(groups.sort_index()), compared(groups.to_numpy()))
    for X in (frame.set_index(frame.index + 1), frame.set_index(frame.index % 150)):
        with pytest.raises(BoltzlabError, match="sample_weight is a series whose index"):
            weighted(X, weights)


def test_results_show_which_label_is_1():
    frame = pd.DataFrame(BITS, columns=NAMES)
    assert list(fit(frame).edges_) == ["a", "b", "weight"]
    model = fit(frame.assign(tired=frame["tired"].map({0: "cat", 1: "dog"})))
    assert list(model.edges_.iloc[0].drop("weight")) == ["sad", "tired", "", "dog"]
    assert list(centrality(model)["variable_one"]) == ["", "dog", "", "", ""]
    for kind in ("network", "centrality", "edges"):
        assert "tired = dog" in model.figure(kind).svg


def test_padded_names_serve_as_they_are():
    frame = pd.DataFrame(BITS, columns=[f" {name} " for name in NAMES])
    model = fit(frame, one={" sad ": 0}, threshold={" slow ": 1})
    assert np.allclose(model.weights_[0], -fit(BITS).weights_[0], atol=1e-3)
    pd.testing.assert_frame_equal(model.impute(frame), frame)
    assert list(model.predict(frame.drop(columns=" sad "), targets=" sad ")) == [" sad "]
    assert model.sample(9, given={" tired ": 1})[" tired "].all()


def test_polars():
    frame = pytest.importorskip("polars").DataFrame(words(HOLES, None), NAMES, orient="row")
    assert np.array_equal(fit(frame).weights_, fit(HOLES).weights_)
    assert fit(frame).variables_ == NAMES


def test_sparse_numbers_meet_a_threshold_as_dense_ones_do():
    dense = chain(2000) * np.random.RandomState(0).normal(1, 1, (2000, 5)).round(3)
    params = dict(threshold={0: dense[:, 0].max() / 2, 1: 0.5, 2: -0.25, 3: 1, 4: dense[:, 4][
        dense[:, 4] > 0][0]}, na=dense[:, 1][dense[:, 1] > 1][0])
    expected, model = fit(dense, **params), fit(sparse.csr_matrix(dense), **params)
    assert np.array_equal(model.weights_, expected.weights_)
    model.set_params(threshold=None)  # As after loading it.
    assert model.score(sparse.csr_matrix(dense)) == expected.score(dense)


@pytest.mark.parametrize("form, bytes_a_cell", [
    (lambda X: X.astype(float), 0.2), (lambda X: X.astype(np.int32), 0.2), (lambda X: X == 1, 0.2),
    (lambda X: pd.DataFrame(X.astype(float)), 0.2), (sparse.csr_matrix, 2),
    (lambda X: sparse.csr_matrix(X * np.random.RandomState(0).uniform(1, 2, X.shape)), 2)])
def test_tables_are_not_copied_wide(form, bytes_a_cell):
    bits = np.random.RandomState(0).rand(40_000, 25) < 0.01
    X = form(bits.astype(np.uint8))
    tracemalloc.start()
    BoltzmannMachine(select="none", threshold=1).fit(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < bytes_a_cell * bits.size


@pytest.mark.parametrize("names", [NAMES, [4, 3, 2, 1, 0], [10, 20, 30, 40, 50]])
def test_queries_match_columns_by_name(names):
    frame = pd.DataFrame(HOLES, columns=names, index=np.arange(300)[::-1])
    model = fit(frame)
    shuffled = frame.iloc[:, [2, 0, 4, 1, 3]].assign(note="x")
    assert model.score(shuffled) == model.score(frame) == model.score(HOLES)
    predicted = model.predict_proba(shuffled)
    assert list(predicted.columns) == names and predicted.index.equals(frame.index)
    lacking = frame.drop(columns=names[1])
    assert np.allclose(model.predict_proba(lacking, targets=names[1]), predicted[[names[1]]])
    with pytest.raises(BoltzlabError, match=f"no column '{names[1]}'"):
        model.score(lacking)


def test_a_frame_may_have_an_id_but_an_array_keeps_every_column():
    frame = pd.DataFrame(BITS, columns=NAMES)
    frame.insert(0, "id", range(300))
    model = fit(frame)
    assert model.variables_ == NAMES and list(model.feature_names_in_) == ["id", *NAMES]
    assert "column-set-aside" in [one.code for one in model.diagnostics_]
    assert model.score(frame.to_numpy()) == model.score(BITS) == model.score(frame)
    with pytest.raises(BoltzlabError, match="'V1'.*more than two values"):
        fit(frame.to_numpy())


@pytest.mark.parametrize("X, message", [
    ([], "must have rows and columns"), (None, "must have rows and columns"),
    (BITS[0], "Reshape your data"), (BITS[None], r"shape \(1, 300, 5\)"),
    (BITS[:0], "0 sample"), (BITS[:, :0], "0 feature"), (pd.DataFrame(), "0 sample"),
    ({}, "0 sample"), (sparse.csr_matrix((0, 3)), "0 sample"), ([[0, 1], [1]], "inhomogeneous"),
    ({"a": [0, 1], "b": [0]}, "'b' has the shape"), (BITS * 1j, "Complex"),
    (pd.DataFrame(BITS, columns=list("abcda")), "2 columns called 'a'"),
    (sparse.coo_matrix((10**9, 10**6)), "choose fewer columns"),
    ("data.csv", "not a path"), ([[0, {}], [1, 1]], "not a dict"),
    (np.vstack([BITS, [0, 0, np.inf, 0, 0]]), "row 301, column 'V3'"),
])
def test_what_is_no_binary_table_is_refused(X, message):
    with pytest.raises((ValueError, TypeError, MemoryError), match=message):
        fit(X)
