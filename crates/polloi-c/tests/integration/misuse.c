/* Steps shot.toml into stepped.polloi, making every mistake that it can at every step. */

#include <math.h>
#include <polloi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void expect(PolloiStatus got, PolloiStatus wanted, const char *words, int line) {
    if (got != wanted || !strstr(polloi_last_error(), words)) {
        fprintf(stderr, "line %d: status %d: %s\n", line, (int)got, polloi_last_error());
        exit(1);
    }
}

#define FAILS(call, status, words) expect(call, status, words, __LINE__)
#define WORKS(call) FAILS(call, POLLOI_OK, "")
#define HOLDS(claim) WORKS((claim) ? POLLOI_OK : -1)

static void misuse(PolloiSimulation simulation) {
    const double here[3] = {1, 0, 1}, nowhere[3] = {NAN, 0, 0};
    PolloiPoint points[20];
    size_t count = 0, agent = 0;
    double value = 0;
    char name[5];

    FAILS(polloi_simulation_step(simulation, NULL), POLLOI_NULL_POINTER, "`has_more`");
    FAILS(polloi_agent_add(simulation, "walker", here, NULL), POLLOI_NULL_POINTER, "`agent`");
    FAILS(polloi_agent_add(simulation, NULL, here, &agent), POLLOI_NULL_POINTER, "`like`");
    FAILS(polloi_agent_add(simulation, "\xff", here, &agent), POLLOI_FAILED, "UTF-8");
    FAILS(polloi_agent_add(simulation, "walker", nowhere, &agent), POLLOI_FAILED, "not finite");
    FAILS(polloi_agent_set_goal(simulation, 0, NULL), POLLOI_NULL_POINTER, "`goal`");
    FAILS(polloi_agent_remove(simulation, SIZE_MAX), POLLOI_FAILED, "there is no agent");
    FAILS(polloi_agent_set(simulation, 0, "speed", -1), POLLOI_FAILED, "out of range");
    FAILS(polloi_agent_set(simulation, 0, "enregy", 1), POLLOI_FAILED, "did you mean `energy`");
    FAILS(polloi_simulation_move_shape(simulation, "ball", nowhere, NULL), POLLOI_FAILED,
          "not finite");
    FAILS(polloi_agent_plan_route(simulation, 0, here, points, 1, &count), POLLOI_TOO_SMALL,
          "room for 1");
    FAILS(polloi_simulation_positions(simulation, NULL, 20, &count), POLLOI_NULL_POINTER,
          "`points`");
    FAILS(polloi_simulation_positions(simulation, NULL, 0, &count), POLLOI_TOO_SMALL, "needs 20");
    HOLDS(count == 20);
    FAILS(polloi_agent_joint_name(simulation, 0, 0, name, 4, &count), POLLOI_TOO_SMALL, "needs 5");
    FAILS(polloi_agent_joint_name(simulation, 0, 999, name, 5, &count), POLLOI_FAILED,
          "no joint 999");

    /* Writing back what was read is no change. */
    WORKS(polloi_simulation_positions(simulation, points, 20, &count));
    WORKS(polloi_agent_set_position(simulation, 3, points[3].at));
    WORKS(polloi_agent_get(simulation, 3, "heading", &value));
    WORKS(polloi_agent_set(simulation, 3, "heading", value));
}

int main(void) {
    PolloiSimulation simulation = {0}, second = {0};
    PolloiCrowd crowd = {0};
    PolloiJoint live[64], kept[64];
    size_t count = 0;
    bool has_more = true;
    double frame = 0;

    HOLDS(strcmp(polloi_version(), POLLOI_VERSION) == 0);
    FAILS(polloi_simulation_step(simulation, &has_more), POLLOI_STALE_HANDLE, "never opened");
    FAILS(polloi_simulation_open("none.toml", NULL, 1, &simulation), POLLOI_FAILED, "none.toml");
    FAILS(polloi_simulation_open("shot.toml", NULL, SIZE_MAX, &simulation), POLLOI_FAILED,
          "`threads`");
    FAILS(polloi_simulation_from_mesh("a.obj", NAN, NULL, 1, &simulation), POLLOI_FAILED,
          "`seconds`");
    FAILS(polloi_crowd_open("shot.toml", &crowd), POLLOI_FAILED, "not a Polloi cache");

    WORKS(polloi_simulation_open("shot.toml", "stepped.polloi", 2, &simulation));
    while (has_more) {
        misuse(simulation);
        WORKS(polloi_simulation_frame(simulation, &frame));
        if (frame == 49) WORKS(polloi_agent_pose(simulation, 7, live, 64, &count));
        WORKS(polloi_simulation_step(simulation, &has_more));
    }
    WORKS(polloi_simulation_finish(simulation));
    FAILS(polloi_agent_remove(simulation, 0), POLLOI_FAILED, "it is finished");
    WORKS(polloi_simulation_close(simulation));

    WORKS(polloi_simulation_open("shot.toml", NULL, 1, &second));
    FAILS(polloi_simulation_frame(simulation, &frame), POLLOI_STALE_HANDLE, "closed");
    FAILS(polloi_simulation_close(simulation), POLLOI_STALE_HANDLE, "closed");
    crowd.handle = second.handle;
    FAILS(polloi_crowd_close(crowd), POLLOI_STALE_HANDLE, "this crowd");
    WORKS(polloi_agent_remove(second, 2));
    FAILS(polloi_agent_get(second, 2, "speed", &frame), POLLOI_FAILED, "not in the shot");
    WORKS(polloi_simulation_close(second));

    WORKS(polloi_crowd_open("stepped.polloi", &crowd));
    FAILS(polloi_crowd_pose(crowd, 20, 49, kept, 64, &count), POLLOI_FAILED, "agent 20");
    FAILS(polloi_crowd_pose(crowd, 7, NAN, kept, 64, &count), POLLOI_FAILED, "no frame");
    WORKS(polloi_crowd_pose(crowd, 7, 49, kept, 64, &count));
    HOLDS(count == 23);
    for (size_t joint = 0; joint < count; joint++) {
        double alike = 0;
        for (int at = 0; at < 4; at++) alike += live[joint].rotation[at] * kept[joint].rotation[at];
        HOLDS(fabs(alike) > 0.99 && fabs(live[joint].position[0] - kept[joint].position[0]) < 0.05);
    }
    WORKS(polloi_crowd_close(crowd));
    return 0;
}
