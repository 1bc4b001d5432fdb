// Many agents on one chart.
#pragma once

#include <array>

#include "owner.hpp"

namespace playchart {

/// An agent's place in the game's own arrays.
inline size_t Index(Agent agent) { return pc_agent_index(agent); }

/// Owns a `pc_crowd` and its lambdas. Each call does what the `pc_crowd_` or `pc_agent_` call of its name does.
class Crowd : public detail::Owner<Crowd, pc_crowd> {
public:
    Result<Agent> Spawn() { return detail::Fetch<Agent>(pc_crowd_spawn, Handle()); }
    Result<> SeedSpawns(uint64_t seed) { return pc_crowd_seed_spawns(Handle(), seed); }

    template <class Count, class Unit>
    Result<> Tick(std::chrono::duration<Count, Unit> dt) {
        return pc_crowd_tick(Pin()->handle, detail::ToNanoseconds(dt));
    }

    template <class... Values>
    Result<> Broadcast(Named<EventId> event, Values... values) {
        const std::array<pc_value, sizeof...(Values)> written{detail::Write(values)...};
        return With(event, [&](EventId id) {
            return Result<>(pc_crowd_broadcast(Handle(), id, written.data(), written.size()));
        });
    }

    Result<std::vector<Agent>> Agents() const { return detail::FetchList<Agent>(pc_crowd_agents, Handle()); }
    Result<std::vector<Agent>> Faults() const { return detail::FetchList<Agent>(pc_crowd_faults, Handle()); }

    Result<std::vector<Agent>> AgentsIn(Named<StateId> state) const {
        return With(state, [&](StateId id) { return detail::FetchList<Agent>(pc_crowd_agents_in, Handle(), id); });
    }

    Result<> Despawn(Agent agent) { return For(agent, pc_agent_despawn); }
    Result<> Start(Agent agent) { return For(agent, pc_agent_start); }
    Result<> Stop(Agent agent) { return For(agent, pc_agent_stop); }
    Result<> Seed(Agent agent, uint64_t seed) { return For(agent, pc_agent_seed, seed); }

    template <class... Values>
    Result<pc_outcome> Send(Agent agent, Named<EventId> event, Values... values) {
        const std::array<pc_value, sizeof...(Values)> written{detail::Write(values)...};
        return With(event, [&](EventId id) {
            return Of<pc_outcome>(agent, pc_agent_send, id, written.data(), written.size());
        });
    }

    Result<> Goto(Agent agent, Named<StateId> state) {
        return With(state, [&](StateId id) { return For(agent, pc_agent_goto, id); });
    }

    template <class T>
    Result<> Set(Agent agent, Named<VarId> input, T value) {
        return With(input, [&](VarId id) { return For(agent, pc_agent_set, id, detail::Write(value)); });
    }

    template <class T>
    Result<T> Get(Agent agent, Named<VarId> var) const {
        return detail::Read<T>(With(var, [&](VarId id) { return Of<pc_value>(agent, pc_agent_get, id); }));
    }

    Result<bool> Is(Agent agent, Named<StateId> state) const {
        return With(state, [&](StateId id) { return Of<bool>(agent, pc_agent_is, id); });
    }

    Result<std::vector<StateId>> Active(Agent agent) const {
        if (const auto phase = Phase(agent); !phase) return Result<>(phase);
        return detail::FetchList<StateId>(pc_agent_active, agent);
    }

    Result<pc_phase> Phase(Agent agent) const { return Of<pc_phase>(agent, pc_agent_phase); }

private:
    template <class Function, class... Arguments>
    Result<> For(Agent agent, Function function, Arguments... arguments) const {
        const auto core = Pin();
        if (agent.crowd.bits != core->handle.bits) return {PC_BAD_HANDLE, "the agent is not of this crowd"};
        return function(agent, arguments...);
    }

    template <class T, class Function, class... Arguments>
    Result<T> Of(Agent agent, Function function, Arguments... arguments) const {
        T value{};
        const Result<> status = For(agent, function, arguments..., &value);
        return {status, value};
    }
};

}  // namespace playchart
