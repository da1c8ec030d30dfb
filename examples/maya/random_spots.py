"""Scatters spots, and has a crowd visit them at random. Run it in a new scene, in centimetres."""

import random

import polloi.maya as crowd


def scatter(spots: int = 20, agents: int = 40, reach: float = 1200, frames: int = 480) -> None:
    """`reach` is from the middle to the farthest that a spot can be, along X and along Z."""
    dice = random.Random(1)
    crowd.create_solver(frames=(1, frames))
    for _ in range(spots):
        x, z = dice.uniform(-reach, reach), dice.uniform(-reach, reach)
        crowd.create_spot(at=(x, 0, z), radius=100)

    # One rule serves any number of spots.
    visitor = crowd.create_agent_type(speed=(110, 160), rules="rule visit then go to a random spot")
    crowd.create_placement(agent_type=visitor, count=agents, size=(2 * reach, 2 * reach))
    crowd.simulate()


if __name__ == "__main__":
    scatter()
