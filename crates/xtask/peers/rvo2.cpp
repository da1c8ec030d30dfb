// Steps RVO2 on a table of starts and goals, and prints the seconds that the stepping took and the
// mean metres walked.
// Usage: rvo2 TABLE STEPS, where TABLE has a header and then x,y,z,goal_x,goal_y,goal_z.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <string>
#include <vector>

// One translation unit of all RVO2's sources, which lets the compiler inline across them.
#include <rvo2_sources.h>

namespace {
constexpr float kStep = 0.1F;
constexpr float kRadius = 0.25F;
constexpr float kSpeed = 1.3F;
constexpr float kReach = 5.0F;
constexpr float kHorizon = 2.0F;
constexpr std::size_t kNeighbours = 10;
}  // namespace

int main(int count, char** arguments) {
  if (count != 3) return 2;
  RVO::RVOSimulator simulator(kStep, kReach, kNeighbours, kHorizon, kHorizon, kRadius, kSpeed);
  std::vector<RVO::Vector2> starts, goals;
  std::ifstream table(arguments[1]);
  for (std::string row; std::getline(table, row);) {
    float x = 0, z = 0, goal_x = 0, goal_z = 0;
    if (std::sscanf(row.c_str(), "%f,%*f,%f,%f,%*f,%f", &x, &z, &goal_x, &goal_z) == 4) {
      simulator.addAgent(RVO::Vector2(x, z));
      starts.emplace_back(x, z);
      goals.emplace_back(goal_x, goal_z);
    }
  }
  if (goals.empty()) return 1;

  const auto began = std::chrono::steady_clock::now();
  for (int step = std::stoi(arguments[2]); step > 0; --step) {
    for (std::size_t agent = 0; agent < goals.size(); ++agent) {
      const RVO::Vector2 way = goals[agent] - simulator.getAgentPosition(agent);
      simulator.setAgentPrefVelocity(agent, way * (kSpeed / std::max(RVO::abs(way), kSpeed)));
    }
    simulator.doStep();
  }
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;
  double walked = 0;
  for (std::size_t agent = 0; agent < starts.size(); ++agent) {
    walked += RVO::abs(simulator.getAgentPosition(agent) - starts[agent]);
  }
  std::printf("%f %f\n", took.count(), walked / static_cast<double>(starts.size()));
  return 0;
}
