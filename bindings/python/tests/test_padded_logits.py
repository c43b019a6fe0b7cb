"""Rows and columns of logits that are left out, and the two mistakes that ``compare_logits`` refuses."""

import ml_dtypes
import numpy as np
import pytest
from fourier_rs.divergence import compare_logits, kl_logits

A, B = np.array([[0, 1, 2], [0, 0, 9.0]]), np.array([[2, 1, 0], [9, 0, 0.0]])


@pytest.mark.parametrize("padding", [B[1], -np.inf, np.nan], ids=str)
@pytest.mark.parametrize(
    ("tokens", "mask"),
    [([2, -100], None), ([2, 0], [True, False]), ([2, 77], [1, 0]), ([2, -100], [1.0, 1.0])],
    ids=str,
)
def test_a_row_that_is_left_out_is_not_read(tokens, mask, padding):
    b = B.copy()
    b[1] = padding
    found = compare_logits(A, b, tokens, mask=mask)
    assert (found.rows, found.same_top) == (1, 0)
    assert found.mean_kl_divergence == found.kl_divergence[0] == pytest.approx(1.1504208)
    assert found.perplexities == pytest.approx((1.5032147, 11.1073379))
    assert found.argmaxes.tolist() == [[2, 0], [-1, -1]]
    for array in (found.kl_divergence, found.log_sum_exps, found.token_log_probabilities):
        assert np.isfinite(array[0]).all() and np.isnan(array[1]).all()
    np.testing.assert_array_equal(kl_logits(A, b, mask=[True, False]), found.kl_divergence)


def test_a_padded_batch_gives_what_its_real_rows_do():
    rng = np.random.default_rng(1)
    a, b = rng.normal(size=(3, 20, 50)).astype("f"), rng.normal(size=(3, 20, 64)).astype(ml_dtypes.bfloat16)
    tokens, mask = rng.integers(48, size=(20, 3)).T, (np.arange(20)[:, None] < [20, 7, 0]).T
    expected = compare_logits(a[mask][:, :48], b[mask][:, :48], tokens[mask])
    assert expected.rows == 27
    assert str(compare_logits(a, b, tokens, mask=mask, vocabulary=48)) == str(expected)
    assert str(compare_logits(a, b, np.where(mask, tokens, -100), vocabulary=48)) == str(expected)


def test_no_rows_have_no_mean():
    for found in (
        compare_logits(A, B, [-100, -100]),
        compare_logits(A, B, mask=[0, 0]),
        compare_logits(A[0], B[0], -100),
    ):
        assert found.rows == 0 and np.isnan(found.kl_divergence).all()
        assert found.mean_kl_divergence is found.same_top is found.perplexities is found.perplexity_ratio is None


def test_only_the_vocabulary_s_columns_count():
    assert kl_logits([0, 1, 2, -9], [2, 1, 0], vocabulary=3) == pytest.approx(1.1504207652, rel=1e-10)
    assert kl_logits([0, 1, 2], [2, 1, 0, np.nan], vocabulary=3) == pytest.approx(1.1504207652, rel=1e-10)
    for vocabulary in (None, 0, -1, 4, 2**70):
        with pytest.raises(ValueError, match="vocabulary"):
            kl_logits([0, 1, 2, -9], [2, 1, 0], vocabulary=vocabulary)
    with pytest.raises(ValueError, match="token 2 is outside the vocabulary of 2"):
        compare_logits(A, B, [2, 0], vocabulary=2)


@pytest.mark.parametrize(
    "mask", [True, [True], [[True, False]], [0, -np.inf], [1, np.nan], [1, 2], ["1", "0"]], ids=str
)
def test_a_doubtful_mask_is_refused(mask):
    with pytest.raises(ValueError, match="mask must"):
        kl_logits(A, B, mask=mask)


def predicting(tops, tokens, **kwargs):
    logits = np.eye(5)[tops]
    return compare_logits(logits, logits, tokens, **kwargs)


def test_padding_that_nothing_names_is_refused():
    tokens = np.arange(24).reshape(2, 12) % 4
    tokens[0, 10:] = tokens[1, 5:] = 4
    assert predicting(tokens, tokens).rows == 24
    tokens[1, 4] = 4
    with pytest.raises(ValueError, match="sequence 1 ends with 8 of the token 4.*mask="):
        predicting(tokens, tokens)
    with pytest.raises(ValueError, match="sequence 1 begins with 8"):
        predicting(tokens[:, ::-1], tokens[:, ::-1])
    assert predicting(tokens, tokens, checks=False).rows == 24
    assert predicting(tokens, tokens, mask=tokens != 4).rows == 14
    assert predicting(tokens, np.where(tokens == 4, -100, tokens)).rows == 14
    # Now it is used in the text too, as a space is in indented code.
    tokens[0, 5] = 4
    assert predicting(tokens, tokens).rows == 24


def test_inputs_that_are_taken_for_targets_are_refused():
    text = np.arange(24).reshape(2, 12) % 4
    inputs, targets = text[:, :-1], text[:, 1:]
    with pytest.raises(ValueError, match=r"on 20 rows, and its own on 0.*tokens\[\.\.\., 1:\]"):
        predicting(targets, inputs)
    assert predicting(targets, inputs, checks=False).rows == predicting(targets, targets).rows == 22
    assert predicting(targets, inputs, mask=np.arange(22).reshape(2, 11) > 0).rows == 21
