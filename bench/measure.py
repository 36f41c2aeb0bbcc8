"""Timing, and the lines of the report."""

import json
import time
from collections.abc import Callable, Sequence
from statistics import quantiles

from evals.labelled import HELD_OUT

REQUESTS: list[str] = [json.loads(line)["text"] for line in HELD_OUT.read_text("utf-8").splitlines()]


def seconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def p95(samples: Sequence[float]) -> float:
    return quantiles(samples, n=20, method="inclusive")[-1]


def report(
    measure: str, value: float, unit: str = "", target: float | None = None, least: float | None = None
) -> None:
    verdict = "" if target is None else f"{'met' if value <= target else 'MISSED'}: {target:g} or less"
    if least is not None:
        verdict = f"{'met' if value >= least else 'MISSED'}: {least:g} or more"
    print(f"{measure:<62}{value:>9,.2f} {unit:<3} {verdict}", flush=True)
