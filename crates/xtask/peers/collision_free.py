"""Steps JuPedSim's collision-free speed model on a table of starts and goals, and prints the
seconds that the stepping took and the mean metres walked. Usage: collision_free.py TABLE STEPS"""

import sys
import time

import jupedsim
import numpy as np
import shapely

STEP = 0.1
RADIUS = 0.25
SPEED = 1.3
MARGIN = 20


def main(table: str, steps: int) -> None:
    rows = np.loadtxt(table, delimiter=",", skiprows=1)
    starts, goals = rows[:, [0, 2]], rows[:, [3, 5]]
    points = np.vstack([starts, goals])
    floor = shapely.box(*points.min(axis=0) - MARGIN, *points.max(axis=0) + MARGIN)
    model = jupedsim.CollisionFreeSpeedModel()
    simulation = jupedsim.Simulation(model=model, geometry=floor, dt=STEP)
    stage = simulation.add_direct_steering_stage()
    journey = simulation.add_journey(jupedsim.JourneyDescription([stage]))
    for start in starts:
        person = jupedsim.CollisionFreeSpeedModelAgentParameters(
            journey_id=journey,
            stage_id=stage,
            position=tuple(start),
            desired_speed=SPEED,
            radius=RADIUS,
        )
        simulation.add_agent(person)
    for agent, goal in zip(simulation.agents(), goals, strict=True):
        agent.target = tuple(goal)

    began = time.perf_counter()
    simulation.iterate(steps)
    seconds = time.perf_counter() - began
    ends = np.array([agent.position for agent in simulation.agents()])
    print(seconds, np.linalg.norm(ends - starts, axis=1).mean())


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
