// Steps DetourCrowd on a table of starts and goals, and prints the seconds that the stepping took
// and the mean metres walked. Usage: detour_crowd TABLE STEPS

#include <DetourCommon.h>
#include <DetourCrowd.h>
#include <DetourNavMeshBuilder.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <string>
#include <vector>

namespace {

constexpr float STEP = 0.1f, RADIUS = 0.25f, SPEED = 1.3f, HEIGHT = 1.7f;
// This sets the cells of the crowd's grid, whose entries are numbered in 16 bits. With RADIUS itself
// 25,000 agents overflow them.
constexpr float GRID_RADIUS = 0.4f;
constexpr unsigned short FLOOR = 1000;

struct Trip {
    float start[3], goal[3];
};

// One square polygon, centred on the origin.
bool build(dtNavMesh& mesh) {
    const unsigned short points[] = {0, 0, 0, 0, 0, FLOOR, FLOOR, 0, FLOOR, FLOOR, 0, 0};
    // Its corners, and then no neighbour across any edge.
    const unsigned short polygon[] = {0, 1, 2, 3, 0xffff, 0xffff, 0xffff, 0xffff}, flags = 1;
    const unsigned char area = 0;
    dtNavMeshCreateParams tile{};
    tile.verts = points;
    tile.vertCount = tile.nvp = 4;
    tile.polys = polygon;
    tile.polyFlags = &flags;
    tile.polyAreas = &area;
    tile.polyCount = 1;
    tile.cs = tile.ch = 1;
    dtVset(tile.bmin, -0.5f * FLOOR, 0, -0.5f * FLOOR);
    dtVset(tile.bmax, 0.5f * FLOOR, HEIGHT, 0.5f * FLOOR);
    unsigned char* data = nullptr;
    int size = 0;
    return dtCreateNavMeshData(&tile, &data, &size) && dtStatusSucceed(mesh.init(data, size, DT_TILE_FREE_DATA));
}

}  // namespace

int main(int count, char** arguments) {
    if (count != 3) return 2;
    std::vector<Trip> trips;
    std::ifstream table(arguments[1]);
    for (std::string row; std::getline(table, row);) {
        Trip trip{};
        auto& [start, goal] = trip;
        if (std::sscanf(row.c_str(), "%f,%*f,%f,%f,%*f,%f", &start[0], &start[2], &goal[0], &goal[2]) == 4) {
            trips.push_back(trip);
        }
    }
    const int agents = int(trips.size());
    dtNavMesh mesh;
    dtCrowd crowd;
    if (agents == 0 || !build(mesh) || !crowd.init(agents, GRID_RADIUS, &mesh)) return 1;
    dtCrowdAgentParams walker{};
    walker.radius = RADIUS;
    walker.height = HEIGHT;
    walker.maxSpeed = SPEED;
    walker.maxAcceleration = 8;
    walker.collisionQueryRange = 12 * RADIUS;
    walker.updateFlags = DT_CROWD_OBSTACLE_AVOIDANCE;
    for (const Trip& trip : trips) crowd.addAgent(trip.start, &walker);

    const auto began = std::chrono::steady_clock::now();
    for (int step = std::stoi(arguments[2]); step > 0; --step) {
        for (int agent = 0; agent < agents; ++agent) {
            float way[3];
            dtVsub(way, trips[agent].goal, crowd.getAgent(agent)->npos);
            dtVscale(way, way, SPEED / std::max(dtVlen(way), SPEED));
            crowd.requestMoveVelocity(agent, way);
        }
        crowd.update(STEP, nullptr);
    }
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;
    double walked = 0;
    for (int agent = 0; agent < agents; ++agent) walked += dtVdist(trips[agent].start, crowd.getAgent(agent)->npos);
    std::printf("%f %f\n", took.count(), walked / agents);
}
