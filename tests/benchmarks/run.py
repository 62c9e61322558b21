"""Time our algorithms against their peers, or measure how they scale.

python tests/benchmarks/run.py [--scaling] [words from the names of the rows to run]
"""

import argparse
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from statistics import median
from time import perf_counter, sleep

from workloads import WORKLOADS

from helpers.core.chunks import QUIET_VARIABLE

ROUNDS = 5


def timed(function):
    start = perf_counter()
    answer = function()
    return perf_counter() - start, answer


def race(name):
    """After a warm-up that checks the answers, ours and the peers in turn."""
    target, make = WORKLOADS[name]
    workload = make(1)
    answer, warm = workload.ours(), {}
    for peer, function in workload.peers.items():
        warm[peer], theirs = timed(function)
        if not workload.agree(answer, theirs):
            sys.exit(f"{name}: the answer differs from that of {peer}.")
    contenders = {p: f for p, f in workload.peers.items() if warm[p] < 3 * min(warm.values()) + 0.1}
    times = {who: [] for who in ("ours", *contenders)}
    for _ in range(ROUNDS):
        for who, function in {"ours": workload.ours, **contenders}.items():
            sleep(0.2)  # Lets the last library's spinning threads go to sleep.
            repeats = 100 if "Iris" in name else 1
            times[who].append(median(timed(function)[0] for _ in range(repeats)))
    ours, peer = median(times.pop("ours")), min(times, key=lambda who: median(times[who]))
    ratio = median(times[peer]) / ours
    verdict = f"{target:.2g}×" + ("" if ratio >= target else ", **missed**")
    return f"{shown(ours)} | {shown(median(times[peer]))} | {peer} | {ratio:.3g}× | {verdict}"


def footprint(name, scale):
    """Our time, and the peak memory of a fresh process that also makes the data."""
    import resource

    WORKLOADS[name][1](1).ours()  # Loads the compiled loops.
    seconds, _ = timed(WORKLOADS[name][1](scale).ours)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return f"{shown(seconds)} | {peak / (1e6 if sys.platform == 'darwin' else 1e3):,.0f} MB"


def scaling(name):
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        return " | ".join(pool.map(footprint, [name, name], [1, 10]))


def shown(seconds):
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--scaling", action="store_true", help="time and memory at 1 and 10 times the size"
    )
    parser.add_argument("words", nargs="*")
    options = parser.parse_args()
    os.environ[QUIET_VARIABLE] = "1"
    names = [name for name in WORKLOADS if all(word in name for word in options.words)]
    columns = ["ours", "fastest peer", "which", "ratio", "target"]
    if options.scaling:
        names = [name for name in names if "Iris" not in name and "30 ×" not in name]
        columns = ["time", "memory", "time at 10×", "memory at 10×"]
    print(f"| workload | {' | '.join(columns)} |\n|---|{'---|' * len(columns)}")
    for name in names:
        print(f"| {name} | {(scaling if options.scaling else race)(name)} |", flush=True)


if __name__ == "__main__":
    main()
