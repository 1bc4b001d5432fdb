// What the `Live` of a generated header runs on. That header includes this one, if PLAYCHART_LIVE is defined.
#pragma once

#ifndef PLAYCHART_GENERATED
#error "include the header that `playchart generate` wrote, and define PLAYCHART_LIVE"
#endif

#include <map>
#include <mutex>
#include <set>

#include "chart.hpp"
#include "inspector.hpp"

namespace playchart::live {

using generated::Word;

/// A type of the chart. Generated code has an enum's values as their places in `variants`.
struct Type {
    pc_type type;
    std::vector<const char*> variants;
};

/// An event, a value or the signature of a method.
struct Declared {
    const char* name;
    std::vector<Type> params;
    Type result;
};

/// Each list is by the ids of the generated code.
struct Description {
    /// The generated file, and the way from its folder to the chart.
    std::string header, path;
    /// The lines of each file.
    std::map<std::string, std::vector<const char*>> files;
    std::vector<const char*> states;
    std::vector<Declared> events, inputs, vars, tags, methods;
    /// From this method on, each task has a start and then a cancel.
    size_t first_task = 0;
};

struct Argument {
    Word word;
    const char* text;
};

inline pc_value ToValue(const Type& type, Word word) {
    switch (type.type) {
        case PC_BOOL: return pc_bool(word != 0);
        case PC_INT: return pc_int(generated::to_int(word));
        case PC_FLOAT: return pc_float(generated::to_float(word));
        case PC_DURATION: return pc_duration(word);
        case PC_ID: return pc_id(word);
        case PC_ENUM: return pc_enum(type.variants[word]);
        default: return pc_value{};
    }
}

/// A variant that an edit has added is reported, and taken for the first.
inline Word ToWord(const Type& type, pc_value value) {
    if (value.type != type.type) return 0;
    switch (type.type) {
        case PC_BOOL: return value.as.boolean;
        case PC_INT: return generated::from_int(value.as.integer);
        case PC_FLOAT: return generated::from_float(value.as.real);
        case PC_DURATION: return value.as.duration;
        case PC_ID: return value.as.id;
        case PC_ENUM: break;
        default: return 0;
    }
    for (size_t at = 0; at < type.variants.size(); ++at) {
        if (std::strcmp(type.variants[at], value.as.variant) == 0) return at;
    }
    on_fault(Outcome::Refused, (std::string("the game must be rebuilt to know ") + value.as.variant).c_str());
    return 0;
}

/// A copy that lasts as long as the program, as the text of a compiled chart does.
inline const char* Lasting(const char* text) {
    static std::mutex mutex;
    static std::set<std::string, std::less<>> texts;
    const std::lock_guard<std::mutex> lock(mutex);
    const auto found = texts.find(text);
    return (found != texts.end() ? found : texts.emplace(text).first)->c_str();
}

/// The game of the innermost call on this thread.
struct Borrowed {
    const void* host;
    Word (*call)(const void* host, size_t method, const Argument* values);
    void (*note)(const void* host, NoteKind kind, const char* name);
    bool runs_tasks;
};

inline thread_local const Borrowed* borrowed = nullptr;

/// What all the machines of one chart share.
struct Program {
    explicit Program(Description given) : description(std::move(given)) {
        for (const Declared& method : description.methods) methods.push_back({this, &method});
        for (Method& method : methods) bindings.push_back({method.declared->name, Call, &method});
        // The path of a chart on another drive than its header starts with that drive, or with a server.
        const bool is_absolute = description.path.find(":/") == 1 || description.path.find("//") == 0;
        const std::string folder = description.header.substr(0, description.header.find_last_of("/\\") + 1);
        auto loaded = Chart::Load(is_absolute ? description.path : folder + description.path);
        if (!loaded) {
            trouble = loaded.Message();
        } else if (pc_machine trial;
                   pc_machine_create(loaded->Handle(), bindings.data(), bindings.size(), &trial) == PC_OK) {
            pc_machine_destroy(trial);
        } else {
            trouble = pc_message();
        }
        chart = trouble.empty() ? std::move(*loaded) : Embedded();

        // A name that is private, or that an edit has removed, gets a null id.
        for (const char* name : description.states) pc_chart_state(chart.Handle(), name, &states.emplace_back());
        for (const Declared& event : description.events)
            pc_chart_event(chart.Handle(), event.name, &events.emplace_back());
        for (const Declared& it : description.inputs) pc_chart_var(chart.Handle(), it.name, &inputs.emplace_back());
        for (const Declared& it : description.vars) pc_chart_var(chart.Handle(), it.name, &vars.emplace_back());
        for (const Declared& it : description.tags) pc_chart_var(chart.Handle(), it.name, &tags.emplace_back());
    }

    /// The chart as it was when the code was generated.
    Chart Embedded() const {
        const auto read = [&](const char* name) {
            std::optional<std::string> text;
            if (const auto file = description.files.find(name); file != description.files.end()) {
                text.emplace();
                for (const char* line : file->second) *text += line;
            }
            return text;
        };
        return *Chart::LoadWith(description.path.substr(description.path.rfind('/') + 1), read);
    }

    struct Method {
        const Program* program;
        const Declared* declared;
    };

    static void Call(void* data, pc_call* call) noexcept {
        const auto [program, declared] = *static_cast<Method*>(data);
        const auto method = static_cast<size_t>(declared - program->description.methods.data());
        std::vector<Argument> values;
        if (method >= program->description.first_task) {
            if (!borrowed->runs_tasks) return;
            values.push_back({call->ticket.bits, nullptr});
        }
        for (size_t at = 0; at < call->count; ++at) {
            const pc_value value = call->values[at];
            values.push_back(
                {ToWord(declared->params[at], value), value.type == PC_STR ? Lasting(value.as.str) : nullptr});
        }
        const Word answer = borrowed->call(borrowed->host, method, values.data());
        if (call->kind == PC_CALL_QUERY) call->answer = ToValue(declared->result, answer);
    }

    Description description;
    std::vector<Method> methods;
    std::vector<pc_binding> bindings;
    Chart chart;
    /// Why the chart's file is not followed, if it is not.
    std::string trouble;
    std::atomic<bool> has_told_trouble{false};
    std::vector<pc_state> states;
    std::vector<pc_event> events;
    std::vector<pc_var> inputs, vars, tags;
};

/// It has the functions of a generated `Compiled`, which documents them.
template <class LiveChart>
class Backend {
public:
    Backend() { Create(program().chart); }
    Backend(const Backend& other) : Backend() { *this = other; }
    ~Backend() { pc_machine_destroy(machine_); }

    Backend& operator=(const Backend& other) {
        Report(pc_machine_copy(machine_, other.machine_));
        return *this;
    }

    template <class Host>
    Outcome start(Host host) {
        return Run(host, pc_machine_start);
    }

    template <class Host>
    Outcome stop(Host host) {
        return Run(host, pc_machine_stop);
    }

    template <class Host>
    Outcome tick(Host host, Word dt) {
        return Run(host, pc_machine_tick, dt);
    }

    template <class Host>
    Outcome go_to(Host host, Word state) {
        return Run(host, pc_machine_goto, program().states[state]);
    }

    template <class Host>
    Outcome send(Host host, Word event, const Word* words) {
        const std::vector<pc_value> values = ValuesOf(event, words);
        return Offer(host, pc_machine_send, program().events[event], values.data(), values.size());
    }

    template <class Host>
    bool can(Host host, Word event, const Word* words) const {
        const std::vector<pc_value> values = ValuesOf(event, words);
        bool answer = false;
        const Outcome outcome =
            Run(host.muted(), pc_machine_can, program().events[event], values.data(), values.size(), &answer);
        if (Failed(outcome)) on_fault(outcome, message_.c_str());
        return answer;
    }

    template <class Host>
    Outcome finish(Host host, Word task, Word ticket, Word result) {
        const Description& chart = program().description;
        return Offer(host, pc_machine_finish, pc_ticket{ticket},
                     ToValue(chart.methods[chart.first_task + 2 * task].result, result));
    }

    Outcome set_input(Word input, Word word) {
        return OutcomeOf(pc_machine_set(machine_, program().inputs[input],
                                        ToValue(program().description.inputs[input].result, word)));
    }

    void seed(Word seed) { Report(pc_machine_seed(machine_, seed)); }

    bool is_active(Word state) const {
        bool active = false;
        if (program().states[state].bits != 0) Report(pc_machine_is(machine_, program().states[state], &active));
        return active;
    }

    generated::Mode current_mode() const {
        using generated::Mode;
        pc_phase phase = PC_UNSTARTED;
        if (pc_machine_phase(machine_, &phase) != PC_OK) return Mode::Busy;
        return phase == PC_UNSTARTED ? Mode::Unstarted
               : phase == PC_RUNNING ? Mode::Running
               : phase == PC_STOPPED ? Mode::Stopped
                                     : Mode::Finished;
    }

    Word read_input(Word id) const {
        return ToWord(program().description.inputs[id].result, Get(program().inputs[id]));
    }
    Word read_var(Word id) const { return ToWord(program().description.vars[id].result, Get(program().vars[id])); }
    Word read_tag(Word id) const { return ToWord(program().description.tags[id].result, Get(program().tags[id])); }
    bool has_var(Word id) const { return Get(program().vars[id]).type != PC_VOID; }

    const char* read_text_tag(Word id) const {
        const pc_value value = Get(program().tags[id]);
        return value.type == PC_STR ? Lasting(value.as.str) : "";
    }

    Word checksum() const {
        Word checksum = 0;
        Report(pc_machine_checksum(machine_, &checksum));
        return checksum;
    }

    std::vector<uint8_t> save() const {
        pc_bytes bytes{};
        Report(pc_machine_save(machine_, PC_BINARY, &bytes));
        return {bytes.data, bytes.data + bytes.size};
    }

    template <class Host>
    Outcome load(Host host, const uint8_t* bytes, size_t size) {
        const char* report = nullptr;
        const Outcome outcome = Run(host, pc_machine_load, bytes, size, &report);
        if (report) message_ = report;
        return outcome;
    }

    template <class Host>
    Outcome reload(Host host) {
        if (!program().trouble.empty() && !program().has_told_trouble.exchange(true)) {
            message_ = "edits are not followed, since the file could not be used at the start: " + program().trouble;
            return Outcome::Refused;
        }
        const char* report = nullptr;
        const Outcome outcome = Run(host, pc_machine_reload, &report);
        if (!report) return outcome;
        message_ = report;
        return Outcome::Handled;
    }

    /// Loads a save into the chart of the generated code. If that code has no room for the events that the migration
    /// left, a settle takes them.
    template <class Host, class Fits>
    Outcome migrate(Host host, const std::vector<uint8_t>& bytes, Fits fits) {
        pc_machine_destroy(machine_);
        Create(program().Embedded());
        runs_tasks_ = false;
        const Outcome outcome = load(host, bytes.data(), bytes.size());
        return Failed(outcome) || fits(save()) ? outcome : Run(host, pc_machine_settle);
    }

    Outcome watch(const Inspector& inspector, const char* name) {
        return OutcomeOf(pc_machine_watch(machine_, inspector.Handle(), name));
    }

    /// After a load or a reload, this is its report.
    std::string explain(Outcome outcome) const { return message_.empty() ? Describe(outcome) : message_; }

private:
    static Program& program() {
        static Program shared(LiveChart::describe());
        return shared;
    }

    static std::vector<pc_value> ValuesOf(Word event, const Word* words) {
        std::vector<pc_value> values;
        for (const Type& type : program().description.events[event].params)
            values.push_back(ToValue(type, words[values.size()]));
        return values;
    }

    static void Hear(void*, const pc_note* note) noexcept {
        static constexpr pc_note_kind kinds[] = {PC_NOTE_ENTER, PC_NOTE_EXIT,    PC_NOTE_SUSPEND, PC_NOTE_RESUME,
                                                 PC_NOTE_HELD,  PC_NOTE_DROPPED, PC_NOTE_FINISHED};
        const auto found = std::find(std::begin(kinds), std::end(kinds), note->kind);
        if (found != std::end(kinds))
            borrowed->note(borrowed->host, static_cast<NoteKind>(found - kinds), Lasting(note->name));
    }

    void Create(const Chart& chart) {
        Report(pc_machine_create(chart.Handle(), program().bindings.data(), program().bindings.size(), &machine_));
    }

    Outcome OutcomeOf(pc_status status) const {
        message_ = status == PC_OK ? "" : pc_message();
        if (status == PC_OK) return Outcome::Done;
        for (const Outcome fault : {Outcome::Unsettled, Outcome::TooManyDeadlines, Outcome::TooManyHeld}) {
            if (message_.rfind(Describe(fault), 0) == 0) return fault;
        }
        return status == PC_BUSY ? Outcome::Busy : status == PC_BAD_SAVE ? Outcome::BadSave : Outcome::Refused;
    }

    /// For a call that cannot return its failure.
    void Report(pc_status status) const {
        if (status != PC_OK) on_fault(OutcomeOf(status), pc_message());
    }

    pc_value Get(pc_var var) const {
        pc_value value{};
        if (var.bits != 0 && pc_machine_get(machine_, var, &value) == PC_BUSY) Report(PC_BUSY);
        return value;
    }

    template <class Host, class Function, class... Arguments>
    Outcome Run(const Host& host, Function function, Arguments... arguments) const {
        const Borrowed game{
            &host,
            [](const void* it, size_t method, const Argument* values) {
                return LiveChart::call(*static_cast<const Host*>(it), method, values);
            },
            [](const void* it, NoteKind kind, const char* name) { static_cast<const Host*>(it)->note(kind, name); },
            runs_tasks_,
        };
        const Borrowed* const outer = std::exchange(borrowed, &game);
        const uint32_t kinds = PC_NOTE_ENTER | PC_NOTE_EXIT | PC_NOTE_SUSPEND | PC_NOTE_RESUME | PC_NOTE_HELD |
                               PC_NOTE_DROPPED | PC_NOTE_FINISHED;
        pc_machine_observe(machine_, Host::is_observed() ? kinds : 0, Hear, nullptr);
        const Outcome outcome = OutcomeOf(function(machine_, arguments...));
        borrowed = outer;
        return outcome;
    }

    template <class Host, class Function, class... Arguments>
    Outcome Offer(const Host& host, Function function, Arguments... arguments) {
        pc_outcome given = PC_DROPPED;
        const Outcome outcome = Run(host, function, arguments..., &given);
        return Failed(outcome)       ? outcome
               : given == PC_HANDLED ? Outcome::Handled
               : given == PC_HELD    ? Outcome::Held
                                     : Outcome::Dropped;
    }

    pc_machine machine_{};
    bool runs_tasks_ = true;
    mutable std::string message_;
};

}  // namespace playchart::live
