"""Entropy and divergences, of weights and of logits.

No epsilon is added, and a divergence is never negative. Weights that are negative, NaN, infinite or all 0 raise
``ValueError``, where SciPy gives NaN or infinity. So does any argument that has masked elements, in the sense of
``numpy.ma``.

``workers`` is the number of threads, as in ``fourier_rs.fft``, whose ``set_workers`` gives the default. It changes no
bit of a result.
"""

from ._logits import LogitComparison, compare_logits, kl_gradient, kl_logits
from ._weights import entropy, jensenshannon, pairwise_js

__all__ = ["LogitComparison", "compare_logits", "entropy", "jensenshannon", "kl_gradient", "kl_logits", "pairwise_js"]
