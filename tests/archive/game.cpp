// Plays a generated machine beside the library's, and then edits the chart under the library's.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <string>
#include <thread>

#include "door.hpp"

using namespace std::chrono_literals;

struct Castle {
    std::string heard;
    void play(const char* sound) { heard = sound; }
};

static void Expect(bool is_so, const char* what) {
    if (is_so) return;
    std::fprintf(stderr, "expected %s\n", what);
    std::exit(1);
}

static std::string ReadChart() {
    std::ifstream file("door.chart");
    return {std::istreambuf_iterator<char>(file), {}};
}

// On Windows this writes CRLF.
static void WriteChart(const std::string& text) { std::ofstream("door.chart") << text; }

template <class Door>
static void Open(Door& door, Castle& castle) {
    door.Tick(3s, castle);
    door.Send(door::event::Use{}, castle);
    Expect(door.Is(door::State::Open), "an open door");
}

int main() {
    Castle castle;
    door::Machine compiled;
    door::Live live;
    Open(compiled, castle);
    Expect(castle.heard == "creak", "a creak");
    Open(live, castle);
    Expect(live.Checksum() == compiled.Checksum(), "the same checksum from both");

    const std::string original = ReadChart();
    WriteChart(std::string(original).replace(original.find("creak"), 5, "squeal"));
    for (int frame = 0; frame < 3000 && castle.heard != "squeal"; ++frame) {
        std::this_thread::sleep_for(10ms);
        live.Reload(castle);
        Open(live, castle);
    }
    WriteChart(original);
    Expect(castle.heard == "squeal", "the edit to arrive");
    Expect(live.Vars().opened() > 1, "the variable to outlast the edit");
}
