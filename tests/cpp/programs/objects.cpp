// What the State classes do that Rust's cannot: hooks that call, or destroy, their own machine.

#include "../../../crates/playchart-c/tests/macros.h"

#include <playchart/objects.hpp>

#include "expect.hpp"

using namespace playchart::objects;
using namespace std::chrono_literals;

struct World;
using Brain = Machine<World, int>;

struct World {
    std::string log;
    /// Runs in the hook whose line is `when`.
    std::string when;
    std::function<void(State<World, int>&)> then;
    /// Whether the event 1 leads from A to C, and 2 back.
    bool moves = false;
    std::optional<Brain> machine;

    std::string Log() { return std::exchange(log, ""); }
};

struct A;
struct C;

struct Logged : State<World, int> {
    void Enter(World& world) override { Say(world, "+"); }
    void Exit(World& world) override { Say(world, "-"); }
    void Suspend(World& world) override { Say(world, "z"); }
    void Resume(World& world) override { Say(world, "^"); }
    void Update(World& world, playchart::Duration) override { Say(world, "u"); }
    bool HandleEvent(World& world, const int& event) override {
        Say(world, std::to_string(event));
        if (!world.moves) return false;
        return event == 1 ? Name() == "A" && TransitionTo<C>() : TransitionTo<A>();
    }

    void Say(World& world, const std::string& what) {
        const std::string line = what + std::string(Name());
        world.log += line + " ";
        if (line == world.when) world.then(*this);
    }
};

struct A : Logged {};
struct B : Logged {};
struct C : Logged {};
struct Stranger;

// The hooks of these two cannot be called directly.

struct Virtual : virtual State<World, int> {
    bool HandleEvent(World&, const int&) override { return TransitionTo<C>(); }
    void Exit(World& world) override { world.log += "virtual exit "; }
};

class Private : public State<World, int> {
    bool HandleEvent(World&, const int&) override { return TransitionTo<Virtual>(); }
    void Exit(World& world) override { world.log += "private exit "; }
};

static std::string faults;
static std::string Faults() { return std::exchange(faults, ""); }

/// A { B }, C.
static Brain& Build(World& world, std::string when = "", std::function<void(State<World, int>&)> then = {}) {
    Brain& machine = world.machine.emplace(world);
    machine.Add<A>();
    machine.Add<B, A>();
    machine.Add<C>();
    world.log.clear();
    world.when = std::move(when);
    world.then = std::move(then);
    return machine;
}

int main() {
    on_fault = [](Fault fault, std::string_view state) { faults += std::string(state) + ": " + Describe(fault); };
    World world;

    Build(world, "+A", [](auto& state) { state.template TransitionTo<C>(); }).Start();
    EXPECT(world.Log() == "+A +B -B -A +C ");
    *world.machine = Brain(world);
    EXPECT(world.Log() == "-C ");

    Build(world, "+B", [](auto& state) { state.template TransitionTo<B>(); }).Start();
    EXPECT(Faults().find("B: more than 1,000") == 0 && world.machine->Is<B>());

    Build(world, "+A", [&](auto&) { EXPECT(world.machine->Send(7) == Outcome::Queued); }).Send(1);
    EXPECT(world.Log() == "+A +B 7B 7A 1B 1A ");

    Build(world, "uA", [&](auto&) { world.machine->Stop(); }).Tick(1.5s);
    EXPECT(world.Log() == "+A +B uA uB -B -A " && world.machine->CurrentPhase() == Phase::Stopped);
    EXPECT(world.machine->Get<A>()->Time() == 1500ms);

    Build(world, "uA", [&](auto&) { world.machine->Tick(1s); }).Tick(1s);
    EXPECT(Faults() == ": a hook cannot tick its own machine");

    Build(world, "1B", [](auto& state) { EXPECT(!state.template TransitionTo<Stranger>()); }).Send(1);
    EXPECT(Faults().find("Stranger: the machine has no such state") == 0 && world.machine->Is<B>());
    EXPECT(!world.machine->Add<Logged>() && Faults().find("Logged: a running machine") == 0);
    EXPECT(!Build(world).Add<A>() && Faults() == "A: the state was added twice");

    // Whichever hook destroys the machine, each entry has had its one exit by then.
    for (const char* when : {"+A", "+B", "uA", "1B", "zB", "zA", "+C", "-C", "^A", "^B", "-B", "-A"}) {
        std::string at_the_end;
        Brain& machine = Build(world, when, [&](auto&) {
            world.when.clear();
            world.machine.reset();
            at_the_end = world.log;
        });
        machine.OnEvent<A>([](A& state, World&, int) { return state.Push<C>(); });
        machine.OnUpdate<C>([](C& state, World&, playchart::Duration) { state.Pop(); });
        machine.Tick(1s);
        if (world.machine) machine.Send(1);
        if (world.machine) machine.Tick(1s);
        if (world.machine) machine.TransitionTo<C>();
        const auto count = [&](char sign) { return std::count(world.log.begin(), world.log.end(), sign); };
        EXPECT(!world.machine && world.log == at_the_end && count('+') == count('-'));
    }

    // The same on the short way, which an event takes in a machine with no pushes and no added handlers.
    for (const char* when : {"1B", "1A", "-B", "-A", "+C", "2C", "-C", "+A", "+B"}) {
        std::string at_the_end;
        Brain& machine = Build(world);
        machine.Start();
        world.when = when;
        world.then = [&](auto&) {
            world.when.clear();
            world.machine.reset();
            at_the_end = world.log;
        };
        world.moves = true;
        machine.Send(1);
        if (world.machine) machine.Send(2);
        const auto count = [&](char sign) { return std::count(world.log.begin(), world.log.end(), sign); };
        EXPECT(!world.machine && world.log == at_the_end && count('+') == count('-'));
    }

    Brain& machine = world.machine.emplace(world);
    EXPECT(machine.Send(1) == Outcome::Dropped && machine.Send(1) == Outcome::Dropped);
    machine.Stop();
    machine.Add<Private>();
    machine.Add<Virtual>();
    machine.Add<C>();
    world.log.clear();
    machine.Start();
    EXPECT(machine.Send(1) == Outcome::Handled && machine.Send(2) == Outcome::Handled);
    EXPECT(world.Log() == "private exit virtual exit +C ");
    return failures;
}
