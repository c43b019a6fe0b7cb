"""Races ``fourier_rs`` against other Python libraries on one thread, as ``cargo xtask python-bench`` asks.

It reads its order as JSON, leaves a record in the format of ``docs/records.md``, and prints that record's path. Each
contender makes a new array for its result, as people's calls do.
"""

import os

os.environ["MKL_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import json
import platform
import subprocess
import sys
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

import fixed
import jobs
import numpy as np
import transforms
from arrays import Drawn
from contenders import Contenders
from turns import Job, raced

DTYPES = {"f32": np.float32, "f64": np.float64}

#: A heat of a record, and what makes the job of each of its cases.
Heat = tuple[dict[str, Any], list[Callable[[], Job]]]


def drawn_job(label: str, dtype: type, contenders: Contenders) -> Job:
    case = Drawn.of(label, dtype)
    return jobs.KINDS.get(case.work, transforms.drawn)(case, contenders)


def heats(order: dict[str, Any], contenders: Contenders) -> Iterator[Heat]:
    for heat in order["drawn"]:
        cases = [partial(drawn_job, label, DTYPES[heat["precision"]], contenders) for label in heat["cases"]]
        yield heat | {"unit": "microseconds_per_call", "drawn": True}, cases
    for name in order["fixed"]:
        suite = name.replace("-", " ")
        unit = "microseconds_per_call" if suite.endswith(("call", "lengths")) else "nanoseconds_per_point"
        chosen = fixed.SUITES[suite][:: 3 if order["is_sample"] else 1]
        for precision in order["precisions"]:
            cases = [partial(case.job, DTYPES[precision], contenders) for case in chosen]
            yield {"suite": suite, "precision": precision, "timed": "from Python", "unit": unit}, cases


def setting(contenders: Contenders) -> dict[str, Any]:
    processors = Path("/proc/cpuinfo").read_text().splitlines() if sys.platform == "linux" else []
    models = [line.partition(": ")[2] for line in processors if line.startswith("model name")]
    return {
        "cpu": models[0] if models else platform.processor(),
        "threads": os.cpu_count(),
        "isa": "everyone uses their widest vectors",
        "gpu": None,
        "libraries": contenders.versions | {"Python": platform.python_version(), "NumPy": np.__version__},
        "notes": [f"Not racing {name}, which did not install." for name in contenders.absent],
    }


def main(order: dict[str, Any]) -> None:
    contenders, started = Contenders(order["peers"], order["earlier"]), datetime.now(UTC)
    described = subprocess.run(["git", "describe", "--always", "--dirty"], capture_output=True, text=True, check=False)
    record: dict[str, Any] = {
        "version": 1,
        "started": f"{started:%Y-%m-%dT%H:%M:%SZ}",
        "task": "python-bench",
        "arguments": order["arguments"],
        "seed": order["seed"],
        "commit": described.stdout.strip() or None,
        "finished": False,
        "setting": setting(contenders),
        "heats": [],
    }
    path, is_right = Path(order["folder"], f"python-{started:%Y-%m-%dT%H%M%SZ}.json"), True
    path.parent.mkdir(parents=True, exist_ok=True)
    for heat, cases in heats(order, contenders):
        print(f"Racing {heat['suite']}, {heat['timed']}, in {heat['precision']}.", file=sys.stderr)
        results = [raced(job(), contenders) for job in cases]
        entrants = [it for it in contenders.entrants if any(it["name"] in case["outcomes"] for case in results)]
        for case in results:
            is_right &= not any("wrong" in outcome for outcome in case["outcomes"].values())
            other = {"cannot_run": "it is entered for other kinds of call"}
            case["outcomes"] = [case["outcomes"].get(entrant["name"], other) for entrant in entrants]
        record["heats"].append(heat | {"one_job": False, "contenders": entrants, "cases": results})
        path.write_text(json.dumps(record))
    path.write_text(json.dumps(record | {"finished": True}))
    print(path)
    sys.exit(not is_right)


if __name__ == "__main__":
    main(json.load(sys.stdin))
