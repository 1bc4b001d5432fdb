// Charts and their ids.
#pragma once

#include "values.hpp"

inline bool operator==(pc_state a, pc_state b) { return a.bits == b.bits; }
inline bool operator!=(pc_state a, pc_state b) { return !(a == b); }
inline bool operator==(pc_event a, pc_event b) { return a.bits == b.bits; }
inline bool operator!=(pc_event a, pc_event b) { return !(a == b); }

namespace playchart {

using StateId = pc_state;
using EventId = pc_event;
using VarId = pc_var;

/// Owns a `pc_chart`. Machines and crowds may outlive it.
class Chart {
public:
    Chart() = default;
    explicit Chart(pc_chart owned) : handle_(owned) {}
    Chart(Chart&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}

    Chart& operator=(Chart other) noexcept {
        std::swap(handle_, other.handle_);
        return *this;
    }

    ~Chart() {
        if (handle_.bits != 0) pc_chart_destroy(handle_);
    }

    static Result<Chart> Load(const std::string& path) { return Own(pc_chart_load, path); }
    static Result<Chart> Parse(const std::string& text) { return Own(pc_chart_parse, text); }

    Result<StateId> FindState(const char* name) const { return detail::Fetch<StateId>(pc_chart_state, handle_, name); }
    Result<EventId> FindEvent(const char* name) const { return detail::Fetch<EventId>(pc_chart_event, handle_, name); }
    Result<VarId> FindVar(const char* name) const { return detail::Fetch<VarId>(pc_chart_var, handle_, name); }

    Result<std::string> Name(StateId state) const {
        const auto name = detail::Fetch<const char*>(pc_chart_state_name, handle_, state);
        return {name, name ? *name : ""};
    }

    pc_chart Handle() const { return handle_; }

private:
    static Result<Chart> Own(pc_status (*read)(const char*, pc_chart*), const std::string& text) {
        const auto handle = detail::Fetch<pc_chart>(read, text.c_str());
        return {handle, Chart(*handle)};
    }

    pc_chart handle_{};
};

/// A parameter that takes an id, or a name to be looked up during the call.
template <class Id>
class Named {
public:
    Named(Id id) : id_(id) {}
    Named(const char* name) : name_(name), by_name_(true) {}
    Named(const std::string& name) : Named(name.c_str()) {}

    Result<Id> In(const Chart& chart) const {
        if (!by_name_) return {PC_OK, id_};
        if constexpr (std::is_same_v<Id, StateId>) {
            return chart.FindState(name_);
        } else if constexpr (std::is_same_v<Id, EventId>) {
            return chart.FindEvent(name_);
        } else {
            return chart.FindVar(name_);
        }
    }

private:
    Id id_{};
    const char* name_ = nullptr;
    bool by_name_ = false;
};

}  // namespace playchart
