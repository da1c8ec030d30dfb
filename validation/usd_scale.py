"""Measures the hills example as USD, and fails if it misses a target. See docs/usd.md.

It needs the packages of tests/requirements.txt, on Linux or macOS.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))
from usd_stage import Stage

AGENTS, FRAMES, WIDTH = 25_000, 240, 1920
#: The most bytes for each agent and frame, through the camera that frames both armies.
BUDGET = 500e6 / (AGENTS * FRAMES)


class Measurement:
    def __init__(self, command: Path, folder: Path, share: float) -> None:
        self.command, self.folder = command.resolve(), folder
        self.misses: list[str] = []
        self.run("new", "hills", "hills")
        shot = (folder / "hills/shot.toml").read_text()
        # Fewer agents stand further apart, so that they are as far from the camera.
        apart = share**-0.5
        for key, factor in ("count", share), ("columns", 1 / apart), ("spacing", apart):
            kind = float if key == "spacing" else round
            parts = re.split(rf"(?m)(?<=^{key} = )(\S+)", shot)
            parts[1::2] = [str(kind(float(own) * factor)) for own in parts[1::2]]
            shot = "".join(parts)
        self.shot, self.agents = shot, 2 * round(AGENTS / 2 * share)

    def run(self, *arguments: object) -> tuple[float, float]:
        """Returns the command's processor seconds and its peak memory in MB."""
        command = [str(own) for own in (self.command, *arguments)]
        with tempfile.TemporaryFile("w+") as said:
            process = subprocess.Popen(command, cwd=self.folder, stdout=said, stderr=said)
            _, status, usage = os.wait4(process.pid, 0)
            said.seek(0)
            assert status == 0, said.read()
        unit = 1 if sys.platform == "darwin" else 1024
        return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit / 1e6

    def simulate(self, frames: int) -> str:
        shot = self.shot.replace(f"frames = [1, {FRAMES}]", f"frames = [1, {frames}]")
        (self.folder / "hills/shot.toml").write_text(shot)
        self.run("simulate", "hills/shot.toml", "-o", f"{frames}.polloi")
        return f"{frames}.polloi"

    def roots(self, cache: str, frame: int) -> np.ndarray:
        self.run("export", cache, "-o", "roots.csv", "--frames", f"{frame}-{frame}")
        return np.loadtxt(self.folder / "roots.csv", delimiter=",", skiprows=1, usecols=(2, 3, 4))

    def camera(self, name: str, at: np.ndarray, look_at: np.ndarray) -> tuple[str, str]:
        text = f"[camera]\nat = {at.tolist()}\nlook_at = {look_at.tolist()}\n"
        (self.folder / f"{name}.toml").write_text(f"{text}resolution = [{WIDTH}, 1080]\n")
        return "--camera", f"{name}.toml"

    def expect(self, holds: bool, figure: str) -> None:
        print(f"  {figure}{'' if holds else '  MISSED'}", flush=True)
        self.misses += [] if holds else [figure]

    def export(self, cache: str, name: str, camera: tuple[str, ...]) -> tuple[float, float]:
        """Returns the bytes of all the stage's layers, and the peak memory."""
        output = self.folder / name / "hills.usda"
        seconds, memory = self.run("export", cache, "-o", output, "--clip-frames", 48, *camera)
        size = sum(own.stat().st_size for own in output.parent.rglob("*.usda"))
        print(f"{name}: {size / 1e6:.0f} MB, {seconds:.0f} s of processor, peak {memory:.0f} MB")
        return size, memory

    def inspect(self, cache: str, name: str, camera: tuple[str, ...], samples: int) -> None:
        stage, random = Stage(self.folder / name / "hills.usda"), np.random.default_rng(1)
        far = sorted(stage.instanced)
        near = [agent for agent in range(self.agents) if stage.prim(f"agent{agent}")]
        poses = sum(
            len(prim.GetChildren()) for prim in {own[0] for own in stage.instanced.values()}
        )
        everybody = len(near) + len(far) == self.agents
        self.expect(everybody, f"{len(near)} near, and {len(far)} far who share {poses} poses")

        kinds = {"near": near, "far": far}
        chosen = {kind: random.permutation(own)[:samples].tolist() for kind, own in kinds.items()}
        reference = f"{name} exact.usda"
        listed = ",".join(map(str, chosen["near"] + chosen["far"]))
        self.run("export", cache, "-o", reference, "--lod-pixels", 0, "--agents", listed, *camera)
        exact = Stage(self.folder / reference)
        frames = np.sort(np.r_[1 : FRAMES + 1, random.uniform(1, FRAMES, FRAMES)])
        for kind, agents in chosen.items():
            pixels, overhang = [], []
            for agent in agents:
                paths = exact.prim(f"agent{agent}/skeleton").GetAttribute("joints").Get()
                names = [path.split("/")[-1] for path in paths]
                joints = (own.joints(agent, names, frames) for own in (exact, stage))
                pixels.append(exact.pixels_apart(frames, *joints, WIDTH).max())
                overhang += [stage.overhang(agent, frame) for frame in frames[::20]]
            if agents:
                seen = f"{np.count_nonzero(pixels)} of {len(agents)} sampled on screen"
                self.expect(0 < max(pixels) <= 1, f"{kind}, {seen}: {max(pixels):.3f} pixels off")
                self.expect(
                    max(overhang) < 1e-5, f"{kind}: {max(0, *overhang):.5f} m past an extent"
                )
        complaints = stage.complaints()
        self.expect(
            not complaints, f"{len(complaints)} complaints from validators {complaints[:3]}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("polloi", type=Path, help="a release build of the command")
    parser.add_argument("--share", type=float, default=1, help="the part of the crowd to simulate")
    parser.add_argument("--samples", type=int, default=40, help="how many agents of each kind")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        own = Measurement(arguments.polloi, Path(folder), arguments.share)
        cache = own.simulate(FRAMES)
        roots = np.r_[own.roots(cache, 1), own.roots(cache, FRAMES)]
        wide = own.camera("wide", *framing(roots))
        # At the end of the fronts, which meet near z = -6, looking along them.
        line = own.roots(cache, FRAMES // 2)
        line = line[np.abs(line[:, 2] + 6) < 3]
        end = line[line[:, 0].argmin()] + (0, 1.7, 0)
        eye = own.camera("eye", end - (10, 0, 0), end)

        size, memory = own.export(cache, "both armies", wide)
        each = size / (own.agents * FRAMES)
        # A smaller crowd has fewer to share each pose.
        own.expect(
            each <= BUDGET or arguments.share < 1, f"{each:.1f} bytes for each agent and frame"
        )
        longer = own.simulate(2 * FRAMES)
        _, more = own.export(longer, "twice as long", wide)
        own.expect(more / memory < 1.15, f"{more / memory:.2f} times the memory")
        own.export(cache, "eye level", eye)
        own.export(cache, "the shot's camera", ())
        # A child's peak memory is at least this process's, so USD is opened only now.
        for name, camera in ("both armies", wide), ("eye level", eye):
            print(name)
            own.inspect(cache, name, camera, arguments.samples)
    sys.exit(bool(own.misses))


def framing(roots: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The nearest 35 mm camera that sees everybody from behind one army, 25 degrees down."""
    middle, pitch = (roots.min(0) + roots.max(0)) / 2, np.radians(25)
    forward = np.array([0, -np.sin(pitch), np.cos(pitch)])
    up, seen = np.array([0, forward[2], -forward[1]]), roots - middle
    sideways = np.maximum(np.abs(seen[:, 0]), (np.abs(seen @ up) + 2) * WIDTH / 1080)
    return middle - forward * (sideways * 35 / 18 - seen @ forward).max(), middle


if __name__ == "__main__":
    main()
