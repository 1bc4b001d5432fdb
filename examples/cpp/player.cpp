// A platformer's player, with lambdas as its actions.

#include <cstdio>
#include <playchart.hpp>

using namespace std::chrono_literals;
using Seconds = std::chrono::duration<float>;

static int Fail(const playchart::Result<>& result) {
    std::fprintf(stderr, "%s\n", result.Message());
    return 1;
}

int main(int argc, char** argv) {
    const auto chart = playchart::Chart::Load(argc > 1 ? argv[1] : "examples/charts/player.chart");
    if (!chart) return Fail(chart);

    float x = 0, fall_speed = 0, stamina = 0;
    playchart::Bindings actions;
    actions.On("play", [](const char* clip) { std::printf("play %s\n", clip); })
        .On("walk", [&](Seconds dt) { x += 4 * dt.count(); })
        .On("apply_gravity", [&](Seconds dt) { fall_speed += 10 * dt.count(); })
        .On("regain_stamina", [&](Seconds dt) { stamina += dt.count(); });

    auto player = playchart::Machine::Create(*chart, actions);
    if (!player) return Fail(player);

    for (const char* event : {"Move", "Jump", "Attack", "Land"}) {
        const auto outcome = player->Send(event);
        if (!outcome) return Fail(outcome);
        if (*outcome == PC_DROPPED) std::printf("no %s now\n", event);

        if (const auto ticked = player->Tick(500ms); !ticked) return Fail(ticked);
        std::printf("after %s: %s\n", event, player->Is("Airborne") ? "in the air" : "on the ground");
    }
    std::printf("x %.1f, fall speed %.1f, stamina %.1f\n", x, fall_speed, stamina);
}
