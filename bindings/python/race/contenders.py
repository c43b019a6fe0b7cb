"""Who races: our package, perhaps that of another commit, and the peers that are installed."""

import sys
from importlib import import_module, metadata, util
from pathlib import Path
from types import ModuleType

#: The package of each peer, and its module. librosa is entered only for frames, and PyTorch for divergences.
PEERS = {
    "SciPy": ("scipy", "scipy.fft"),
    "NumPy": ("numpy", "numpy.fft"),
    "librosa": ("librosa", "librosa"),
    "ducc0": ("ducc0", "ducc0.fft"),
    # MKL has FFTW's symbols too, so pyFFTW must have found its own before that is loaded.
    "pyFFTW": ("pyfftw", "pyfftw.interfaces.scipy_fft"),
    "mkl_fft": ("mkl_fft", "mkl_fft.interfaces.scipy_fft"),
    "PyTorch": ("torch", "torch"),
}

#: SciPy's or librosa's whole job on our transforms, which a user can have in place of our own function.
ON_OURS = "SciPy on ours"


class Contenders:
    def __init__(self, wanted: list[str], earlier: str | None) -> None:
        #: The name of each package of ours, by its name in the race.
        self.packages = {"ours": "fourier_rs"}
        self.entrants = [{"name": "ours", "side": "ours"}]
        found = {name: _loaded(name) for name in PEERS if name in wanted or not wanted}
        self.peers = {name: module for name, module in found.items() if module}
        self.absent = [name for name in found if name not in self.peers]
        self.versions = {name: metadata.version(PEERS[name][0]) for name in self.peers}
        self.versions["ours"] = metadata.version("fourier-rs")
        names = [*self.peers, ON_OURS] if "SciPy" in self.peers else self.peers
        self.entrants += [{"name": name, "side": "peer"} for name in names]
        if earlier:
            commit = Path(earlier).parent.name
            self.packages[f"ours at {commit}"] = _imported_apart(Path(earlier, "fourier_rs"))
            self.entrants.append({"name": f"ours at {commit}", "side": "ours", "commit": commit})

    def ours(self, module: str) -> dict[str, ModuleType]:
        """This module of each package of ours."""
        return {name: import_module(f"{package}.{module}") for name, package in self.packages.items()}

    def of_transforms(self) -> dict[str, ModuleType]:
        """The peers that have SciPy's or NumPy's transforms."""
        return {name: module for name, module in self.peers.items() if name not in ("librosa", "PyTorch")}


def _loaded(name: str) -> ModuleType | None:
    try:
        module = import_module(PEERS[name][1])
    except ImportError:
        return None
    if name == "pyFFTW":
        pyfftw = import_module("pyfftw")
        pyfftw.config.PLANNER_EFFORT = "FFTW_MEASURE"
        pyfftw.interfaces.cache.enable()
        pyfftw.interfaces.cache.set_keepalive_time(10)
    return module


def _imported_apart(folder: Path) -> str:
    """Imports another copy of our package, and returns the name that it gets."""
    spec = util.spec_from_file_location("earlier_fourier_rs", folder / "__init__.py")
    assert spec and spec.loader
    sys.modules[spec.name] = util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[spec.name])
    return spec.name
