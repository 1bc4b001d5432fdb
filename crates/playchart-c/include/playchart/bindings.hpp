// Lambdas as actions and queries.
#pragma once

#include <functional>
#include <vector>

#include "values.hpp"

namespace playchart {
namespace detail {

template <class Self, class CHandle>
class Owner;

}  // namespace detail

using Agent = pc_agent;

/// What a chart's actions and queries call. Each machine or crowd keeps a copy.
class Bindings {
public:
    /// The lambda's types say which declaration it fits: `[](std::string_view clip, float speed) {}` fits
    /// `action play(clip: str, speed: float)`, and one that returns a value fits a query. For a crowd it may take an
    /// `Agent` first.
    template <class Lambda>
    Bindings& On(const std::string& name, Lambda lambda) {
        Add(name, std::function(std::move(lambda)));
        return *this;
    }

private:
    template <class Self, class CHandle>
    friend class detail::Owner;

    struct Entry {
        std::string signature;
        std::function<void(pc_call&)> call;
        bool muted = false;
    };

    /// The same for the C calls, good while this stays as it is.
    std::vector<pc_binding> Lend() {
        std::vector<pc_binding> lent;
        for (Entry& entry : entries_) lent.push_back({entry.signature.c_str(), Forward, &entry});
        return lent;
    }

    void Mute() {
        for (Entry& entry : entries_) entry.muted = true;
    }

    template <class T>
    using Codec = detail::Codec<std::decay_t<T>>;

    template <class... Parameters>
    struct StartsWithAgent : std::false_type {};

    template <class First, class... Rest>
    struct StartsWithAgent<First, Rest...> : std::is_same<std::decay_t<First>, Agent> {};

    // Being noexcept, this ends the program rather than let an exception into the library.
    static void Forward(void* data, pc_call* call) noexcept {
        const Entry& entry = *static_cast<Entry*>(data);
        if (!entry.muted) entry.call(*call);
    }

    template <class Answer, class... Parameters>
    void Add(const std::string& name, std::function<Answer(Parameters...)> lambda) {
        if constexpr (StartsWithAgent<Parameters...>::value) {
            AddWithAgent(name, std::move(lambda));
        } else {
            auto without = [lambda](Agent, Parameters... values) { return lambda(values...); };
            AddWithAgent(name, std::function<Answer(Agent, Parameters...)>(std::move(without)));
        }
    }

    template <class Answer, class First, class... Parameters>
    void AddWithAgent(const std::string& name, std::function<Answer(First, Parameters...)> lambda) {
        std::string types;
        (types.append(types.empty() ? "" : ", ").append(Codec<Parameters>::name), ...);
        std::string signature = name + "(" + types + ")";
        if constexpr (!std::is_void_v<Answer>) signature.append(" -> ").append(Codec<Answer>::name);
        auto apply = [lambda](pc_call& call) { Apply(lambda, call, std::index_sequence_for<Parameters...>()); };
        entries_.push_back({std::move(signature), std::move(apply)});
    }

    template <class Answer, class First, class... Parameters, size_t... At>
    static void Apply(const std::function<Answer(First, Parameters...)>& lambda, pc_call& call,
                      std::index_sequence<At...>) {
        if constexpr (std::is_void_v<Answer>) {
            lambda(call.agent, Codec<Parameters>::Read(call.values[At])...);
        } else {
            call.answer = Codec<Answer>::Write(lambda(call.agent, Codec<Parameters>::Read(call.values[At])...));
        }
    }

    std::vector<Entry> entries_;
};

}  // namespace playchart
