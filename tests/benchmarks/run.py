"""Time our algorithms against their peers: on Adult, and on shapes that are drawn from a seed.

python tests/benchmarks/run.py [--seed N] [words from the names of the rows to run]
"""

import argparse
import os
import sys
from statistics import geometric_mean, median
from time import perf_counter, sleep

from adult_workloads import adult_workloads, textbook_workloads
from drawn_workloads import drawn_workloads

from helpers.core.chunks import QUIET_VARIABLE

ROUNDS = 3
SHORTEST_ROUND = 0.03  # Seconds. Quicker work is repeated until it has taken this long.
SLOW = 2  # A peer that takes this many seconds is timed only once.
WORTH_DOUBLING = 0.02  # Where a peer fits a model more slowly, the target is 2×. Elsewhere 1×.


def timed(function):
    start = perf_counter()
    answer = function()
    return perf_counter() - start, answer


def one_round(function):
    sleep(0.12)  # Lets the last library's spinning threads go to sleep.
    times = []
    while sum(times) < SHORTEST_ROUND:
        times.append(timed(function)[0])
    return median(times)


def race(workload):
    """Our time, the fastest peer, and all peers' times. A first run checks the answers."""
    answer, first = workload.ours(), {}
    for peer, function in workload.peers.items():
        first[peer], theirs = timed(function)
        if not workload.agree(answer, theirs):
            sys.exit(f"{workload.name}: the answer differs from that of {peer}.")
    close = min(SLOW, 2 * min(first.values()) + 0.1)
    racers = {"ours": workload.ours} | {p: workload.peers[p] for p in first if first[p] < close}
    rounds = [{who: one_round(work) for who, work in racers.items()} for _ in range(ROUNDS)]
    times = first | {who: median(each[who] for each in rounds) for who in racers}
    ours, peer = times.pop("ours"), min(times, key=times.get)
    return ours, peer, times


def shown(seconds):
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def report(title, workloads, words):
    print(f"\n| {title} | ours | fastest peer | which | ratio |\n|---|---|---|---|---|")
    ratios, misses = {}, 0
    for workload in workloads:
        if all(word in workload.name for word in words):
            ours, peer, times = race(workload)
            theirs = times[peer]
            ratio = ratios[workload.name] = theirs / ours
            target = 2 if workload.fits_a_model and theirs > WORTH_DOUBLING else 1
            misses += ratio < target
            verdict = f"{ratio:.3g}×" + (f", **under {target}×**" if ratio < target else "")
            if peer.startswith("faiss"):  # It is optional, and does not measure in float64.
                verdict += f" (scikit-learn: {times['scikit-learn brute'] / ours:.2g}×)"
            print(
                f"| {workload.name} | {shown(ours)} | {shown(theirs)} | {peer} | {verdict} |",
                flush=True,
            )
    if ratios:
        worst = min(ratios, key=ratios.get)
        print(
            f"\nGeometric mean {geometric_mean(ratios.values()):.2f}×. Of {len(ratios)} rows, "
            f"{misses} miss their target. The worst has {ratios[worst]:.2f}×: {worst}."
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=2031, help="of the drawn shapes")
    parser.add_argument("--drawn-only", action="store_true", help="leave out the Adult rows")
    parser.add_argument("words", nargs="*")
    options = parser.parse_args()
    os.environ[QUIET_VARIABLE] = "1"
    report(f"seed {options.seed}", drawn_workloads(options.seed), options.words)
    if not options.drawn_only:
        report("Adult", adult_workloads(), options.words)
        report("the two layers", textbook_workloads(), options.words)


if __name__ == "__main__":
    main()
