"""Keys a ball to hop at random through a crowd. Run it in a new scene, in centimetres."""

import random

import polloi.maya as crowd
from maya import cmds

HOP = 40  # frames from one bounce to the next
RADIUS = 100


def key(node: str, attribute: str, frame: int, value: float, tangent: str = "linear") -> None:
    tangents = {"inTangentType": tangent, "outTangentType": tangent}
    cmds.setKeyframe(node, attribute=attribute, time=frame, value=value, **tangents)


def bounce(agents: int = 40, reach: float = 700, frames: int = 480) -> None:
    """`reach` is from the middle to the farthest bounce, along X and along Z."""
    dice = random.Random(1)
    crowd.create_solver(frames=(1, frames))
    ball = crowd.create_shape(name="ball", sphere=RADIUS)
    for frame in range(1, frames + HOP, HOP):
        key(ball, "translateX", frame, dice.uniform(-reach, reach))
        key(ball, "translateZ", frame, dice.uniform(-reach, reach))
        key(ball, "translateY", frame, RADIUS)
        key(ball, "translateY", frame + HOP // 2, RADIUS + dice.uniform(100, 300), "flat")

    # They dodge the ball with no rule to say so, and any who are too slow fall.
    walker = crowd.create_agent_type(brain="wander", ragdoll=True)
    crowd.create_placement(agent_type=walker, count=agents, size=(2 * reach, 2 * reach))
    crowd.simulate()


if __name__ == "__main__":
    bounce()
