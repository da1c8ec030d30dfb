/* The C interface of Polloi: see docs/c.md. Made by `cargo xtask generate`.
 *
 * Lengths are in the shot's units and axes, angles are in degrees, and text is UTF-8. Any thread
 * may call any function. No pointer is kept after a call returns.
 *
 * A function that gives a list takes an array with room for `capacity` items, and sets `count` to
 * how many there are. To ask only for the count, pass a null array and a capacity of 0. */

#ifndef POLLOI_H
#define POLLOI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define POLLOI_VERSION "0.1.0"

/* What a function returns: one of the codes that follow. After any but POLLOI_OK,
 * polloi_last_error says what is wrong and how to mend it. */
typedef int32_t PolloiStatus;

/* It was done. */
#define POLLOI_OK 0

/* A value, a name, an agent or a file was refused. */
#define POLLOI_FAILED 1

/* A pointer that is needed is null. */
#define POLLOI_NULL_POINTER 2

/* A handle was closed, or never opened. */
#define POLLOI_STALE_HANDLE 3

/* An array has too little room. `count` is set to what it needs, and nothing else is done. */
#define POLLOI_TOO_SMALL 4

/* Polloi has a bug. The simulation or the crowd can only be closed. */
#define POLLOI_PANIC 5

/* The message of this thread's last error, or "". It lasts until the thread's next error. */
const char *polloi_last_error(void);

/* The warnings from when this thread last made or finished a simulation, or "". They last until
 * it next does. */
const char *polloi_last_warnings(void);

/* The library's version, which is POLLOI_VERSION if this header is its own. */
const char *polloi_version(void);

/* A shot that is being simulated. */
typedef struct PolloiSimulation {
    /* Means nothing outside the library. 0 is no simulation. */
    uint64_t handle;
} PolloiSimulation;

/* A point, in the shot's units and axes. */
typedef struct PolloiPoint {
    /* X, Y and Z. */
    double at[3];
} PolloiPoint;

/* Starts a shot file or a Maya ASCII scene, at its first frame. Every step is written to `cache`,
 * unless that is null. With 0 `threads` it uses every core. */
PolloiStatus polloi_simulation_open(
    const char *shot,
    const char *cache,
    size_t threads,
    PolloiSimulation *simulation);

/* The same from the ground alone: a mesh file in metres with Y up. The shot lasts so many
 * `seconds` at 24 frames a second, has nobody in it, and has the agent type "walker". */
PolloiStatus polloi_simulation_from_mesh(
    const char *mesh,
    double seconds,
    const char *cache,
    size_t threads,
    PolloiSimulation *simulation);

/* Takes one step, and says whether the shot has more. A simulation with a cache stops at its
 * end, and one with none can go on. */
PolloiStatus polloi_simulation_step(PolloiSimulation simulation, bool *has_more);

/* The frame of this step, which may be between two. */
PolloiStatus polloi_simulation_frame(PolloiSimulation simulation, double *frame);

/* Where everybody is, in the order of their numbers. One who is not in the shot is at NaN. */
PolloiStatus polloi_simulation_positions(
    PolloiSimulation simulation,
    PolloiPoint *points,
    size_t capacity,
    size_t *count);

/* Moves a shape over the coming step: its centre to `at`, and its turns to `rotate`, in degrees.
 * Either may be null, and is then left as it is. */
PolloiStatus polloi_simulation_move_shape(
    PolloiSimulation simulation,
    const char *name,
    const double at[3],
    const double rotate[3]);

/* Simulates what is left of the shot, and puts the cache in its place. The simulation can still
 * be read, and must still be closed. */
PolloiStatus polloi_simulation_finish(PolloiSimulation simulation);

/* Frees a simulation and ends its threads. If it was not finished, an earlier cache is as it was. */
PolloiStatus polloi_simulation_close(PolloiSimulation simulation);

/* One joint of a posed agent, in the shot's units and axes. */
typedef struct PolloiJoint {
    /* Where it is. */
    double position[3];
    /* The quaternion that turns its own axes to the world's: x, y, z and w. */
    double rotation[4];
} PolloiJoint;

/* Adds an agent with the settings of the placement or the agent type that `like` names, on the
 * nearest ground straight above or below a point. Its number is never given to another. */
PolloiStatus polloi_agent_add(
    PolloiSimulation simulation,
    const char *like,
    const double position[3],
    size_t *agent);

/* Takes an agent out of the shot for good. */
PolloiStatus polloi_agent_remove(PolloiSimulation simulation, size_t agent);

/* Reads an agent's "speed", "radius" or "heading", or one of its brain's variables. */
PolloiStatus polloi_agent_get(
    PolloiSimulation simulation,
    size_t agent,
    const char *parameter,
    double *value);

/* Sets one of those. */
PolloiStatus polloi_agent_set(
    PolloiSimulation simulation,
    size_t agent,
    const char *parameter,
    double value);

/* Puts an agent elsewhere. That is a cut: nothing is interpolated across it. */
PolloiStatus polloi_agent_set_position(
    PolloiSimulation simulation,
    size_t agent,
    const double position[3]);

/* Sends an agent to a point, by the way that it finds. */
PolloiStatus polloi_agent_set_goal(
    PolloiSimulation simulation,
    size_t agent,
    const double goal[3]);

/* Gives the corners of the route for an agent's radius, from where it is to a goal, and
 * sends it to that goal. Where there is no route, `count` is 0 and its goal stays as it was. */
PolloiStatus polloi_agent_plan_route(
    PolloiSimulation simulation,
    size_t agent,
    const double goal[3],
    PolloiPoint *points,
    size_t capacity,
    size_t *count);

/* An agent's joints now, parents first. */
PolloiStatus polloi_agent_pose(
    PolloiSimulation simulation,
    size_t agent,
    PolloiJoint *joints,
    size_t capacity,
    size_t *count);

/* The name of one of those joints. `count` includes the zero that ends it. */
PolloiStatus polloi_agent_joint_name(
    PolloiSimulation simulation,
    size_t agent,
    size_t joint,
    char *name,
    size_t capacity,
    size_t *count);

/* An open cache. */
typedef struct PolloiCrowd {
    /* Means nothing outside the library. 0 is no crowd. */
    uint64_t handle;
} PolloiCrowd;

/* Opens a cache. */
PolloiStatus polloi_crowd_open(const char *cache, PolloiCrowd *crowd);

/* Its first and last frames. */
PolloiStatus polloi_crowd_frames(PolloiCrowd crowd, int32_t *first, int32_t *last);

/* Where everybody is on a frame or sub-frame, in the order of their numbers. One who is not in the
 * shot then is at NaN. */
PolloiStatus polloi_crowd_positions(
    PolloiCrowd crowd,
    double frame,
    PolloiPoint *points,
    size_t capacity,
    size_t *count);

/* An agent's joints on a frame or sub-frame, parents first. They are NaN if it is not in the shot
 * then. */
PolloiStatus polloi_crowd_pose(
    PolloiCrowd crowd,
    size_t agent,
    double frame,
    PolloiJoint *joints,
    size_t capacity,
    size_t *count);

/* The name of one of those joints. `count` includes the zero that ends it. */
PolloiStatus polloi_crowd_joint_name(
    PolloiCrowd crowd,
    size_t agent,
    size_t joint,
    char *name,
    size_t capacity,
    size_t *count);

/* Closes a cache. */
PolloiStatus polloi_crowd_close(PolloiCrowd crowd);

#ifdef __cplusplus
}
#endif

#endif
