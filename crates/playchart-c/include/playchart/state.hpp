// Classes that attach to the states of a chart.
#pragma once

#include "chart.hpp"

namespace playchart {

class Machine;

/// An event on its way to a machine.
struct Event {
    EventId id;
    const pc_value* values;
    size_t count;

    template <class T>
    Result<T> Get(size_t index) const {
        if (index >= count) return Result<>(PC_BAD_ARGUMENT, "the event has no such value");
        return detail::Read<T>({PC_OK, values[index]});
    }
};

/// The code of one state; see `Machine::Attach`. The hooks that are handed the machine may call it. The others run in
/// the middle of a move, when it is busy.
class State {
public:
    virtual ~State() = default;

    /// Each of these runs just before the chart's own hook of that name.
    virtual void Enter() {}
    virtual void Exit() {}
    virtual void Suspend() {}
    virtual void Resume() {}

    /// Runs after each tick at whose end the state is active, a parent before its children, with the whole tick.
    virtual void Update(Machine&, Duration) {}

    /// Sees each event that the game sends before the chart does, a child before its parent. True uses the event up.
    virtual bool HandleEvent(Machine&, const Event&) { return false; }
};

}  // namespace playchart
