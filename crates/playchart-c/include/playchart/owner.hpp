// What machines and crowds have in common.
#pragma once

#include <memory>

#include "bindings.hpp"
#include "state.hpp"

namespace playchart {

using Observer = std::function<void(const pc_note&)>;

namespace detail {

/// Of a machine's C function and a crowd's, the one that takes this kind of handle.
template <class CHandle, class OfMachine, class OfCrowd>
auto Pick(OfMachine of_machine, OfCrowd of_crowd) {
    return std::get<std::is_same_v<CHandle, pc_crowd>>(std::pair(of_machine, of_crowd));
}

/// Owns a machine or a crowd. A callback may destroy it: the call then ends with no further callback.
template <class Self, class CHandle>
class Owner {
public:
    Owner() = default;
    Owner(Owner&&) noexcept = default;

    Owner& operator=(Owner&& other) noexcept {
        Owner old(std::move(other));
        std::swap(core_, old.core_);
        std::swap(borrows_, old.borrows_);
        return *this;
    }

    ~Owner() {
        // The destructors of the game's objects may call this one, and must find it empty.
        const auto core = std::move(core_);
        if (core && !borrows_) core->Mute();
    }

    /// The bindings must cover the chart. The destructor runs no exits, so stop a machine first.
    static Result<Self> Create(const Chart& chart, Bindings bindings = {}) {
        Self self;
        Core& core = *(self.core_ = std::make_shared<Core>());
        core.bindings = std::move(bindings);
        const auto lent = core.bindings.Lend();
        const auto create = Pick<CHandle>(pc_machine_create, pc_crowd_create);
        const Result<> created = create(chart.Handle(), lent.data(), lent.size(), &core.handle);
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
        const auto bytes = Fetch<pc_bytes>(Pick<CHandle>(pc_machine_save, pc_crowd_save), Handle(), format);
        return {bytes, std::vector<uint8_t>(bytes->data, bytes->data + bytes->size)};
    }

    /// Gives a line for each thing that an edit to the chart has changed since the save.
    Result<std::string> Load(const void* bytes, size_t size) {
        const auto core = Pin();
        const auto load = Pick<CHandle>(pc_machine_load, pc_crowd_load);
        const auto report = Fetch<const char*>(load, core->handle, static_cast<const uint8_t*>(bytes), size);
        return {report, report ? *report : ""};
    }

    Result<std::string> Load(const std::vector<uint8_t>& bytes) { return Load(bytes.data(), bytes.size()); }

    /// Takes up an edit to the chart's files. It gives a report if there was one.
    Result<std::optional<std::string>> Reload() {
        const auto core = Pin();
        std::vector<std::string> entered;
        const auto outer = std::exchange(core->entered, core->states.empty() ? nullptr : &entered);
        const auto report = Fetch<const char*>(Pick<CHandle>(pc_machine_reload, pc_crowd_reload), core->handle);
        core->entered = outer;
        if (*report == nullptr) return Result<>(report);
        std::string text = *report;
        core->FollowChart(entered);
        return {PC_OK, std::move(text)};
    }

    /// Carries it over into another chart, whose ids it takes from then on.
    Result<std::string> Migrate(const Chart& chart) {
        const auto core = Pin();
        const auto migrate = Pick<CHandle>(pc_machine_migrate, pc_crowd_migrate);
        const auto report = Fetch<const char*>(migrate, core->handle, chart.Handle());
        if (report) core->FollowChart();
        return {report, report ? *report : ""};
    }

    /// Makes it the same as another, for rollback. No hook runs.
    Result<> CopyFrom(const Self& source) {
        const Result<> copied = Pick<CHandle>(pc_machine_copy, pc_crowd_copy)(Handle(), source.Handle());
        if (copied && core_->edition != source.core_->edition) {
            core_->FollowChart();
            core_->edition = source.core_->edition;
        }
        return copied;
    }

    Result<uint64_t> Checksum() const {
        return Fetch<uint64_t>(Pick<CHandle>(pc_machine_checksum, pc_crowd_checksum), Handle());
    }

    /// For the C calls. It stays this object's, and no callback of those calls may destroy this object.
    CHandle Handle() const { return core_ ? core_->handle : CHandle{}; }

protected:
    struct Attachment {
        StateId id;
        std::string name;
        std::unique_ptr<State> object;
    };

    /// All that callbacks reach. It stays where it is when its owner moves.
    struct Core {
        CHandle handle{};
        Chart chart;
        /// Two with the same number run the same edit of the same chart.
        uint64_t edition = 0;
        Bindings bindings;
        uint32_t kinds = 0;
        Observer observer;
        std::vector<Attachment> states;
        /// During a reload, the names of the states that it enters.
        std::vector<std::string>* entered = nullptr;
        /// Its owner is gone, and so may be all that its callbacks refer to.
        bool muted = false;

        ~Core() {
            if (handle.bits != 0) Pick<CHandle>(pc_machine_destroy, pc_crowd_destroy)(handle);
        }

        void Mute() {
            muted = true;
            bindings.Mute();
        }

        pc_status Listen(uint32_t wanted, bool has_states) {
            const uint32_t moves = PC_NOTE_ENTER | PC_NOTE_EXIT | PC_NOTE_SUSPEND | PC_NOTE_RESUME;
            const auto observe = Pick<CHandle>(pc_machine_observe, pc_crowd_observe);
            return observe(handle, has_states ? wanted | moves : wanted, Hear, this);
        }

        /// An object stays with a state that a reload renamed, and otherwise with its name. If the reload entered
        /// it under the new name, the object hears of that only now.
        void FollowChart(const std::vector<std::string>& entered_names = {}) {
            chart = Chart(*Fetch<pc_chart>(Pick<CHandle>(pc_machine_chart, pc_crowd_chart), handle));
            edition = chart.Handle().bits;
            std::vector<State*> unaware;
            for (Attachment& state : states) {
                if (auto name = chart.Name(state.id)) {
                    if (state.name != *name && std::count(entered_names.begin(), entered_names.end(), *name) != 0) {
                        unaware.push_back(state.object.get());
                    }
                    state.name = *name;
                } else if (auto id = chart.FindState(state.name.c_str())) {
                    state.id = *id;
                }
            }
            for (State* object : unaware) {
                if (!muted) object->Enter();
            }
        }

        static void Hear(void* data, const pc_note* note) noexcept {
            Core& core = *static_cast<Core*>(data);
            if (!core.muted && (core.kinds & note->kind) != 0) core.observer(*note);
            if (core.entered && note->kind == PC_NOTE_ENTER) core.entered->push_back(note->name);
            for (Attachment& state : core.states) {
                if (core.muted || state.name != note->name) continue;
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
    /// It is the stand-in that hooks are handed, which stays good if they move or destroy the owner.
    bool borrows_ = false;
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
