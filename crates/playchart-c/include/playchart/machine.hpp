// One running copy of a chart.
#pragma once

#include <array>

#include "owner.hpp"

namespace playchart {

/// Owns a `pc_machine`, its lambdas and its `State` objects. Each call does what the C call of its name does.
class Machine : public detail::Owner<Machine, pc_machine> {
public:
    Result<> Start() { return pc_machine_start(Pin()->handle); }
    Result<> Stop() { return pc_machine_stop(Pin()->handle); }
    Result<> Seed(uint64_t seed) { return pc_machine_seed(Handle(), seed); }

    template <class... Values>
    Result<pc_outcome> Send(Named<EventId> event, Values... values) {
        const std::array<pc_value, sizeof...(Values)> written{detail::Write(values)...};
        return With(event, [&](EventId id) { return Offer(id, written.data(), written.size()); });
    }

    template <class Count, class Unit>
    Result<> Tick(std::chrono::duration<Count, Unit> dt) {
        const auto core = Pin();
        const uint64_t nanoseconds = detail::ToNanoseconds(dt);
        const Result<> ticked = pc_machine_tick(core->handle, nanoseconds);
        if (!ticked) return ticked;
        return VisitStates(core, false, [&](State& state, Machine& self) {
            state.Update(self, detail::FromNanoseconds(nanoseconds));
            return false;
        });
    }

    Result<> Goto(Named<StateId> state) {
        return With(state, [&](StateId id) { return Result<>(pc_machine_goto(Handle(), id)); });
    }

    template <class T>
    Result<> Set(Named<VarId> input, T value) {
        return With(input, [&](VarId id) { return Result<>(pc_machine_set(Handle(), id, detail::Write(value))); });
    }

    template <class T>
    Result<T> Get(Named<VarId> var) const {
        const auto get = [&](VarId id) { return detail::Fetch<pc_value>(pc_machine_get, Handle(), id); };
        return detail::Read<T>(With(var, get));
    }

    Result<bool> Is(Named<StateId> state) const {
        return With(state, [&](StateId id) { return detail::Fetch<bool>(pc_machine_is, Handle(), id); });
    }

    Result<std::vector<StateId>> Active() const { return detail::FetchList<StateId>(pc_machine_active, Handle()); }
    Result<pc_phase> Phase() const { return detail::Fetch<pc_phase>(pc_machine_phase, Handle()); }

    /// Makes a `T`, derived from `State`, and attaches it to the state of that name for the life of the machine. If
    /// that state is active, its `Enter` runs now.
    template <class T, class... Arguments>
    Result<T*> Attach(const char* name, Arguments&&... arguments) {
        const auto core = Pin();
        const auto id = core->chart.FindState(name);
        if (!id) return Result<>(id);
        if (Attached(*core, *id)) return Result<>(PC_BAD_ARGUMENT, std::string("`") + name + "` has an object already");
        if (const Result<> set = core->Listen(core->kinds, true); !set) return set;

        static_assert(std::is_convertible_v<T*, State*>, "the class must derive publicly from playchart::State");
        auto owned = std::make_unique<T>(std::forward<Arguments>(arguments)...);
        T* const object = owned.get();
        core->states.push_back({*id, name, std::move(owned)});
        if (Is(*id)) static_cast<State*>(object)->Enter();
        return {PC_OK, object};
    }

private:
    static State* Attached(const Core& core, StateId id) {
        for (const Attachment& state : core.states) {
            if (state.id == id) return state.object.get();
        }
        return nullptr;
    }

    /// Visits the objects of the states that are active now, and still are at their turn, until one gives true.
    template <class Visit>
    static Result<bool> VisitStates(const std::shared_ptr<Core>& core, bool backwards, Visit visit) {
        if (core->states.empty()) return {PC_OK, false};
        Machine self;
        self.core_ = core;
        self.borrows_ = true;
        std::array<StateId, 32> few;
        const auto count = detail::Fetch<size_t>(pc_machine_active, core->handle, few.data(), few.size());
        if (!count) return Result<>(count);
        const auto many = *count > few.size() ? *self.Active() : std::vector<StateId>();
        for (size_t turn = 0; turn < *count && !core->muted; ++turn) {
            const size_t at = backwards ? *count - 1 - turn : turn;
            const StateId id = many.empty() ? few[at] : many[at];
            State* const state = Attached(*core, id);
            if (state && self.Is(id) && visit(*state, self)) return {PC_OK, true};
        }
        return {PC_OK, false};
    }

    Result<pc_outcome> Offer(EventId id, const pc_value* values, size_t count) {
        const auto core = Pin();
        const Event event(core->chart, id, values, count);
        // The send would start it, and the first states should see the event too.
        if (!core->states.empty() && *Phase() == PC_UNSTARTED) {
            if (const Result<> started = Start(); !started) return started;
        }
        const auto handle = [&](State& state, Machine& self) { return state.HandleEvent(self, event); };
        const auto used = VisitStates(core, true, handle);
        if (!used.Ok()) return Result<>(used);
        if (*used) return {PC_OK, PC_HANDLED};
        return detail::Fetch<pc_outcome>(pc_machine_send, core->handle, id, values, count);
    }
};

}  // namespace playchart
