"""Soccer as a script with hooks. `python soccer.py` plays it on the pitch of `shot.toml`."""

from pathlib import Path

import numpy as np
import polloi

BALL = """
remember rolling = 0
share red_goals = 0
share blue_goals = 0
rule roll then move forward as speed rolling, change rolling as speed -0.6 * rolling
rule spring when my speed < rolling - 2 then move forward as speed 50
rule kick when someone within 0.75 m and timer touch > 0.4 s then python:kick(), start timer touch
rule goal when I am in the nearest bound then python:reset()
"""
BEND = 0.7  # how far a kick is bent from the kicker's line towards the goal
EAST = np.array([26.0, 0, 0])  # the goal that red attacks


def start(game):
    global ball, teams, side, home
    ball, teams = game.agent("ball/0"), [game.agents("red"), game.agents("blue")]
    side = np.zeros(game.agent_count)
    side[teams[0]], side[teams[1]] = 1, -1
    home = game.positions()


def bearing(way):
    return np.degrees(np.arctan2(way[0], way[2]))


def kick(game):
    at = game.positions()
    kicker = np.argsort(np.linalg.norm(at - at[ball], axis=1))[1]
    away, to_goal = bearing(at[ball] - at[kicker]), side[kicker] * EAST - at[ball]
    bend, pace = (1, 21) if np.linalg.norm(to_goal) < 25 else (BEND, 7)
    turn = (bearing(to_goal) - away + 180) % 360 - 180
    game.set_headings(away + bend * turn + np.random.uniform(-12, 12), ball)
    game.set_variable("rolling", pace + np.random.uniform(-2, 2), ball)


def reset(game):
    score = "red_goals" if game.positions(ball)[0, 0] > 0 else "blue_goals"
    game.set_variable(score, game.variable(score, ball) + 1, ball)
    game.set_variable("rolling", 0, ball)
    game.set_positions(home)
    game.set_headings(90 * side)


def step(game):
    at, velocity, heading = game.positions(), game.velocities(ball)[0], game.headings(ball)[0]
    # The ball bounces off the lines, but for the mouths of the goals.
    x, _, z = at[ball]
    if abs(z) > 16 and z * velocity[2] > 0:
        game.set_headings(180 - heading, ball)
    elif abs(x) > 25 and abs(z) > 4 and x * velocity[0] > 0:
        game.set_headings(-heading, ball)

    # The nearest of each team runs at it, and the rest keep their places.
    for team in teams:
        goals, speeds = (
            home[team] * (0.65, 1, 1) + at[ball] * (0.4, 0, 0.2),
            np.full(len(team), 2.8),
        )
        nearest = np.linalg.norm(at[team] - at[ball], axis=1).argmin()
        goals[nearest], speeds[nearest] = at[ball] + 0.6 * velocity, 5.6
        game.set_goals(goals, team)
        game.set_speeds(speeds, team)


def end(game):
    red, blue = (game.variable(f"{team}_goals", ball)[0] for team in ("red", "blue"))
    print(f"Red {red:.0f}, blue {blue:.0f}")


def scripted() -> polloi.Shot:
    """The shot beside this file, with this script in place of its brains."""
    shot = polloi.Shot.load(Path(__file__).with_name("shot.toml"))
    shot.script, shot.on_start, shot.on_step, shot.on_end = "soccer.py", "start", "step", "end"
    ball, player = shot.agent_type
    ball.brain, ball.rules, player.brain = None, BALL, None
    for placement in shot.placement:
        placement.variables = None
    return shot


if __name__ == "__main__":
    polloi.simulate(scripted(), Path(__file__).with_name("scripted.polloi"))
