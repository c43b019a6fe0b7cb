"""Entropy and divergences, of weights and of logits.

No epsilon is added, and a divergence is never negative. Weights that are negative, NaN, infinite or all 0 raise
``ValueError``, where SciPy gives NaN or infinity. So does any argument that has masked elements, in the sense of
``numpy.ma``. Each call runs on one thread, and releases the GIL.
"""

from ._logits import LogitComparison, compare_logits, kl_logits
from ._weights import entropy, jensenshannon, pairwise_js

__all__ = ["LogitComparison", "compare_logits", "entropy", "jensenshannon", "kl_logits", "pairwise_js"]
