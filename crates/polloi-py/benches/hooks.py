"""Times a shot with a hook that reads and changes every agent on each step, against one with none.

`cargo xtask bench hooks` runs this with the wheel, in a folder that has `blocks.csv`.
"""

import dataclasses
import statistics
import time
from pathlib import Path

import polloi

STEPS = 120
ROUNDS = 7


#: Every value that is written differs from the last, so all of them reach the cache's log.
SCRIPT = """
def goals(simulation):
    goals = simulation.goals()
    goals[:, 0] = simulation.positions()[:, 0] + 0.001 * simulation.frame
    simulation.set_goals(goals)


def speeds(simulation):
    simulation.set_speeds(1.3 + 1e-4 * simulation.positions()[:, 2])


def variable(simulation):
    simulation.set_variable("depth", simulation.positions()[:, 2])
"""


def seconds(shot: polloi.Shot) -> float:
    began = time.perf_counter()
    polloi.simulate(shot, "hooks.polloi")
    return time.perf_counter() - began


def main() -> None:
    Path("hooks.py").write_text(SCRIPT)
    print(f"\n{STEPS} steps on every core, the cache included; medians of {ROUNDS} rounds\n")
    print("| Reads positions, and writes | No hook | Hook | Adds | Least to greatest |")
    print("|---|---|---|---|---|")

    for hook, rules in ("goals", None), ("speeds", None), ("variable", "remember depth = 0"):
        plain = polloi.Shot(
            fps=10,
            frames=(0, STEPS),
            agent_type=[polloi.AgentType(name="walker", rules=rules)],
            placement=[polloi.Placement(type="walker", points="blocks.csv")],
        )
        hooked = dataclasses.replace(plain, script="hooks.py", on_step=hook)
        rounds = [(seconds(plain), seconds(hooked)) for _ in range(ROUNDS)]
        without, with_hook = map(statistics.median, zip(*rounds, strict=True))
        added = sorted(second / first - 1 for first, second in rounds)
        middle, spread = statistics.median(added), f"{added[0]:.1%} to {added[-1]:.1%}"
        print(f"| {hook} | {without:.2f} s | {with_hook:.2f} s | {middle:.1%} | {spread} |")


if __name__ == "__main__":
    main()
