// What machines and crowds have in common.
#pragma once

#include <memory>
#include <optional>

#include "bindings.hpp"
#include "state.hpp"

namespace playchart {

using Observer = std::function<void(const pc_note&)>;

namespace detail {

/// Owns a machine or a crowd, whose C functions are in `Api`.
template <class Self, class Api>
class Owner {
public:
    Owner() = default;
    Owner(Owner&&) noexcept = default;
    Owner& operator=(Owner&&) noexcept = default;

    /// The bindings must cover the chart. The destructor runs no exits, so stop a machine first.
    static Result<Self> Create(const Chart& chart, Bindings bindings = {}) {
        Self self;
        Core& core = *(self.core_ = std::make_shared<Core>());
        core.bindings = std::move(bindings);
        const auto lent = core.bindings.Lend();
        const Result<> created = Api::create(chart.Handle(), lent.data(), lent.size(), &core.handle);
        if (!created) return created;
        core.FollowChart();
        return {created, std::move(self)};
    }

    /// The chart that it runs now, in which to find ids.
    const Chart& CurrentChart() const {
        static const Chart none;
        return core_ ? core_->chart : none;
    }

    /// Sets the one observer, which hears the `pc_note_kind`s in `kinds`.
    Result<> Observe(uint32_t kinds, Observer observer) {
        const auto core = Pin();
        if (!observer) kinds = 0;
        const Result<> set = core->Listen(kinds, !core->states.empty());
        if (set) {
            core->kinds = kinds;
            core->observer = std::move(observer);
        }
        return set;
    }

    Result<std::vector<uint8_t>> Save(pc_format format = PC_BINARY) const {
        const auto bytes = Fetch<pc_bytes>(Api::save, Handle(), format);
        return {bytes, std::vector<uint8_t>(bytes->data, bytes->data + bytes->size)};
    }

    /// Gives a line for each thing that an edit to the chart has changed since the save.
    Result<std::string> Load(const void* bytes, size_t size) {
        const auto core = Pin();
        const auto report = Fetch<const char*>(Api::load, core->handle, static_cast<const uint8_t*>(bytes), size);
        return {report, report ? *report : ""};
    }

    Result<std::string> Load(const std::vector<uint8_t>& bytes) { return Load(bytes.data(), bytes.size()); }

    /// Takes up an edit to the chart's files. It gives a report if there was one.
    Result<std::optional<std::string>> Reload() {
        const auto core = Pin();
        const auto report = Fetch<const char*>(Api::reload, core->handle);
        if (*report == nullptr) return Result<>(report);
        core->FollowChart();
        return {PC_OK, std::string(*report)};
    }

    /// Carries it over into another chart, whose ids it takes from then on.
    Result<std::string> Migrate(const Chart& chart) {
        const auto core = Pin();
        const auto report = Fetch<const char*>(Api::migrate, core->handle, chart.Handle());
        if (report) core->FollowChart();
        return {report, report ? *report : ""};
    }

    /// Makes it the same as another, for rollback. No hook runs.
    Result<> CopyFrom(const Self& source) {
        const Result<> copied = Api::copy(Handle(), source.Handle());
        if (copied && core_->edition != source.core_->edition) {
            core_->FollowChart();
            core_->edition = source.core_->edition;
        }
        return copied;
    }

    Result<uint64_t> Checksum() const { return Fetch<uint64_t>(Api::checksum, Handle()); }

    typename Api::Handle Handle() const { return core_ ? core_->handle : typename Api::Handle{}; }

protected:
    struct Attachment {
        StateId id;
        std::string name;
        std::unique_ptr<State> object;
    };

    /// All that callbacks reach. It stays where it is when its owner moves.
    struct Core {
        typename Api::Handle handle{};
        Chart chart;
        /// Two with the same number run the same edit of the same chart.
        uint64_t edition = 0;
        Bindings bindings;
        uint32_t kinds = 0;
        Observer observer;
        std::vector<Attachment> states;

        ~Core() {
            if (handle.bits != 0) Api::destroy(handle);
        }

        pc_status Listen(uint32_t wanted, bool has_states) {
            const uint32_t moves = PC_NOTE_ENTER | PC_NOTE_EXIT | PC_NOTE_SUSPEND | PC_NOTE_RESUME;
            return Api::observe(handle, has_states ? wanted | moves : wanted, Hear, this);
        }

        /// An object stays with a state that a reload renamed, and otherwise with its name.
        void FollowChart() {
            chart = Chart(*Fetch<pc_chart>(Api::chart, handle));
            edition = chart.Handle().bits;
            for (Attachment& state : states) {
                if (auto name = chart.Name(state.id)) {
                    state.name = *name;
                } else if (auto id = chart.FindState(state.name.c_str())) {
                    state.id = *id;
                }
            }
        }

        static void Hear(void* data, const pc_note* note) noexcept {
            Core& core = *static_cast<Core*>(data);
            if ((core.kinds & note->kind) != 0) core.observer(*note);
            for (Attachment& state : core.states) {
                if (state.name != note->name) continue;
                if (note->kind == PC_NOTE_ENTER) state.object->Enter();
                if (note->kind == PC_NOTE_EXIT) state.object->Exit();
                if (note->kind == PC_NOTE_SUSPEND) state.object->Suspend();
                if (note->kind == PC_NOTE_RESUME) state.object->Resume();
            }
        }
    };

    /// A call that can run callbacks holds this, so that one of them can destroy the owner safely.
    std::shared_ptr<Core> Pin() const { return core_ ? core_ : std::make_shared<Core>(); }

    /// Finds an id, and makes a call with it that may run callbacks.
    template <class Id, class Call>
    auto With(const Named<Id>& named, Call call) const -> decltype(call(Id())) {
        const auto core = Pin();
        const Result<Id> id = named.In(core->chart);
        if (!id) return Result<>(id);
        return call(*id);
    }

    std::shared_ptr<Core> core_;
};

/// Calls a C function that writes a list.
template <class T, class Function, class... Arguments>
Result<std::vector<T>> FetchList(Function function, Arguments... arguments) {
    std::vector<T> list(*Fetch<size_t>(function, arguments..., nullptr, size_t{0}));
    const Result<> status = Fetch<size_t>(function, arguments..., list.data(), list.size());
    return {status, std::move(list)};
}

}  // namespace detail
}  // namespace playchart
