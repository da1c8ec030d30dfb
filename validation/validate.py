"""Writes docs/validation.md and its plots. Run it with `cargo xtask validate`."""

import argparse
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import jupedsim
import measures
import numpy as np
import scenes
import simulators
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image
from scenes import Array, Scene

HERE = Path(__file__).resolve().parent
DOCS = HERE.parent / "docs"
STYLES = {"Polloi": ("#d1495b", "o"), "JuPedSim": ("#00798c", "^")}

# From the Juelich pedestrian data archive: people a square metre, and their speed.
DENSITIES = [0.46, 0.95, 1.54, 2.07, 2.50, 2.90, 3.41]
SPEEDS = [1.37, 1.27, 1.00, 0.70, 0.46, 0.37, 0.33]
# Entrance, way out and people; and the flow, density and speed that were measured.
RUNS = {
    (0.6, 1.8, 66): (1.36, 0.55, 1.38),
    (1.45, 1.8, 175): (2.81, 1.56, 0.99),
    (1.8, 0.95, 159): (1.84, 2.46, 0.43),
}
TWO_WAY_FLOW = 3.87
OTHER_RUNS = [(0.8, 1.8, 100), (1.0, 1.8, 120), (1.8, 1.8, 200), (1.8, 1.2, 170), (1.8, 0.7, 150)]
DOORS = [0.6, 0.8, 1.0, 1.2, 1.6, 2.0]
# A figure that differs from the measured one by more than this share is listed as off.
OFF = 0.1


class Report:
    def __init__(self, command: Path, folder: Path) -> None:
        self.command, self.folder = command, folder
        self.walked: dict[str, list[Array]] = {}
        self.faults: list[str] = []

    def tracks(self, scene: Scene) -> list[Array]:
        """Polloi's, then JuPedSim's where the scene is flat and small enough for it to be quick."""
        if scene.name not in self.walked:
            print(scene.name, flush=True)
            ours = simulators.polloi(scene, self.command, self.folder / scene.name)
            is_for_both = not scene.mesh and len(scene.starts) < 500
            theirs = [simulators.peer(scene, self.folder)] if is_for_both else []
            self.walked[scene.name] = [ours, *theirs]
        return self.walked[scene.name]

    def measure(self, scene: Scene, measure: Callable[[Array], float]) -> list[float]:
        return [measure(own) for own in self.tracks(scene)]

    def compared(self, run: str, what: str, measured: float, found: Iterable[float]) -> str:
        ours, theirs = found
        if not abs(ours / measured - 1) <= OFF:
            difference = f"{number(ours)} against {measured:.2f} ({ours / measured - 1:+.0%})"
            self.faults.append(f"- {run}: {what.lower()} is {difference}.")
        return row(run, what, *map(number, (measured, ours, theirs)))

    def runs(self) -> str:
        rows = []
        for (entrance, way_out, count), measured in RUNS.items():
            name = f"In by {entrance} m, out by {way_out} m"
            both = self.tracks(scenes.corridor(entrance, way_out, count))
            found = [(measures.flow(own), *measures.density_and_speed(own)) for own in both]
            for what, figure, *own in zip(
                ("Flow", "Density", "Speed"), measured, *found, strict=True
            ):
                rows.append(self.compared(name, what, figure, own))
        flows = self.measure(scenes.two_way(), measures.flow)
        return "\n".join(
            [*rows, self.compared("Two ways, 3.6 m wide", "Flow", TWO_WAY_FLOW, flows)]
        )

    def diagram(self) -> None:
        axes = plot("People a square metre", "Speed, m/s")
        density = np.linspace(0.2, 4.5)
        weidmann = 1.34 * (1 - np.exp(-1.913 * (1 / density - 1 / 5.4)))
        axes.plot(density, weidmann, "--", color="grey", label="Weidmann")
        axes.plot(DENSITIES, SPEEDS, "s-", color="black", label="Juelich")
        walked = [self.tracks(scenes.corridor(*run)) for run in [*RUNS, *OTHER_RUNS]]
        for index, (name, (color, marker)) in enumerate(STYLES.items()):
            points = np.array([measures.density_and_speed(both[index]) for both in walked])
            axes.plot(points[:, 0], points[:, 1], marker, color=color, label=name)
        save(axes, "speed-density.png")

    def doors(self) -> str:
        axes = plot("Width, m", "People a second")
        widths, measured = [min(run[:2]) for run in RUNS], [own[0] for own in RUNS.values()]
        axes.plot(widths, measured, "s", color="black", label="Juelich")
        flows = np.array([self.measure(scenes.door(width), measures.flow) for width in DOORS]).T
        for own, (name, (color, marker)) in zip(flows, STYLES.items(), strict=True):
            axes.plot(DOORS, own, f"{marker}-", color=color, label=name)
        save(axes, "door-flow.png")
        rows = [row(name, *map(number, own)) for name, own in zip(STYLES, flows, strict=True)]
        return "\n".join(
            [row("Width, m", *map(str, DOORS)), "|---" * (len(DOORS) + 1) + "|", *rows]
        )

    def judged(self, test: str, what: str, low: float, high: float, found: list[float]) -> str:
        asked = f"{low:g}" if low == high else f"{low:g} to {high:g}"
        if not low <= found[0] <= high:
            self.faults.append(
                f"- RiMEA {test}: {what.lower()} is {number(found[0])}, not {asked}."
            )
        theirs = number(found[1]) if found[1:] else "not run"
        return row(test, what, asked, number(found[0]), theirs)

    def rimea(self) -> str:
        walk = self.measure(scenes.hallway(), lambda own: measures.seconds_between(own, 0, 40))
        rows = [self.judged("1, corridor", "Seconds for 40 m at 1.33 m/s", 26, 34, walk)]
        flight = (scenes.STEPS - 1) * scenes.GOING
        for test, up in (("2, upstairs", True), ("3, downstairs", False)):
            speeds = self.measure(
                scenes.stairs(up), lambda own: flight / measures.seconds_between(own, 0, flight)
            )
            rows.append(self.judged(test, "Speed in plan, m/s", 0.6, 0.73, speeds))
        corner = scenes.corner()
        off = self.measure(corner, lambda own: measures.steps_off(own, corner.floor()))
        out = self.measure(corner, measures.last_out)
        rows.append(self.judged("6, corner", "Steps through a wall", 0, 0, off))
        rows.append(self.judged("6, corner", "Seconds until all 20 are out", 0, 40, out))
        four, two = (self.measure(scenes.hall(own), measures.last_out) for own in ([-1, 1], [1]))
        test, ratios = "9, exits closed", [a / b for a, b in zip(two, four, strict=True)]
        rows.append(row(test, "Seconds for 1,000 by four doors", "", number(four[0]), "not run"))
        rows.append(self.judged(test, "Time by two doors over that", 1.6, 2.4, ratios))
        test, both = "12, bottleneck", self.tracks(scenes.two_rooms())
        first, second = (
            [measures.peak_density(own, scenes.gap(3, y, y + 2)) for own in both] for y in (15, 0)
        )
        rows.append(self.judged(test, "Peak density before the passage", 2, 5.4, first))
        rows.append(self.judged(test, "Peak density before the exit", 0, 2, second))
        return "\n".join(rows)


def number(value: float) -> str:
    if not np.isfinite(value):
        return "stuck"
    return f"{value:.0f}" if value == 0 or value >= 10 else f"{value:.2f}"


def row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def plot(across: str, up: str) -> Axes:
    axes = Figure(figsize=(5.6, 3.5), layout="constrained").subplots()
    axes.set(xlabel=across, ylabel=up)
    axes.grid(alpha=0.3)
    return axes


def save(axes: Axes, name: str) -> None:
    axes.set(xlim=(0, None), ylim=(0, None))
    axes.legend()
    path = DOCS / "images" / name
    axes.figure.savefig(path, dpi=100)
    # A palette makes the file a third of the size.
    Image.open(path).convert("RGB").quantize(64).save(path, optimize=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", type=Path, help="the `polloi` command")
    parser.add_argument("folder", type=Path, help="for scratch files and JuPedSim's tracks")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    report = Report(arguments.command.resolve(), arguments.folder)
    slow = [scenes.hall([1]), scenes.hall([-1, 1]), scenes.two_way(), *map(scenes.door, DOORS)]
    with ThreadPoolExecutor(4) as pool:
        list(
            pool.map(report.tracks, slow + [scenes.corridor(*run) for run in [*RUNS, *OTHER_RUNS]])
        )
    report.diagram()
    tables = {"runs": report.runs(), "doors": report.doors(), "rimea": report.rimea()}
    faults = "\n".join(report.faults) or "- None."
    peer = {"version": jupedsim.__version__, "step": simulators.JUPEDSIM_STEP}
    page = (HERE / "page.md").read_text("utf-8").format(faults=faults, off=OFF, **tables, **peer)
    (DOCS / "validation.md").write_text(page, "utf-8")


if __name__ == "__main__":
    main()
