// The ghosts as a crowd in the C library. The work is the number of agents and the first inputs of each, and then the
// flips, a hundredth of the agents for each frame. A flip is its agent times four, its input times two, and its value.

#include <playchart.hpp>

#include "benchmark.hpp"

namespace {

constexpr size_t kFramesInARound = 5;

/// The flips of one input in one frame.
struct Flips {
    std::vector<pc_agent> agents;
    std::vector<pc_value> values;
};

struct Maze {
    explicit Maze(const Work& work) : sums(work[0]) {
        const auto chart = playchart::Chart::Load(CHARTS "/ghost.chart");
        const pc_binding mark{"mark(int)", Mark, sums.data()};
        Must(pc_crowd_create(chart->Handle(), &mark, 1, &crowd) == PC_OK);
        Must(pc_crowd_prefetch(crowd, sums.data(), sizeof(Checksum)) == PC_OK);
        inputs[0] = *chart->FindVar("sees_player");
        inputs[1] = *chart->FindVar("blue");

        std::vector<pc_agent> agents(sums.size());
        for (size_t at = 0; at < agents.size(); ++at) {
            Must(pc_crowd_spawn(crowd, &agents[at]) == PC_OK);
            for (int input = 0; input < 2; ++input)
                pc_agent_set(agents[at], inputs[input], pc_bool(work[1 + at] >> input & 1));
        }
        Must(pc_crowd_tick(crowd, 0) == PC_OK);
        for (size_t at = 1 + agents.size(), flipped = 0; at < work.size(); ++at, ++flipped) {
            if (flipped % (agents.size() / 100) == 0) frames.emplace_back();
            Flips& flips = frames.back()[work[at] >> 1 & 1];
            flips.agents.push_back(agents[work[at] >> 2]);
            flips.values.push_back(pc_bool(work[at] & 1));
        }
    }

    static void Mark(void* all, pc_call* call) {
        static_cast<Checksum*>(all)[pc_agent_index(call->agent)].Fold(call->values[0].as.integer);
    }

    void Round(size_t round) {
        for (size_t frame = round * kFramesInARound; frame < (round + 1) * kFramesInARound; ++frame) {
            for (size_t input = 0; input < 2; ++input) {
                const Flips& flips = frames[frame][input];
                Must(pc_crowd_set_all(crowd, inputs[input], flips.agents.data(), flips.values.data(),
                                      flips.agents.size()) == PC_OK);
            }
            Must(pc_crowd_tick(crowd, 16666667) == PC_OK);
        }
    }

    uint64_t SumUp() const {
        uint64_t total = 0;
        for (const Checksum& sum : sums) total = total * 1000003 + sum.value;
        return total;
    }

    std::vector<Checksum> sums;
    pc_crowd crowd{};
    pc_var inputs[2];
    std::vector<std::array<Flips, 2>> frames;
};

Implementation InTheLibrary(const Work& work) {
    const auto maze = std::make_shared<Maze>(work);
    return {[maze](size_t round) { maze->Round(round); }, [maze] { return maze->SumUp(); }};
}

}  // namespace

Implementations GhostImplementations() { return {{"C library", InTheLibrary}}; }
