/* Lets a walker into a set every second, sends each round the courtyard, takes it out where it
 * arrives, and then reads the cache.
 *
 *     courtyard courtyard.obj courtyard.polloi */

#include <math.h>
#include <polloi.h>
#include <stdio.h>
#include <stdlib.h>

enum { WALKERS = 12, STEPS_A_SECOND = 10, ROOM = 64 };

static const double gate[3] = {2, 0, 7}, door[3] = {18, 0, 8};

static void check(PolloiStatus status) {
    if (status != POLLOI_OK) {
        fprintf(stderr, "error: %s\n", polloi_last_error());
        exit(1);
    }
}

static void let_in(PolloiSimulation simulation) {
    PolloiPoint route[ROOM];
    size_t agent, corners;
    check(polloi_agent_add(simulation, "walker", gate, &agent));
    check(polloi_agent_set(simulation, agent, "speed", 1.2 + 0.03 * (double)agent));
    check(polloi_agent_plan_route(simulation, agent, door, route, ROOM, &corners));
    printf("agent %zu has a route of %zu corners\n", agent, corners);
}

/* Returns how many it took out. One who is already out is at NaN, which is near nothing. */
static int let_out(PolloiSimulation simulation) {
    PolloiPoint points[WALKERS];
    size_t count;
    int arrived = 0;
    check(polloi_simulation_positions(simulation, points, WALKERS, &count));
    for (size_t agent = 0; agent < count; agent++) {
        if (hypot(points[agent].at[0] - door[0], points[agent].at[2] - door[2]) < 1) {
            check(polloi_agent_remove(simulation, agent));
            arrived++;
        }
    }
    return arrived;
}

static void simulate(const char *set, const char *cache) {
    PolloiSimulation simulation;
    bool has_more = true;
    int arrived = 0;
    check(polloi_simulation_from_mesh(set, 35, cache, 0, &simulation));
    for (int step = 0; has_more; step++) {
        if (step % STEPS_A_SECOND == 0 && step < WALKERS * STEPS_A_SECOND) let_in(simulation);
        check(polloi_simulation_step(simulation, &has_more));
        arrived += let_out(simulation);
    }
    check(polloi_simulation_finish(simulation));
    check(polloi_simulation_close(simulation));
    printf("%s%d of %d arrived\n", polloi_last_warnings(), arrived, WALKERS);
}

static void report(const char *cache) {
    PolloiCrowd crowd;
    PolloiPoint points[WALKERS];
    PolloiJoint joints[ROOM];
    char name[ROOM];
    int32_t first, last;
    size_t count;
    check(polloi_crowd_open(cache, &crowd));
    check(polloi_crowd_frames(crowd, &first, &last));
    const double frame = (first + last) / 4.0;
    check(polloi_crowd_positions(crowd, frame, points, WALKERS, &count));
    check(polloi_crowd_pose(crowd, 0, frame, joints, ROOM, &count));
    check(polloi_crowd_joint_name(crowd, 0, 0, name, ROOM, &count));
    printf("on frame %g agent 0 is at %.2f, %.2f, with its %s %.2f m up\n", frame, points[0].at[0],
           points[0].at[2], name, joints[0].position[1]);
    check(polloi_crowd_close(crowd));
}

int main(int count, char **arguments) {
    if (count != 3) {
        fprintf(stderr, "usage: courtyard SET CACHE\n");
        return 2;
    }
    simulate(arguments[1], arguments[2]);
    report(arguments[2]);
    return 0;
}
