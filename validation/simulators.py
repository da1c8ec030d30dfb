"""Walks a scene in Polloi or in JuPedSim. Tracks are [frame, person, axis], and NaN once out."""

import hashlib
import pickle
import subprocess
from pathlib import Path

import jupedsim
import numpy as np
import pedpy
import shapely
from scenes import EXIT_RADIUS, RADIUS, Array, Scene

FPS = 10
JUPEDSIM_STEP = 0.025


def polloi(scene: Scene, command: Path, folder: Path) -> Array:
    """Through the command, its export for PedPy, and PedPy's own loader."""
    folder.mkdir(exist_ok=True)
    (folder / "shot.toml").write_text(shot(scene, folder))
    for words in ("simulate shot.toml -o crowd.polloi", "export crowd.polloi -o crowd.txt"):
        done = subprocess.run([command, *words.split()], cwd=folder, capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(f"{scene.name}: {done.stderr}")
    rows = pedpy.load_trajectory(trajectory_file=folder / "crowd.txt").data
    tracks = np.full((scene.seconds * FPS + 1, len(scene.starts), 2), np.nan)
    tracks[rows["frame"], rows["id"]] = rows[["x", "y"]]
    return tracks


def shot(scene: Scene, folder: Path) -> str:
    """A shot's text. Its tables and its mesh are written to the folder. Its Z is the plan's -y."""
    text = f"fps = {FPS}\nframes = [0, {scene.seconds * FPS}]\n"
    text += f"[[agent_type]]\nname = 'adult'\nradius = {RADIUS}\n"
    if scene.mesh:
        (folder / "ground.obj").write_text(scene.mesh)
        text += "[[ground]]\nmesh = 'ground.obj'\n"
    else:
        outline = [[x, -y] for x, y in scene.floor().exterior.coords[:-1]]
        text += f"[[ground]]\npolygon = {outline}\n"
    low, high = scene.heights
    for number, (x, y) in enumerate(np.unique(scene.exits, axis=0)):
        people = np.column_stack([scene.starts, scene.speeds()])[(scene.exits == (x, y)).all(1)]
        rows = "".join(f"{own[0]},{low},{-own[1]},{own[2]}\n" for own in people)
        (folder / f"people{number}.csv").write_text("x,y,z,speed\n" + rows)
        text += f"[[placement]]\ntype = 'adult'\npoints = 'people{number}.csv'\n"
        text += f"goal = 'exit{number}'\n[[spot]]\nname = 'exit{number}'\n"
        text += f"at = [{x}, {high}, {-y}]\nradius = {EXIT_RADIUS}\nremove = true\n"
    return text


def peer(scene: Scene, folder: Path) -> Array:
    """JuPedSim is slow, so its tracks are kept in the folder until the scene changes."""
    people = [own.tolist() for own in (scene.starts, scene.exits, scene.speeds())]
    inputs = (scene.boxes, people, scene.seconds, RADIUS, EXIT_RADIUS, JUPEDSIM_STEP)
    key = hashlib.sha256(pickle.dumps((inputs, jupedsim.__version__), 4)).hexdigest()
    kept = folder / f"{scene.name}-{key[:12]}.npy"
    if not kept.exists():
        np.save(kept, collision_free_speed(scene).astype(np.float32))
    return np.array(np.load(kept), float)


def collision_free_speed(scene: Scene) -> Array:
    floor = scene.floor()
    model = jupedsim.CollisionFreeSpeedModel()
    simulation = jupedsim.Simulation(model=model, geometry=floor, dt=JUPEDSIM_STEP)
    ways = {}
    for place in np.unique(scene.exits, axis=0):
        stage = simulation.add_exit_stage(shapely.Point(place).buffer(EXIT_RADIUS, 4) & floor)
        ways[tuple(place)] = simulation.add_journey(jupedsim.JourneyDescription([stage])), stage
    numbers: dict[int, int] = {}
    for start, place, speed in zip(scene.starts, scene.exits, scene.speeds(), strict=True):
        journey, stage = ways[tuple(place)]
        person = jupedsim.CollisionFreeSpeedModelAgentParameters(
            journey_id=journey,
            stage_id=stage,
            position=tuple(start),
            desired_speed=speed,
            radius=RADIUS,
        )
        numbers[simulation.add_agent(person)] = len(numbers)
    tracks = np.full((scene.seconds * FPS + 1, len(numbers), 2), np.nan)
    for frame in tracks:
        for agent in simulation.agents():
            frame[numbers[agent.id]] = agent.position
        simulation.iterate(round(1 / FPS / JUPEDSIM_STEP))
    return tracks
