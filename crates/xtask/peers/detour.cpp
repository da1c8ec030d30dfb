// Times Detour's route queries on a set: detour SET.obj QUERIES RADIUS ROUNDS REPEATS
// Prints each route's length, and the least microseconds a query of any round.

#include <DetourCommon.h>
#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <Recast.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <fstream>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

namespace {

// Polloi's default limits. The cells are as coarse as Recast advises, half the radius, since finer
// ones give Detour more polygons to search.
constexpr float SLOPE = 60, STEP = 0.35f, HEADROOM = 1.7f, CELL_HEIGHT = 0.05f;
constexpr int CELLS_A_RADIUS = 2, MOST_CORNERS = 6, LONGEST = 256;

// The numbers of each line of a file that starts with a word.
std::vector<std::vector<float>> lines(const char* path, const std::string& word) {
    std::vector<std::vector<float>> found;
    std::ifstream file(path);
    for (std::string line, cell; std::getline(file, line);) {
        std::istringstream cells(line);
        if (cells >> cell && cell == word) {
            found.emplace_back();
            while (cells >> cell) found.back().push_back(std::stof(cell));
        }
    }
    return found;
}

bool build(const char* set, float radius, dtNavMesh& mesh) {
    std::vector<float> points;
    std::vector<int> corners;
    for (const auto& point : lines(set, "v")) points.insert(points.end(), &point[0], &point[3]);
    for (const auto& face : lines(set, "f")) {
        for (size_t last = 2; last < face.size(); ++last) {
            for (float corner : {face[0], face[last - 1], face[last]}) corners.push_back(int(corner) - 1);
        }
    }
    const int count = int(points.size() / 3), triangles = int(corners.size() / 3);
    const int height = int(std::ceil(HEADROOM / CELL_HEIGHT)), climb = int(STEP / CELL_HEIGHT);
    const float cell = radius / CELLS_A_RADIUS;
    float low[3], high[3];
    int width, depth;
    rcCalcBounds(points.data(), count, low, high);
    rcCalcGridSize(low, high, cell, &width, &depth);

    rcContext context(false);
    auto &solid = *rcAllocHeightfield();
    auto &open = *rcAllocCompactHeightfield();
    auto &contours = *rcAllocContourSet();
    auto &polygons = *rcAllocPolyMesh();
    auto &detail = *rcAllocPolyMeshDetail();
    std::vector<unsigned char> areas(triangles);
    rcCreateHeightfield(&context, solid, width, depth, low, high, cell, CELL_HEIGHT);
    rcMarkWalkableTriangles(&context, SLOPE, points.data(), count, corners.data(), triangles, areas.data());
    rcRasterizeTriangles(&context, points.data(), count, corners.data(), areas.data(), triangles, solid, climb);
    rcFilterLowHangingWalkableObstacles(&context, climb, solid);
    rcFilterLedgeSpans(&context, height, climb, solid);
    rcFilterWalkableLowHeightSpans(&context, height, solid);
    // The numbers from here on are the defaults of Recast's demo, with its longest edge of 12 m.
    const bool is_built = rcBuildCompactHeightfield(&context, height, climb, solid, open) &&
        rcErodeWalkableArea(&context, CELLS_A_RADIUS, open) && rcBuildDistanceField(&context, open) &&
        rcBuildRegions(&context, open, 0, 8 * 8, 20 * 20) &&
        rcBuildContours(&context, open, 1.3f, int(12 / cell), contours) &&
        rcBuildPolyMesh(&context, contours, MOST_CORNERS, polygons) &&
        rcBuildPolyMeshDetail(&context, polygons, open, 6 * cell, CELL_HEIGHT, detail);
    if (!is_built) return false;
    std::fill_n(polygons.flags, polygons.npolys, 1);

    dtNavMeshCreateParams tile{};
    tile.verts = polygons.verts;
    tile.vertCount = polygons.nverts;
    tile.polys = polygons.polys;
    tile.polyAreas = polygons.areas;
    tile.polyFlags = polygons.flags;
    tile.polyCount = polygons.npolys;
    tile.nvp = polygons.nvp;
    tile.detailMeshes = detail.meshes;
    tile.detailVerts = detail.verts;
    tile.detailVertsCount = detail.nverts;
    tile.detailTris = detail.tris;
    tile.detailTriCount = detail.ntris;
    tile.walkableHeight = HEADROOM;
    tile.walkableRadius = radius;
    tile.walkableClimb = STEP;
    dtVcopy(tile.bmin, polygons.bmin);
    dtVcopy(tile.bmax, polygons.bmax);
    tile.cs = cell;
    tile.ch = CELL_HEIGHT;
    tile.buildBvTree = true;
    unsigned char* data = nullptr;
    int size = 0;
    return dtCreateNavMeshData(&tile, &data, &size) && dtStatusSucceed(mesh.init(data, size, DT_TILE_FREE_DATA));
}

float route(const dtNavMeshQuery& query, const float* from, const float* to) {
    const dtQueryFilter filter;
    const float reach[3] = {0.5f, 1, 0.5f};
    dtPolyRef first = 0, last = 0, corridor[LONGEST];
    float start[3], goal[3], points[3 * LONGEST], length = 0;
    int polygons = 0, count = 0;
    query.findNearestPoly(from, reach, &filter, &first, start);
    query.findNearestPoly(to, reach, &filter, &last, goal);
    query.findPath(first, last, start, goal, &filter, corridor, &polygons, LONGEST);
    if (polygons == 0 || corridor[polygons - 1] != last) return NAN;
    query.findStraightPath(start, goal, corridor, polygons, points, nullptr, nullptr, &count, LONGEST);
    for (int at = 1; at < count; ++at) length += dtVdist(&points[3 * at - 3], &points[3 * at]);
    return length;
}

}  // namespace

int main(int count, char** arguments) {
    dtNavMesh mesh;
    dtNavMeshQuery query;
    if (count != 6 || !build(arguments[1], std::stof(arguments[3]), mesh)) return 1;
    query.init(&mesh, 2048);
    const auto trips = lines(arguments[2], "pf");
    for (const auto& trip : trips) std::cout << "length " << route(query, &trip[0], &trip[3]) << "\n";

    const int rounds = std::stoi(arguments[4]), repeats = std::stoi(arguments[5]);
    double least = INFINITY;
    for (int round = 0; round < rounds; ++round) {
        const auto began = std::chrono::steady_clock::now();
        for (int repeat = 0; repeat < repeats; ++repeat) {
            for (const auto& trip : trips) route(query, &trip[0], &trip[3]);
        }
        const std::chrono::duration<double, std::micro> took = std::chrono::steady_clock::now() - began;
        least = std::min(least, took.count() / double(trips.size() * repeats));
    }
    std::cout << "time " << least << "\n";
}
