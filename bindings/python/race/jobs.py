"""Whole jobs and divergences, by each library's own function or by the few lines that its users write."""

from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import Any

import numpy as np
import scipy.fft
import scipy.signal
import scipy.spatial.distance
import scipy.special
import scipy.stats
from arrays import Drawn, sides, widened
from contenders import ON_OURS, Contenders
from turns import Call, Job

#: No direct sum is tried on a longer kernel: it would lose, and take seconds to.
MOST_DIRECT_TAPS = 1024

Ways = dict[str, list[Call] | str]


def _ours(contenders: Contenders, path: str, *arguments: object, **keywords: object) -> Ways:
    module, function = path.split(".")
    return {
        name: [partial(getattr(it, function), *arguments, **keywords)] for name, it in contenders.ours(module).items()
    }


def _with_back_end(contenders: Contenders, calls: list[Call]) -> Ways:
    back_end = scipy.fft.set_backend(contenders.ours("fft")["ours"])

    def on_ours(call: Call) -> np.ndarray:
        with back_end:
            return call()

    return {ON_OURS: [partial(on_ours, call) for call in calls]}


def convolution(case: Drawn, contenders: Contenders) -> Job:
    taps, is_line = sides(case.words["taps"]), len(case.shape) == 1
    x, kernel = case.placed(case.uniform(case.shape)), case.uniform(taps)
    mode = case.words.get("mode", "full" if is_line else "valid")
    by_transform: list[Call] = [
        partial(it, x, kernel, mode) for it in (scipy.signal.fftconvolve, scipy.signal.oaconvolve)
    ]
    ways = _ours(contenders, "signal.fftconvolve", x, kernel, mode) | _with_back_end(contenders, by_transform)
    # A direct sum of 16-bit integers would wrap round.
    is_float = x.dtype.kind == "f"
    ways["SciPy"] = by_transform + ([partial(scipy.signal.convolve, x, kernel, mode)] if is_float else [])
    if is_line and taps[0] <= MOST_DIRECT_TAPS:
        ways["NumPy"] = [partial(np.convolve, x, kernel if is_float else kernel.astype(float), mode)]
    return Job(case.label, taps, 1, x, scipy.signal.fftconvolve(widened(x), widened(kernel), mode), ways)


def frames(case: Drawn, contenders: Contenders) -> Job:
    (n,), hop = case.shape, int(case.words["hop"])
    x, window = case.placed(case.uniform(((case.rows - 1) * hop + n,))), scipy.signal.get_window("hann", n)

    def by_hand(x: np.ndarray, window: np.ndarray) -> np.ndarray:
        return scipy.fft.rfft(np.lib.stride_tricks.sliding_window_view(x, n)[::hop] * window).T

    keywords, plain = {"n_fft": n, "hop_length": hop, "center": False}, partial(by_hand, x, window.astype(x.dtype))
    ways = _ours(contenders, "signal.stft", x, **keywords) | _with_back_end(contenders, [plain]) | {"SciPy": [plain]}
    if librosa := contenders.peers.get("librosa"):
        ways["librosa"] = [partial(librosa.stft, x, **keywords)]
    return Job(case.label, case.shape, case.rows, x, by_hand(widened(x), window), ways)


def resampling(case: Drawn, contenders: Contenders) -> Job:
    x, to = case.placed(case.uniform(case.with_rows(case.shape))), int(case.words["to"])
    keywords = {} if case.rows == 1 or case.is_down() else {"axis": 1}
    theirs = partial(scipy.signal.resample, x, to, **keywords)
    ways = _ours(contenders, "signal.resample", x, to, **keywords) | _with_back_end(contenders, [theirs])
    exact = scipy.signal.resample(widened(x), to, **keywords)
    return Job(case.label, case.shape, case.rows, x, exact, ways | {"SciPy": [theirs]})


def _scaled(x: np.ndarray, axis: int) -> np.ndarray:
    return x / x.sum(axis, keepdims=True)


def _entropy(p: np.ndarray, q: np.ndarray | None = None, axis: int = 0) -> np.ndarray:
    p = _scaled(p, axis)
    return -(p * np.log(p)).sum(axis) if q is None else (p * np.log(p / _scaled(q, axis))).sum(axis)


def _js(p: np.ndarray, q: np.ndarray, axis: int = 0) -> np.ndarray:
    p, q = _scaled(p, axis), _scaled(q, axis)
    mean = (p + q) / 2
    return np.sqrt(abs((p * np.log(p / mean) + q * np.log(q / mean)).sum(axis)) / 2)


def _log_softmax(x: np.ndarray, axis: int) -> np.ndarray:
    x = x - x.max(axis, keepdims=True)
    return x - np.log(np.exp(x).sum(axis, keepdims=True))


def _kl_logits(a: np.ndarray, b: np.ndarray, log_softmax: Callable[..., np.ndarray] = _log_softmax) -> np.ndarray:
    a, b = log_softmax(a, -1), log_softmax(b, -1)
    return (np.exp(a) * (a - b)).sum(-1)


def _pairs(x: np.ndarray) -> np.ndarray:
    return _js(x[:, None], x[None], -1)


def _scipy_pairs(x: np.ndarray) -> np.ndarray:
    return scipy.spatial.distance.squareform(scipy.spatial.distance.pdist(x, "jensenshannon"))


#: For each measure: its arrays, our function, SciPy's, and plain NumPy's.
MEASURES: dict[str, tuple[int, str, Callable[..., Any], Callable[..., Any]]] = {
    "kl": (2, "entropy", scipy.stats.entropy, _entropy),
    "scaled-kl": (2, "entropy", scipy.stats.entropy, _entropy),
    "entropy": (1, "entropy", scipy.stats.entropy, _entropy),
    "js": (2, "jensenshannon", scipy.spatial.distance.jensenshannon, _js),
    "logits": (2, "kl_logits", partial(_kl_logits, log_softmax=scipy.special.log_softmax), _kl_logits),
    "js-pairs": (1, "pairwise_js", _scipy_pairs, _pairs),
}


def _by_torch(torch: ModuleType, work: str, arrays: list[np.ndarray], axis: int) -> list[Call]:
    """Its fused functions and the plain formulas, on tensors that share the arrays' memory."""
    tensors, kl_div = [torch.from_numpy(x) for x in arrays], torch.nn.functional.kl_div

    def scaled(axis: int) -> list[Any]:
        return [x / x.sum(axis, keepdim=True) for x in tensors]

    def plain_kl(p: Any, q: Any) -> Any:  # noqa: ANN401
        return p * (p / q).log()

    def fused_kl(p: Any, q: Any) -> Any:  # noqa: ANN401
        return kl_div(q.log(), p, reduction="none")

    def entropy(term: Callable[..., Any]) -> np.ndarray:
        return term(*scaled(axis)).sum(axis).numpy()

    def js(term: Callable[..., Any]) -> np.ndarray:
        along = -1 if work == "js-pairs" else axis
        p, q = scaled(axis) if work == "js" else ((x := scaled(-1)[0])[:, None], x[None])
        mean = (p + q) / 2
        return ((term(p, mean) + term(q, mean)).sum(along).abs() / 2).sqrt().numpy()

    def logits(term: Callable[..., Any]) -> np.ndarray:
        return term(*((x if x.is_floating_point() else x.double()).log_softmax(-1) for x in tensors)).sum(-1).numpy()

    if work == "logits":
        terms = (lambda a, b: a.exp() * (a - b)), (lambda a, b: kl_div(b, a, reduction="none", log_target=True))
        return [partial(logits, term) for term in terms]
    if work == "entropy":
        return [partial(entropy, term) for term in (torch.special.entr, lambda p: -p * p.log())]
    return [partial(js if work.startswith("js") else entropy, term) for term in (plain_kl, fused_kl)]


def divergence(case: Drawn, contenders: Contenders) -> Job:
    (count, ours, scipys, plain), is_logits = MEASURES[case.work], case.work == "logits"
    shape = (case.rows, *case.shape) if case.work == "js-pairs" else case.with_rows(case.shape)
    arrays = [case.placed(case.uniform(shape, *((-8, 8) if is_logits else (1e-6, 1)))) for _ in range(count)]
    has_axis = case.rows > 1 and not (case.is_down() or is_logits or case.work == "js-pairs")
    keywords = {"axis": 1} if has_axis else {}
    ways = _ours(contenders, f"divergence.{ours}", *arrays, **keywords)
    ways |= {"SciPy": [partial(scipys, *arrays, **keywords)], "NumPy": [partial(plain, *arrays, **keywords)]}
    if torch := contenders.peers.get("PyTorch"):
        ways["PyTorch"] = _by_torch(torch, case.work, arrays, keywords.get("axis", 0))
    exact = np.asarray(plain(*map(widened, arrays), **keywords))
    return Job(case.label, case.shape, case.rows, arrays[0], exact, ways, is_divergence=True)


KINDS = {"convolve": convolution, "frames": frames, "resample": resampling} | dict.fromkeys(MEASURES, divergence)
