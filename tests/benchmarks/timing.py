"""Shared by the benchmarks. They report ratios beside a peer measured in the same run, and assert nothing."""

import time
from statistics import median


def milliseconds(action):
    start = time.perf_counter()
    action()
    return (time.perf_counter() - start) * 1000


def medians_in_turn(measurements, rounds):
    """Alternates between them, so that a busy moment falls on all alike. The first round only warms up."""
    samples = [{name: measure() for name, measure in measurements.items()} for _ in range(rounds + 1)][1:]
    return {name: median(sample[name] for sample in samples) for name in measurements}


def megabytes(pid, field="VmRSS"):
    with open(f"/proc/{pid}/status") as status:
        return next(int(line.split()[1]) for line in status if line.startswith(field)) * 1024 / 1e6
