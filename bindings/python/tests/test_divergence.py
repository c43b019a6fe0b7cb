"""``fourier_rs.divergence`` against SciPy."""

import inspect
import itertools
import pickle
from functools import partial

import ml_dtypes
import numpy as np
import pytest
import scipy.special
import scipy.stats
from fourier_rs import divergence
from scipy.spatial import distance

P, Q = np.random.default_rng(1).uniform(0, 50, (2, 7, 300))


def check(result, expected):
    assert (type(result), result.shape, result.dtype) == (type(expected), expected.shape, expected.dtype)
    np.testing.assert_allclose(result, expected, rtol=200 * np.finfo(expected.dtype).eps, equal_nan=False)


@pytest.mark.parametrize("dtype", "fdi")
@pytest.mark.parametrize(
    "kwargs", [{}, {"axis": -1, "base": 2}, {"axis": None}, {"axis": 1, "keepdims": True}], ids=str
)
def test_weights(kwargs, dtype):
    p, q = P.astype(dtype), Q.astype(dtype)
    broadcast = q if kwargs == {"axis": None} else q[:1] + 1
    for args in ((p,), (p, q), (p, broadcast), (p.T.tolist(),)):
        check(divergence.entropy(*args, **kwargs), scipy.stats.entropy(*args, **kwargs))
    check(divergence.jensenshannon(p, q, **kwargs), distance.jensenshannon(p, q, **kwargs))


def laid_out(x):
    """The same array in C and Fortran order, with gaps, backwards, and at an odd address."""
    spaced, odd = np.repeat(x, 2, -1)[..., ::2], np.zeros(x.nbytes + 1, "B")[1:].view(x.dtype).reshape(x.shape)
    odd[...] = x
    return [x, np.asfortranarray(x), spaced, x[::-1].copy()[::-1], odd]


@pytest.mark.parametrize("dtype", "fd")
@pytest.mark.parametrize("shape", [(37, 3), (1, 70), (5, 3, 4), (3, 40, 5), (2, 3, 1, 70)], ids=str)
def test_any_axes_of_any_layout(shape, dtype):
    p, q = np.random.default_rng(2).uniform(0.1, 1, (2, *shape)).astype(dtype)
    ndim, tolerance = len(shape), 20 * np.finfo(dtype).eps
    tuples = [axes for count in range(1, ndim + 1) for axes in itertools.permutations(range(-1, ndim - 1), count)]
    for axis, keepdims in itertools.product([*range(ndim), *tuples], [False, True]):
        kwargs, wide = {"axis": axis, "keepdims": keepdims}, (p.astype("g"), q.astype("g"))
        x, y = (it / it.sum(axis, keepdims=True) for it in wide)
        terms = -x * np.log(x), x * np.log(x / y), (x * np.log(2 * x / (x + y)) + y * np.log(2 * y / (x + y))) / 2
        for first, second in zip(laid_out(p), [q, *laid_out(q)[1:-1][::-1], q], strict=True):
            ours = divergence.entropy(first, **kwargs), divergence.entropy(first, second, **kwargs)
            for result, term in zip(
                (*ours, divergence.jensenshannon(first, second, **kwargs) ** 2), terms, strict=True
            ):
                assert (result.shape, result.dtype) == (term.sum(**kwargs).shape, dtype)
                np.testing.assert_allclose(result, term.sum(**kwargs), rtol=tolerance, atol=1e-15, equal_nan=False)


def test_a_tuple_of_axes():
    p = np.arange(1.0, 9).reshape(2, 2, 2)
    assert divergence.entropy(p, axis=(1, 2)) == pytest.approx([1.2798542, 1.3713792], abs=1e-7)
    assert divergence.jensenshannon(p, p[::-1], axis=(1, 2)) == pytest.approx([0.1067625] * 2, abs=1e-7)
    check(divergence.entropy(p, p[:1], axis=(2, 1)), scipy.stats.entropy(p, p[:1], axis=(2, 1)))
    assert np.array_equal(divergence.entropy(p, axis=()), 0 * p)
    for axis in ((1, 1), (0, 3)):
        with pytest.raises(ValueError):
            divergence.entropy(p, axis=axis)
    with pytest.raises(ValueError, match="same outcomes"):
        divergence.jensenshannon(p, p[:, :1], axis=(1, 2))


@pytest.mark.parametrize("axis", [0, 1, None, (0, 1)], ids=str)
def test_nans_are_omitted_as_scipy_omits_them(axis):
    p, q = np.where(P < 5, np.nan, P), np.where(Q < 5, np.nan, Q)
    p[2], q[:, 7] = np.nan, np.nan
    for args in ((p,), (p, q), (p.astype("f"),), (p[2:3],)):
        before, kwargs = [x.copy() for x in args], {"axis": axis, "nan_policy": "omit"}
        check(divergence.entropy(*args, **kwargs), scipy.stats.entropy(*args, **kwargs))
        np.testing.assert_array_equal(args, before)
    assert divergence.entropy([1, np.nan, 3], nan_policy="omit") == pytest.approx(0.5623351446, abs=1e-10)
    with pytest.raises(ValueError, match="has -1.0 at index 2"):
        divergence.entropy([1, np.nan, -1], nan_policy="omit")


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize(
    ("shape", "axis"), [((40_000, 3), 1), ((3, 40_000), 0), ((400, 3, 100), 1), ((20_000, 3, 2), 1)]
)
def test_the_first_bad_distribution_is_named(shape, axis, workers):
    rows = np.ones((40_000, 3))
    rows[25_001, 2] = rows[39_000, 0] = -1
    p = np.moveaxis(rows.reshape(*np.delete(shape, axis), 3), -1, axis)
    for order in "CF":
        with pytest.raises(ValueError, match="^in distribution 25001: the first argument has -1.0 at index 2"):
            divergence.entropy(p.copy(order), axis=axis, workers=workers)


def test_workers_change_no_bit():
    p, q = np.random.default_rng(3).random((2, 50, 40, 60), "f")
    calls = [
        *(partial(divergence.entropy, p, q, axis=axis) for axis in (0, 1, 2, None)),
        partial(divergence.jensenshannon, p, q, axis=1),
        partial(divergence.pairwise_js, p[0], q[1]),
        partial(divergence.kl_logits, p, q),
        lambda workers: divergence.kl_gradient(p, q, workers=workers)[1],
        lambda workers: divergence.compare_logits(p, q, workers=workers).log_sum_exps,
    ]
    for call in calls:
        assert np.array_equal(call(workers=1), call(workers=-1))
        with pytest.raises(ValueError, match="workers"):
            call(workers=0)


def test_edges():
    assert divergence.entropy([1, 1], [1, 0]) == np.inf
    assert divergence.entropy([]) == scipy.stats.entropy([])
    assert 0 < divergence.jensenshannon([1, 1], [1, 1 + 1e-9]) < 1e-9
    check(
        divergence.entropy(P.astype(ml_dtypes.bfloat16)), scipy.stats.entropy(P.astype(ml_dtypes.bfloat16).astype("f"))
    )


def test_halves_give_singles():
    p, q = P.astype("e"), Q.astype("e")
    check(divergence.entropy(p), scipy.stats.entropy(p.astype("f")))
    check(divergence.entropy(p.astype(">f2")), scipy.stats.entropy(p.astype("f")))
    brains = P.astype(ml_dtypes.bfloat16)
    check(divergence.entropy(brains, Q), scipy.stats.entropy(brains.astype("d"), Q))
    check(divergence.entropy(p, q), scipy.stats.entropy(p.astype("f"), q.astype("f")))
    check(divergence.jensenshannon(p, q), distance.jensenshannon(p.astype("f"), q.astype("f")))


@pytest.mark.parametrize("axis", [None, 0, 1, -1, -2])
def test_unequal_shapes_give_scipy_s_value_or_an_error(axis):
    shapes = [shape for ndim in (1, 2, 3) for shape in itertools.product((1, 2), repeat=ndim)]
    functions = (divergence.entropy, scipy.stats.entropy), (divergence.jensenshannon, distance.jensenshannon)
    for (ours, theirs), first, second in itertools.product(functions, shapes, shapes):
        p, q = P[0, : np.prod(first)].reshape(first), Q[0, : np.prod(second)].reshape(second)
        try:
            expected = theirs(p, q, axis=axis)
        except (ValueError, IndexError):
            continue
        try:
            result = ours(p, q, axis=axis)
        except ValueError:
            assert ours is divergence.jensenshannon and first != second
        else:
            assert result.shape == expected.shape
            np.testing.assert_allclose(result, expected, rtol=1e-9, atol=1e-15, equal_nan=False)


def test_only_the_other_axes_of_a_distance_broadcast():
    with pytest.raises(ValueError, match=r"shapes are \(2,\) and \(1,\)"):
        divergence.jensenshannon([1, 2], [1])
    for q in (Q[0], Q[:1]):
        check(divergence.jensenshannon(P, q, axis=-1), distance.jensenshannon(P, q, axis=-1))


ONES = np.ones((2, 2), int)
ARGUMENTS = {
    divergence.entropy: {"pk": ONES, "qk": ONES, "base": 2, "axis": 1, "keepdims": True, "workers": 2},
    divergence.jensenshannon: {"p": ONES, "q": ONES, "base": 2, "axis": 1, "keepdims": True, "workers": 2},
    divergence.pairwise_js: {"x": ONES, "y": ONES, "workers": 2},
    divergence.kl_gradient: {"teacher": ONES, "student": ONES, "temperature": 2, "mask": [True, True], "workers": 2},
    divergence.kl_logits: {"a": ONES, "b": ONES, "temperature": 2, "mask": [True, True], "vocabulary": 2, "workers": 2},
    divergence.compare_logits: {
        "a": ONES,
        "b": ONES,
        "tokens": [0, 1],
        "mask": [True, True],
        "vocabulary": 2,
        "checks": True,
        "workers": 2,
    },
}


@pytest.mark.parametrize(("function", "name"), [(key, name) for key, names in ARGUMENTS.items() for name in names])
def test_a_masked_element_is_refused_in_every_argument(function, name):
    given = ARGUMENTS[function]
    masked = np.ma.array(given[name], mask=False, copy=True)
    assert str(function(**given | {name: masked})) == str(function(**given))
    masked.mask.flat[-1] = True
    for value in [masked, list(masked)] if masked.ndim == 2 else [masked]:
        with pytest.raises(ValueError, match=f"^{name} has masked elements"):
            function(**given | {name: value})


@pytest.mark.parametrize("function", ARGUMENTS)
def test_each_function_describes_itself_and_can_be_pickled(function):
    parameters = inspect.signature(function).parameters
    assert list(ARGUMENTS[function]) == [name for name in parameters if name != "nan_policy"]
    required = {name: ARGUMENTS[function][name] for name, it in parameters.items() if it.default is it.empty}
    assert str(function(**{name: it.default for name, it in parameters.items()} | required)) == str(
        function(**required)
    )
    assert function.__doc__ and pickle.loads(pickle.dumps(function)) is function


@pytest.mark.parametrize("base", [0, -2, np.nan])
def test_a_bad_base_is_refused(base):
    for function in (divergence.entropy, divergence.jensenshannon):
        with pytest.raises(ValueError, match="`base` must be a positive number"):
            function(P, Q, base)


def test_a_mask_is_found_however_it_is_wrapped():
    row = np.ma.array([1.0, 2.0], mask=[False, True])

    class Variable:
        def __array__(self, dtype=None, copy=None):
            return row

    for weights in ([[row], [row]], ([1, 2], row), Variable(), [Variable()]):
        with pytest.raises(ValueError, match="masked elements"):
            divergence.entropy(weights)
    with pytest.raises(ValueError, match="masked elements"):
        divergence.kl_logits(ONES, ONES, mask=[True, np.ma.array(True, mask=True)])


@pytest.mark.parametrize("bad", [[1, -1], [np.nan, 1], [np.inf, 1], [0, 0]], ids=str)
def test_bad_weights_are_value_errors(bad):
    for call in (divergence.entropy, divergence.jensenshannon, divergence.pairwise_js):
        with pytest.raises(ValueError):
            call([[1, 1], [1, 1]], [bad, bad])


def test_pairs():
    check(divergence.pairwise_js(P), distance.squareform(distance.pdist(P, "jensenshannon")))
    check(divergence.pairwise_js(P, Q[:3].astype("f")), distance.cdist(P, Q[:3].astype("f"), "jensenshannon"))


def log_softmax(logits, temperature=1):
    return scipy.special.log_softmax(logits.astype("d") / temperature, axis=-1)


@pytest.mark.parametrize("second", ["e", "f", "d", ml_dtypes.bfloat16])
@pytest.mark.parametrize("first", ["f", ">f8", ml_dtypes.bfloat16])
def test_logits(first, second):
    a, b = (P / 5).astype(first), (Q / 5).astype(second)[::-1]
    for temperature in (1, 2.5):
        p, q = log_softmax(a, temperature), log_softmax(b, temperature)
        exact = (np.exp(p) * (p - q)).sum(-1)
        np.testing.assert_allclose(divergence.kl_logits(a, b, temperature), exact, rtol=1e-6, equal_nan=False)
    assert divergence.kl_logits(a[0], a[0]) == 0


@pytest.mark.parametrize("width", [2, 10, 300])
@pytest.mark.parametrize("dtype", ["e", "f", "d", ml_dtypes.bfloat16])
def test_the_gradient(dtype, width):
    teacher, student, mask = (P[:, :width] / 5).astype("f"), (Q[:, :width] / 5).astype(dtype), np.arange(7) != 3
    p, q = log_softmax(teacher, 2), log_softmax(student, 2)
    student[3] = np.nan
    loss, gradient = divergence.kl_gradient(teacher, student, 2, mask)
    assert gradient.dtype == ("d" if dtype == "d" else "f")
    np.testing.assert_allclose(loss, (np.exp(p) * (p - q)).sum(-1) * mask, rtol=1e-6, equal_nan=False)
    np.testing.assert_allclose(gradient, (np.exp(q) - np.exp(p)) / 2 * mask[:, None], atol=5e-7, equal_nan=False)
    assert divergence.kl_gradient(teacher[0], student[0], 2)[0] == pytest.approx(loss[0], rel=1e-6)
    for args in ((teacher, student), (teacher, student[:, 1:]), (1, 1)):
        with pytest.raises(ValueError):
            divergence.kl_gradient(*args)


@pytest.mark.parametrize("dtype", "efd")
def test_logits_in_fortran_order(dtype):
    a, b = (P.T / 5).astype(dtype), (Q.T / 5).astype(dtype)
    p, q = log_softmax(a, 2), log_softmax(b, 2)
    for other in (b, b.copy("C")):
        exact = (np.exp(p) * (p - q)).sum(-1)
        np.testing.assert_allclose(divergence.kl_logits(a, other, 2), exact, rtol=1e-6, equal_nan=False)
    b[200, 3] = np.nan
    with pytest.raises(ValueError, match="at index 3 in row 200"):
        divergence.kl_logits(a, b)


def test_a_comparison():
    a, b, tokens = P[:6].reshape(2, 3, -1), (P + Q / 50)[:6].reshape(2, 3, -1), np.arange(6).reshape(2, 3)
    found, both = divergence.compare_logits(a, b, tokens), np.stack([a, b], -2)
    of_tokens = np.take_along_axis(log_softmax(both), tokens[..., None, None], -1)[..., 0]
    check(found.kl_divergence, divergence.kl_logits(a, b))
    check(found.log_sum_exps, scipy.special.logsumexp(both, -1))
    check(found.token_log_probabilities, of_tokens)
    assert np.array_equal(found.argmaxes, both.argmax(-1))
    assert found.same_top == pytest.approx(np.mean(a.argmax(-1) == b.argmax(-1)))
    assert found.perplexities == pytest.approx(np.exp(-of_tokens.mean((0, 1))))
    assert "Perplexity, base" in str(found) and divergence.compare_logits(a, b).perplexities is None
    for args in ((a, b[0]), (a, b, tokens - 1), (a, b, tokens + 2**32), (a, b, tokens / 2), (a, b * np.nan)):
        with pytest.raises(ValueError):
            divergence.compare_logits(*args)
