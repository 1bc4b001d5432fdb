// A monkey that rests, walks and turns. The chart decides when, and a class for each state moves its sprite.

#include <cstdio>
#include <playchart.hpp>

using namespace std::chrono_literals;

struct Sprite {
    int x = 0;
    bool faces_left = false;
};

class Stop : public playchart::State {
    void Enter() override { std::puts("sits down"); }
};

class Walk : public playchart::State {
public:
    explicit Walk(Sprite& sprite) : sprite_(sprite) {}

    void Enter() override { std::printf("walks %s from %d\n", sprite_.faces_left ? "left" : "right", sprite_.x); }
    void Update(playchart::Machine& machine, playchart::Duration) override {
        sprite_.x = *machine.Get<int>("position");
    }

private:
    Sprite& sprite_;
};

class Turn : public playchart::State {
public:
    explicit Turn(Sprite& sprite) : sprite_(sprite) {}

    void Exit() override { sprite_.faces_left = !sprite_.faces_left; }

private:
    Sprite& sprite_;
};

static int Fail(const playchart::Result<>& result) {
    std::fprintf(stderr, "%s\n", result.Message());
    return 1;
}

int main(int argc, char** argv) {
    const auto chart = playchart::Chart::Load(argc > 1 ? argv[1] : "examples/charts/monkey.chart");
    if (!chart) return Fail(chart);

    Sprite sprite;
    auto monkey = playchart::Machine::Create(*chart);
    if (!monkey) return Fail(monkey);
    if (const auto attached = monkey->Attach<Stop>("Stop"); !attached) return Fail(attached);
    if (const auto attached = monkey->Attach<Walk>("Walk", sprite); !attached) return Fail(attached);
    if (const auto attached = monkey->Attach<Turn>("Turn", sprite); !attached) return Fail(attached);

    for (int frame = 0; frame < 450; ++frame) {
        if (const auto ticked = monkey->Tick(100ms); !ticked) return Fail(ticked);
    }
    std::printf("ends at %d\n", *monkey->Get<int>("position"));
}
