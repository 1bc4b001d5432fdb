// Many agents on one chart.
#pragma once

#include <array>
#include <iterator>

#include "owner.hpp"

namespace playchart {

/// An agent's place in the game's own arrays.
inline size_t Index(Agent agent) { return pc_agent_index(agent); }

/// Owns a `pc_crowd` and its lambdas. Each call does what the `pc_crowd_` or `pc_agent_` call of its name does.
class Crowd : public detail::Owner<Crowd, pc_crowd> {
public:
    Result<Agent> Spawn() { return detail::Fetch<Agent>(pc_crowd_spawn, Handle()); }
    Result<> SeedSpawns(uint64_t seed) { return pc_crowd_seed_spawns(Handle(), seed); }

    /// `array` has an item for each `Index`.
    template <class Item>
    Result<> Prefetch(const Item* array) {
        return pc_crowd_prefetch(Handle(), array, sizeof(Item));
    }

    template <class Count, class Unit>
    Result<> Tick(std::chrono::duration<Count, Unit> dt) {
        return Run(pc_crowd_tick, detail::ToNanoseconds(dt));
    }

    /// The same, on the game's threads. `parallel_for(count, run)` must call `run(part)` for each `part` below `count`,
    /// and return when all those calls have. The lambdas of different parts then run at the same time.
    template <class Count, class Unit, class ParallelFor>
    Result<> Tick(std::chrono::duration<Count, Unit> dt, ParallelFor parallel_for) {
        const pc_parallel_for forward = [](void* data, size_t count, pc_job run, void* job) noexcept {
            (*static_cast<ParallelFor*>(data))(count, [run, job](size_t part) { run(job, part); });
        };
        return Run(pc_crowd_tick_parallel, detail::ToNanoseconds(dt), forward, &parallel_for);
    }

    /// Exits every state of every agent.
    Result<> Stop() { return Run(pc_crowd_stop); }

    /// Writes one input of many agents. `agents` is an array or a `std::vector`, and `values` has a value for each.
    template <class Agents, class Values>
    Result<> SetAll(Named<VarId> input, const Agents& agents, const Values& values) {
        const size_t count = std::size(agents);
        if (count != std::size(values)) return {PC_BAD_ARGUMENT, "there must be one value for each agent"};
        return input.Then(CurrentChart(), [&](VarId id) {
            std::array<pc_value, 512> batch;
            Result<> result;
            auto value = std::begin(values);
            for (size_t first = 0; first < count; first += batch.size()) {
                const size_t size = (std::min)(batch.size(), count - first);
                for (size_t at = 0; at < size; ++at, ++value) {
                    batch[at] = detail::Write<typename std::iterator_traits<decltype(value)>::value_type>(*value);
                }
                const pc_status status = pc_crowd_set_all(Handle(), id, std::data(agents) + first, batch.data(), size);
                if (!result.HasFailure()) result = status;
            }
            return result;
        });
    }

    template <class... Values>
    Result<> Broadcast(Named<EventId> event, Values... values) {
        const std::array<pc_value, sizeof...(Values)> written{detail::Write(values)...};
        return event.Then(CurrentChart(), [&](EventId id) {
            return Result<>(Run(pc_crowd_broadcast, id, written.data(), written.size()));
        });
    }

    Result<std::vector<Agent>> Agents() const { return detail::FetchList<Agent>(pc_crowd_agents, Handle()); }
    Result<std::vector<Agent>> Faults() const { return detail::FetchList<Agent>(pc_crowd_faults, Handle()); }

    Result<std::vector<Agent>> AgentsIn(Named<StateId> state) const {
        return state.Then(CurrentChart(),
                          [&](StateId id) { return detail::FetchList<Agent>(pc_crowd_agents_in, Handle(), id); });
    }

    Result<> Despawn(Agent agent) { return For(agent, pc_agent_despawn); }
    Result<> Start(Agent agent) { return For(agent, pc_agent_start); }
    Result<> Stop(Agent agent) { return For(agent, pc_agent_stop); }
    Result<> Seed(Agent agent, uint64_t seed) { return For(agent, pc_agent_seed, seed); }

    template <class... Values>
    Result<pc_outcome> Send(Agent agent, Named<EventId> event, Values... values) {
        const std::array<pc_value, sizeof...(Values)> written{detail::Write(values)...};
        return event.Then(CurrentChart(), [&](EventId id) {
            return Of<pc_outcome>(agent, pc_agent_send, id, written.data(), written.size());
        });
    }

    /// Whether a rule would now take the event, or hear it. Only queries are called.
    template <class... Values>
    Result<bool> Can(Agent agent, Named<EventId> event, Values... values) const {
        const std::array<pc_value, sizeof...(Values)> written{detail::Write(values)...};
        return event.Then(CurrentChart(), [&](EventId id) {
            return Of<bool>(agent, pc_agent_can, id, written.data(), written.size());
        });
    }

    /// Ends the task that has this ticket. The outcome is `PC_DROPPED` if that is not running.
    Result<pc_outcome> Finish(Agent agent, Ticket<> ticket) {
        return Of<pc_outcome>(agent, pc_agent_finish, pc_ticket{ticket.bits}, pc_value{});
    }

    template <class T>
    Result<pc_outcome> Finish(Agent agent, Ticket<T> ticket, detail::Exactly<T> result) {
        return Of<pc_outcome>(agent, pc_agent_finish, pc_ticket{ticket.bits}, detail::Write(result));
    }

    Result<> Goto(Agent agent, Named<StateId> state) {
        return state.Then(CurrentChart(), [&](StateId id) { return For(agent, pc_agent_goto, id); });
    }

    template <class T>
    Result<> Set(Agent agent, Named<VarId> input, T value) {
        return input.Then(CurrentChart(), [&](VarId id) { return For(agent, pc_agent_set, id, detail::Write(value)); });
    }

    template <class T>
    Result<T> Get(Agent agent, Named<VarId> var) const {
        return detail::Read<T>(
            var.Then(CurrentChart(), [&](VarId id) { return Of<pc_value>(agent, pc_agent_get, id); }));
    }

    Result<bool> Is(Agent agent, Named<StateId> state) const {
        return state.Then(CurrentChart(), [&](StateId id) { return Of<bool>(agent, pc_agent_is, id); });
    }

    Result<std::vector<StateId>> Active(Agent agent) const {
        if (const auto phase = Phase(agent); phase.HasFailure()) return Result<>(phase);
        return detail::FetchList<StateId>(pc_agent_active, agent);
    }

    Result<pc_phase> Phase(Agent agent) const { return Of<pc_phase>(agent, pc_agent_phase); }

private:
    template <class Function, class... Arguments>
    Result<> For(Agent agent, Function function, Arguments... arguments) const {
        const Pin core(core_);
        if (agent.crowd.bits != core.Handle().bits) return {PC_BAD_HANDLE, "the agent is not of this crowd"};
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
