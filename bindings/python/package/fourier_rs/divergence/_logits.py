"""Logits, such as a language model's: how they are made plain, and the comparison of two sets."""

from __future__ import annotations

import dataclasses
import operator

import numpy as np
from numpy.typing import ArrayLike

from .. import _native
from .._arrays import Array, packed
from ._arguments import reals, refuse_masked, unmasked

#: Both arrays, the number of their columns that count, and which rows do, if not all.
Plain = tuple[Array, Array, int, Array | None]


def _stored(x: ArrayLike, name: str) -> Array:
    return reals(unmasked(x, name, "leave out rows with mask=, and fill impossible outcomes with -inf"))


def _logits(a: ArrayLike, b: ArrayLike, vocabulary: int | None) -> tuple[Array, Array, int]:
    """Both arrays, and the number of their columns that count."""
    refuse_masked("vocabulary", vocabulary)
    first, second = _stored(a, "a"), _stored(b, "b")
    if first.shape[:-1] != second.shape[:-1] or not first.ndim or not second.ndim:
        raise ValueError(f"the logits must have the same shape, with an axis, not {first.shape} and {second.shape}")
    narrower = min(first.shape[-1], second.shape[-1])
    if vocabulary is None:
        if first.shape != second.shape:
            raise ValueError(
                f"a has rows of {first.shape[-1]} logits, and b of {second.shape[-1]}; if the rest is padding, pass "
                f"vocabulary={narrower}, or the number of real tokens"
            )
        return first, second, narrower
    if not 1 <= (vocabulary := operator.index(vocabulary)) <= narrower:
        raise ValueError(f"vocabulary must be from 1 to the {narrower} logits that both rows have, not {vocabulary}")
    return first, second, vocabulary


def _kept(mask: ArrayLike | None, shape: tuple[int, ...]) -> Array | None:
    if mask is None:
        return None
    array = unmasked(mask, "mask", "fill them with False")
    if array.shape != shape:
        raise ValueError(f"mask must have the shape {shape}, with a value for each row, not {array.shape}")
    keep = array == 1
    # A mask that is added to scores has 0 for what counts, so taking any other number as true would invert it.
    if not np.all(keep | (array == 0)):
        raise ValueError("mask must hold only True and False, or 1 and 0")
    return packed(keep)


def _labelled(
    tokens: ArrayLike, keep: Array | None, shape: tuple[int, ...], vocabulary: int
) -> tuple[Array, Array | None]:
    """The tokens as ``uint32``, and which rows count once those that are labelled -100 are left out too."""
    labels = unmasked(tokens, "tokens", "fill them with -100")
    if labels.shape != shape or (labels.size and labels.dtype.kind not in "iu"):
        raise ValueError(f"tokens must be integers of shape {shape}, not {labels.dtype} of {labels.shape}")
    if not np.all(labelled := labels != _native.IGNORED_LABEL):
        keep = packed(labelled if keep is None else labelled & keep)
    kept = labels if keep is None else labels[keep]
    if (outside := kept[(kept < 0) | (kept >= vocabulary)]).size:
        raise ValueError(f"token {outside[0]} is outside the vocabulary of {vocabulary}")
    return packed(labels, np.uint32), keep


def for_kl_logits(a: ArrayLike, b: ArrayLike, mask: ArrayLike | None, vocabulary: int | None) -> Plain:
    first, second, vocabulary = _logits(a, b, vocabulary)
    return first, second, vocabulary, _kept(mask, first.shape[:-1])


def for_kl_gradient(teacher: ArrayLike, student: ArrayLike, mask: ArrayLike | None, _: None) -> Plain:
    first, second = _stored(teacher, "teacher"), _stored(student, "student")
    if first.shape != second.shape:
        raise ValueError(f"the logits must have the same shape, not {first.shape} and {second.shape}")
    return for_kl_logits(first, second, mask, None)


@dataclasses.dataclass(frozen=True, eq=False)
class LogitComparison:
    """What ``compare_logits`` found. It prints as the table of ``llama-perplexity --kl-divergence``'s statistics.

    The arrays have the logits' leading axes. A further axis of 2, or a pair, is for the base and then the other.
    A row that is left out has NaN in them, or -1 in ``argmaxes``, and no part in any statistic. What needs tokens is
    ``None`` without them, and every statistic is ``None`` if no row counts.
    """

    kl_divergence: Array
    log_sum_exps: Array
    argmaxes: Array
    token_log_probabilities: Array | None
    #: The share of the rows whose top tokens agree.
    same_top: float | None
    perplexities: tuple[float, float] | None
    #: The other's over the base's.
    perplexity_ratio: float | None
    table: str = dataclasses.field(repr=False)
    #: The number of rows that count.
    rows: int = 0
    mean_kl_divergence: float | None = None

    def __str__(self) -> str:
        return self.table


def compare_logits(
    a: ArrayLike,
    b: ArrayLike,
    tokens: ArrayLike | None = None,
    *,
    mask: ArrayLike | None = None,
    vocabulary: int | None = None,
    checks: bool = True,
    workers: int | None = None,
) -> LogitComparison:
    """Judges the logits ``b``, such as a quantised model's, against the base ``a``, in one trip through memory.

    They, ``mask`` and ``vocabulary`` are as for ``kl_logits``. ``tokens`` has the outcome that each row should have
    predicted, or -100 to leave the row out, as in PyTorch. Its last axis runs along a sequence.

    Unless ``checks`` is false, two mistakes raise ``ValueError``: tokens that look padded when nothing says which rows
    to leave out, and tokens that look like the model's inputs and not its targets.
    """
    refuse_masked("checks", checks)
    first, second, vocabulary, keep = for_kl_logits(a, b, mask, vocabulary)
    shape, labels = first.shape[:-1], None
    if tokens is not None:
        labels, keep = _labelled(tokens, keep, shape, vocabulary)
    pairs = (*shape, 2)
    arrays = np.empty(shape), np.empty(pairs), np.empty(pairs, np.int64), None if labels is None else np.empty(pairs)
    statistics = _native.compare_logits((first, second, vocabulary, keep), labels, bool(checks), workers, arrays)
    return LogitComparison(*arrays, **statistics)
