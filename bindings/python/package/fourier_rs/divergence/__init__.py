"""Entropy and divergences, of weights and of logits.

No epsilon is added, and a divergence is never negative. Weights that are negative, NaN, infinite or all 0 raise
``ValueError``, where SciPy gives NaN or infinity. So does any argument that has masked elements, in the sense of
``numpy.ma``.

``workers`` is the number of threads, as in ``fourier_rs.fft``, whose ``set_workers`` gives the default. It changes no
bit of a result.
"""

from .. import _native
from .._native import entropy, jensenshannon, kl_gradient, kl_logits, pairwise_js
from . import _arguments, _logits, _weights
from ._logits import LogitComparison, compare_logits

__all__ = ["LogitComparison", "compare_logits", "entropy", "jensenshannon", "kl_gradient", "kl_logits", "pairwise_js"]

# The compiled functions read NumPy's own arrays of real numbers as they are, and hand anything else to these.
_native.converters |= {
    "entropy": _weights.for_entropy,
    "jensenshannon": _weights.for_jensenshannon,
    "pairwise_js": _weights.for_pairwise_js,
    "kl_logits": _logits.for_kl_logits,
    "kl_gradient": _logits.for_kl_gradient,
    "single": _arguments.refuse_masked,
}
# A pickle of one then imports this module.
for _function in (entropy, jensenshannon, kl_gradient, kl_logits, pairwise_js):
    _function.__module__ = __name__
