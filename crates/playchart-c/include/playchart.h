// playchart: hierarchical state machines for games. This file is generated from the crate playchart-c.
//
// Handles   go by value, and all zeros is null. A null, destroyed or wrong one gives PC_BAD_HANDLE.
// Results   go through the last parameter, which a failure leaves zero. pc_message() says why a call failed.
// Lists     are written as far as `capacity`, and `count` is their whole length. With no capacity, pass null.
// Pointers  must be good for the call, and are not kept, except a callback's `data`. Null is an error unless allowed.
// Text      is UTF-8 and ends in a zero byte. Time is in nanoseconds.
// Threads   may share a chart. A machine or a crowd takes one call at a time, from any thread; another gives PC_BUSY.
// Callbacks run on the thread of the call, and must return: no exception or longjmp may leave one.
// Releases  only add: functions, values of enums, and members at the end of pc_call and pc_note.

#ifndef PLAYCHART_H
#define PLAYCHART_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Define PC_SHARED to link the DLL on Windows. CMake's playchart::shared does.
#if defined(_WIN32) && defined(PC_SHARED)
#define PC_API __declspec(dllimport)
#else
#define PC_API
#endif

// The release of this header: 10000 * major + 100 * minor + patch.
#define PC_VERSION 100

// The port that `playchart inspect --attach` tries.
#define PC_INSPECTOR_PORT 7437

// Which member of a `pc_payload` is in use.
enum pc_type
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // No value: the answer of an action, or the result of a call that failed.
    PC_VOID = 0,
    PC_BOOL = 1,
    PC_INT = 2,
    PC_FLOAT = 3,
    PC_DURATION = 4,
    PC_ID = 5,
    PC_STR = 6,
    PC_ENUM = 7,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum pc_type pc_type;
#else
typedef int32_t pc_type;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a call ended. Later releases may add failures.
enum pc_status
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // It succeeded.
    PC_OK = 0,
    // A handle or an id is null, destroyed, of another kind or of another chart.
    PC_BAD_HANDLE = 1,
    // A pointer is null, text is not UTF-8, or values do not fit their declaration.
    PC_BAD_ARGUMENT = 2,
    // The machine or crowd is in another call: this one came from its own callback, or from a second thread.
    PC_BUSY = 3,
    // The chart has nothing of that name, or a variable's state is neither active nor suspended.
    PC_NOT_FOUND = 4,
    // A chart cannot be read or has mistakes. The message shows each with its line.
    PC_BAD_CHART = 5,
    // A save is damaged, or is not of this chart. Nothing has changed.
    PC_BAD_SAVE = 6,
    // An action, a query or a task of the chart has no binding.
    PC_UNBOUND = 7,
    // The chart went wrong as it ran, such as by never settling. The machine can go on.
    PC_FAULT = 8,
    // A bug in playchart. The machine or crowd can only be destroyed.
    PC_INTERNAL = 9,
    // The inspector's port is taken.
    PC_UNAVAILABLE = 10,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum pc_status pc_status;
#else
typedef int32_t pc_status;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a callback is called for.
enum pc_call_kind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    PC_CALL_ACTION = 0,
    PC_CALL_QUERY = 1,
    // To start a task. When its work is done, pass the ticket to `pc_machine_finish`, after this call.
    PC_CALL_RUN = 2,
    // To give up the work that was started with the ticket. The call has no values.
    PC_CALL_CANCEL = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum pc_call_kind pc_call_kind;
#else
typedef int32_t pc_call_kind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a note is about. An observer asks for some of these, joined with `|`.
enum pc_note_kind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // A state's `enter` is about to run. So with the next three.
    PC_NOTE_ENTER = 1,
    PC_NOTE_EXIT = 2,
    PC_NOTE_SUSPEND = 4,
    PC_NOTE_RESUME = 8,
    // A rule is about to be taken. The name is that of the state in which it is written.
    PC_NOTE_TAKEN = 16,
    // A rule was not taken, and the text says why.
    PC_NOTE_SKIPPED = 32,
    // An action is about to be called.
    PC_NOTE_ACTION = 64,
    // A query was answered.
    PC_NOTE_QUERY = 128,
    // An event starts to wait.
    PC_NOTE_HELD = 256,
    // An event is dropped.
    PC_NOTE_DROPPED = 512,
    // The machine has finished. The name is empty.
    PC_NOTE_FINISHED = 1024,
    // A task is about to be started.
    PC_NOTE_RUN = 2048,
    // A task is about to be cancelled.
    PC_NOTE_CANCEL = 4096,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum pc_note_kind pc_note_kind;
#else
typedef uint32_t pc_note_kind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What became of an event at the moment that it was sent.
enum pc_outcome
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Nothing wanted it, or the machine has stopped.
    PC_DROPPED = 0,
    // Some state reacted to it.
    PC_HANDLED = 1,
    // It waits, because it is deferred or has a buffer.
    PC_HELD = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum pc_outcome pc_outcome;
#else
typedef int32_t pc_outcome;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Where a machine or an agent is in its life.
enum pc_phase
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // A send, a goto or a tick starts it.
    PC_UNSTARTED = 0,
    PC_RUNNING = 1,
    // Stopped by the game. Only a start wakes it.
    PC_STOPPED = 2,
    // Stopped by entering a `final` child of the chart. Only a start wakes it.
    PC_FINISHED = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum pc_phase pc_phase;
#else
typedef int32_t pc_phase;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The form of a save.
enum pc_format
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    PC_BINARY = 0,
    PC_JSON = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum pc_format pc_format;
#else
typedef int32_t pc_format;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A value without its type.
typedef union pc_payload {
    bool boolean;
    int32_t integer;
    float real;
    uint64_t duration;
    uint64_t id;
    // Only the chart gives these: in a `pc_call`, or as a tag.
    const char *str;
    // As the chart writes it, such as "Damage.Fire". So it keeps its meaning when an edit reorders the enum.
    const char *variant;
} pc_payload;

// A value of a chart.
typedef struct pc_value {
    pc_type type;
    union pc_payload as;
} pc_value;

// A checked chart, which any number of machines and crowds can run.
typedef struct pc_chart {
    uint64_t bits;
} pc_chart;

// Bytes that belong to whoever gave them.
typedef struct pc_bytes {
    const uint8_t *data;
    size_t size;
} pc_bytes;

// Points `file` at the bytes of the file at `path`, or leaves it null if there is none. They must last until the next
// such call, or until the chart is read.
typedef void (*pc_reader)(void *data, const char *path, struct pc_bytes *file);

// A state of one chart. Like every id, it stays good through reloads, and two are the same if their bits are.
typedef struct pc_state {
    uint64_t bits;
} pc_state;

// An event of one chart.
typedef struct pc_event {
    uint64_t bits;
} pc_event;

// An input, a variable or a tag of one chart.
typedef struct pc_var {
    uint64_t bits;
} pc_var;

// Many agents that run one chart, each as a machine would. A tick visits only those that have something to do.
typedef struct pc_crowd {
    uint64_t bits;
} pc_crowd;

// One agent of a crowd. It is stale once it is despawned, even after another takes its index.
typedef struct pc_agent {
    struct pc_crowd crowd;
    // Never zero. It means the same agent in any crowd that is loaded or copied from this one, so a game can save it.
    uint64_t id;
} pc_agent;

// Names one start of a task. A machine or a crowd never gives out the same one twice, and never zero.
typedef struct pc_ticket {
    uint64_t bits;
} pc_ticket;

// One call of an action, a query or a task. It and all that it points to are good until the callback returns.
typedef struct pc_call {
    // Such as "play".
    const char *name;
    // As many as are declared, of the declared types.
    const struct pc_value *values;
    size_t count;
    // Whom it is for, in a crowd; else null.
    struct pc_agent agent;
    // A query writes its answer here. It starts as the zero of the declared type; otherwise as PC_VOID.
    // The name of a variant must last until the machine's call returns.
    struct pc_value answer;
    pc_call_kind kind;
    // Of a task; else null.
    struct pc_ticket ticket;
} pc_call;

// Does an action, answers a query, or starts or cancels a task.
typedef void (*pc_callback)(void *data, struct pc_call *call);

// What to call for an action, a query or a task. One that the chart does not declare is passed over.
typedef struct pc_binding {
    // Its declaration without the parameters' names: "play(str, float)" or "distance(id) -> float". A task has two:
    // "run find_path(id) -> bool" and "cancel find_path". Other spaces do not matter. "*" stands for all that have no
    // binding of their own.
    const char *signature;
    pc_callback callback;
    // Handed to the callback.
    void *data;
} pc_binding;

// One running copy of a chart.
typedef struct pc_machine {
    uint64_t bits;
} pc_machine;

// One thing that a machine did. It and its text are good until the observer returns.
typedef struct pc_note {
    pc_note_kind kind;
    // Of the state, event, action, query or task.
    const char *name;
    // A line for a log, such as "enter Idle".
    const char *text;
    // Whose it is, in a crowd; else null.
    struct pc_agent agent;
} pc_note;

// Hears what a machine does.
typedef void (*pc_observer)(void *data, const struct pc_note *note);

// The game's end of the link to the inspector, which can only look.
typedef struct pc_inspector {
    uint64_t bits;
} pc_inspector;

// Runs just before a state's own `enter`, `exit`, `suspend` or `resume`. It may read its machine with `pc_machine_is`,
// `_is_suspended`, `_active`, `_get` and `_phase`.
typedef void (*pc_hook)(void *data, pc_note_kind kind);

// The hook of one state.
typedef struct pc_attachment {
    struct pc_state state;
    pc_hook hook;
    // Passed to the hook.
    void *data;
} pc_attachment;

// Ticks one part of a crowd. Any thread may call it.
typedef void (*pc_job)(void *job, size_t part);

// Calls `run(job, part)` for each `part` below `count`, on any threads, and returns when all those calls have.
typedef void (*pc_parallel_for)(void *data, size_t count, pc_job run, void *job);

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The `PC_VERSION` of the library that is linked. It serves every header up to its own.
PC_API uint32_t pc_version(void);

// Why the last call that failed on this thread did so. Never null, and good until the next one fails.
PC_API const char *pc_message(void);

// A `bool`.
PC_API struct pc_value pc_bool(bool value);

// An `int`, which is also taken where a `float` is declared.
PC_API struct pc_value pc_int(int32_t value);

// A `float`.
PC_API struct pc_value pc_float(float value);

// A `duration`.
PC_API struct pc_value pc_duration(uint64_t nanoseconds);

// An `id`.
PC_API struct pc_value pc_id(uint64_t value);

// A variant of an `enum`, such as "Damage.Fire". The text must last for as long as the value is used.
PC_API struct pc_value pc_enum(const char *variant);

// An engine's seconds, to the nearest nanosecond. Zero for a negative number or a NaN.
PC_API uint64_t pc_seconds(double seconds);

// Reads a chart from a file, with the files that it uses. Its machines and crowds can reload it.
PC_API pc_status pc_chart_load(const char *path, struct pc_chart *chart);

// Reads a chart, with the files that it uses, through the game: from an archive, say. The reader is called once for
// each, on this thread, with `path` as you spelt it and `/` before the name of a used file. The chart does not reload.
PC_API pc_status pc_chart_load_with(const char *path, pc_reader reader, void *data, struct pc_chart *chart);

// Reads a chart from its text, which can have no `use`.
PC_API pc_status pc_chart_parse(const char *source, struct pc_chart *chart);

// Gives up the handle. The chart's machines, crowds and ids stay good.
PC_API pc_status pc_chart_destroy(struct pc_chart chart);

// Finds a state. Its name is dotted inside a sub-chart.
PC_API pc_status pc_chart_state(struct pc_chart chart, const char *name, struct pc_state *state);

// Finds an event that is not private.
PC_API pc_status pc_chart_event(struct pc_chart chart, const char *name, struct pc_event *event);

// Finds an input, a tag or a variable that is not private: `hp` at the top level, or `Weapon.ammo` in a state.
PC_API pc_status pc_chart_var(struct pc_chart chart, const char *name, struct pc_var *var);

// Lists its states in written order, a parent before its children.
PC_API pc_status pc_chart_states(struct pc_chart chart, struct pc_state *states, size_t capacity, size_t *count);

// Gives a state's name, which is good until the chart's handle is destroyed.
PC_API pc_status pc_chart_state_name(struct pc_chart chart, struct pc_state state, const char **name);

// Gives the state around a state, or a null one at the top level.
PC_API pc_status pc_chart_state_parent(struct pc_chart chart, struct pc_state state, struct pc_state *parent);

// Gives the length of one frame at the chart's `rate`.
PC_API pc_status pc_chart_frame(struct pc_chart chart, uint64_t *nanoseconds);

// Makes a machine that starts at its first send, tick or goto. It copies the bindings, which must cover the chart.
PC_API
pc_status pc_machine_create(struct pc_chart chart,
                            const struct pc_binding *bindings,
                            size_t count,
                            struct pc_machine *machine);

// Frees a machine. No exit runs, so stop it first.
PC_API pc_status pc_machine_destroy(struct pc_machine machine);

// Gives a new handle, to be destroyed, to the chart that it runs now. That has the names that a reload added.
PC_API pc_status pc_machine_chart(struct pc_machine machine, struct pc_chart *chart);

// Sets its one observer, which hears the `pc_note_kind`s in `kinds`. A null one hears nothing and costs nothing.
PC_API pc_status pc_machine_observe(struct pc_machine machine, uint32_t kinds, pc_observer observer, void *data);

// Enters the chart afresh, unless it is running. Inputs and the random generator are kept.
PC_API pc_status pc_machine_start(struct pc_machine machine);

// Exits every state.
PC_API pc_status pc_machine_stop(struct pc_machine machine);

// Offers an event with its values, and settles. `outcome` may be null, and so may `values` if there are none.
PC_API
pc_status pc_machine_send(struct pc_machine machine,
                          struct pc_event event,
                          const struct pc_value *values,
                          size_t count,
                          pc_outcome *outcome);

// Moves game time on: fires the timers on the way, runs each `update`, and settles.
PC_API pc_status pc_machine_tick(struct pc_machine machine, uint64_t nanoseconds);

// Says whether a rule would now take an event, or hear it. Only queries are called, and nothing changes.
PC_API
pc_status pc_machine_can(struct pc_machine machine,
                         struct pc_event event,
                         const struct pc_value *values,
                         size_t count,
                         bool *answer);

// Ends the task that has this ticket, and settles. If that is not running, the outcome is PC_DROPPED. For a task with no
// result, pass a value that is all zeros. `outcome` may be null.
PC_API
pc_status pc_machine_finish(struct pc_machine machine,
                            struct pc_ticket ticket,
                            struct pc_value result,
                            pc_outcome *outcome);

// Moves to a state whatever is locked, and settles.
PC_API pc_status pc_machine_goto(struct pc_machine machine, struct pc_state state);

// Writes an input. If that changes it, the next send, tick or goto settles first.
PC_API pc_status pc_machine_set(struct pc_machine machine, struct pc_var input, struct pc_value value);

// Reads an input, a variable or a tag. Its text, if it has any, is good until the machine is destroyed.
PC_API pc_status pc_machine_get(struct pc_machine machine, struct pc_var var, struct pc_value *value);

// Seeds the random generator. Machines that are not seeded draw differently, and alike on every run of a program.
PC_API pc_status pc_machine_seed(struct pc_machine machine, uint64_t seed);

// Says whether a state is active. One that an edit removed never is.
PC_API pc_status pc_machine_is(struct pc_machine machine, struct pc_state state, bool *active);

// Lists the active states in written order, a parent before its children.
PC_API pc_status pc_machine_active(struct pc_machine machine, struct pc_state *states, size_t capacity, size_t *count);

// Says where it is in its life.
PC_API pc_status pc_machine_phase(struct pc_machine machine, pc_phase *phase);

// Saves all that decides what it does next. The bytes are good until it is saved again or destroyed.
PC_API pc_status pc_machine_save(struct pc_machine machine, pc_format format, struct pc_bytes *save);

// Replaces it by a save of either format. Its tasks are cancelled, and those of the save started. No hook runs,
// except for states that an edit to the chart makes it enter.
//
// The report has a line for each thing that such an edit changed. It is good until the next load, reload or migrate,
// or until the machine is destroyed. `report` may be null, here and in those calls.
PC_API pc_status pc_machine_load(struct pc_machine machine, const uint8_t *bytes, size_t size, const char **report);

// Takes up an edit to the chart's files; call it once a frame. The report is null if there was none.
//
// It fails once for each edit that has a mistake or lacks a binding, and the old chart runs on.
PC_API pc_status pc_machine_reload(struct pc_machine machine, const char **report);

// Carries it over into another chart, as a reload does. From then on it takes that chart's ids.
PC_API pc_status pc_machine_migrate(struct pc_machine machine, struct pc_chart chart, const char **report);

// Makes it the same as another that binds the same signatures, for rollback. No hook runs, and each keeps its own
// callbacks and observer.
PC_API pc_status pc_machine_copy(struct pc_machine machine, struct pc_machine source);

// Gives a hash of exactly what a save holds, the same on every platform.
PC_API pc_status pc_machine_checksum(struct pc_machine machine, uint64_t *checksum);

// Shows it to the inspector under a name, until it is destroyed.
PC_API pc_status pc_machine_watch(struct pc_machine machine, struct pc_inspector inspector, const char *name);

// Replaces all of a machine's hooks, one for each state at most. Unlike an observer, a hook is given no text.
//
// A load, reload, migration or copy calls no hook: ask the machine afterwards where it is.
PC_API pc_status pc_machine_attach(struct pc_machine machine, const struct pc_attachment *attachments, size_t count);

// Does what `pc_machine_send` does before it offers the event: it checks the values, and starts or settles the machine
// if that is due. The active states are then those that the event would meet.
PC_API
pc_status pc_machine_prepare(struct pc_machine machine,
                             struct pc_event event,
                             const struct pc_value *values,
                             size_t count);

// Does now the settle that a changed input or a migration has left for the next call.
PC_API pc_status pc_machine_settle(struct pc_machine machine);

// Says whether a state is suspended: a `push` has set it, or a state around it, aside.
PC_API pc_status pc_machine_is_suspended(struct pc_machine machine, struct pc_state state, bool *suspended);

// Makes a crowd with no agents. Each `pc_crowd_` call does what the `pc_machine_` call of its name does.
PC_API
pc_status pc_crowd_create(struct pc_chart chart,
                          const struct pc_binding *bindings,
                          size_t count,
                          struct pc_crowd *crowd);

// Frees a crowd and its agents. No exit runs, so stop it first.
PC_API pc_status pc_crowd_destroy(struct pc_crowd crowd);

// Gives a new handle to the chart that it runs now.
PC_API pc_status pc_crowd_chart(struct pc_crowd crowd, struct pc_chart *chart);

// Sets the one observer of all its agents.
PC_API pc_status pc_crowd_observe(struct pc_crowd crowd, uint32_t kinds, pc_observer observer, void *data);

// Adds an agent with a random stream of its own. It starts at its first event or tick.
PC_API pc_status pc_crowd_spawn(struct pc_crowd crowd, struct pc_agent *agent);

// Seeds the generator whose draws are the seeds of the agents spawned from now on. Crowds that are not seeded
// draw differently.
PC_API pc_status pc_crowd_seed_spawns(struct pc_crowd crowd, uint64_t seed);

// Names the game's array that the callbacks use, with one item of `stride` bytes for each `pc_agent_index`. A tick then
// has the processor fetch an agent's item before it visits that agent, which speeds up a large crowd.
//
// It is only a hint. The library never reads the array, so one that has since moved or been freed does no harm.
PC_API pc_status pc_crowd_prefetch(struct pc_crowd crowd, const void *array, size_t stride);

// Sends an event to every agent, by ascending index. A fault of one does not keep it from the others.
PC_API
pc_status pc_crowd_broadcast(struct pc_crowd crowd,
                             struct pc_event event,
                             const struct pc_value *values,
                             size_t count);

// Moves game time on for every agent, by ascending index. A fault of one does not keep it from the others.
PC_API pc_status pc_crowd_tick(struct pc_crowd crowd, uint64_t nanoseconds);

// Exits every state of every agent, by ascending index. They stay in the crowd.
PC_API pc_status pc_crowd_stop(struct pc_crowd crowd);

// Writes one input of many agents, each with its own value. That is faster than `pc_agent_set` for each.
// If an agent or a value is wrong, the others are set all the same.
PC_API
pc_status pc_crowd_set_all(struct pc_crowd crowd,
                           struct pc_var input,
                           const struct pc_agent *agents,
                           const struct pc_value *values,
                           size_t count);

// Lists its agents by ascending index.
PC_API pc_status pc_crowd_agents(struct pc_crowd crowd, struct pc_agent *agents, size_t capacity, size_t *count);

// Lists the agents that are in a state.
PC_API
pc_status pc_crowd_agents_in(struct pc_crowd crowd,
                             struct pc_state state,
                             struct pc_agent *agents,
                             size_t capacity,
                             size_t *count);

// Lists the agents that had a fault in the last call that ran any.
PC_API pc_status pc_crowd_faults(struct pc_crowd crowd, struct pc_agent *agents, size_t capacity, size_t *count);

// Saves every agent.
PC_API pc_status pc_crowd_save(struct pc_crowd crowd, pc_format format, struct pc_bytes *save);

// Replaces every agent by the saved ones, each of which keeps its `id`.
PC_API pc_status pc_crowd_load(struct pc_crowd crowd, const uint8_t *bytes, size_t size, const char **report);

// Takes up an edit to the chart's files, for every agent.
PC_API pc_status pc_crowd_reload(struct pc_crowd crowd, const char **report);

// Carries every agent over into another chart.
PC_API pc_status pc_crowd_migrate(struct pc_crowd crowd, struct pc_chart chart, const char **report);

// Makes it the same as another, for rollback.
PC_API pc_status pc_crowd_copy(struct pc_crowd crowd, struct pc_crowd source);

// Gives a hash of exactly what a save holds.
PC_API pc_status pc_crowd_checksum(struct pc_crowd crowd, uint64_t *checksum);

// Shows it to the inspector under a name, until it is destroyed.
PC_API pc_status pc_crowd_watch(struct pc_crowd crowd, struct pc_inspector inspector, const char *name);

// Does what `pc_crowd_tick` does, with the same result, on the threads of the game's `parallel_for`.
//
// A part has up to 4,096 agents with neighbouring indices, and callbacks of different parts run at the same time. A
// crowd that has an observer, or that is watched, ticks on the calling thread.
PC_API
pc_status pc_crowd_tick_parallel(struct pc_crowd crowd,
                                 uint64_t nanoseconds,
                                 pc_parallel_for parallel_for,
                                 void *data);

// An agent's place in the game's own arrays. Indices count up from zero, and those of despawned agents are used
// again. This only reads the handle, so a callback may call it.
PC_API size_t pc_agent_index(struct pc_agent agent);

// Runs its exits and removes it. Each other `pc_agent_` call does what the `pc_machine_` call of its name does.
PC_API pc_status pc_agent_despawn(struct pc_agent agent);

// Enters the chart afresh, unless it is running.
PC_API pc_status pc_agent_start(struct pc_agent agent);

// Exits every state. It stays in the crowd.
PC_API pc_status pc_agent_stop(struct pc_agent agent);

// Offers an event with its values, and settles.
PC_API
pc_status pc_agent_send(struct pc_agent agent,
                        struct pc_event event,
                        const struct pc_value *values,
                        size_t count,
                        pc_outcome *outcome);

// Says whether a rule would now take an event, or hear it. Only queries are called, and nothing changes.
PC_API
pc_status pc_agent_can(struct pc_agent agent,
                       struct pc_event event,
                       const struct pc_value *values,
                       size_t count,
                       bool *answer);

// Ends the task that has this ticket, and settles. If that is not running, the outcome is PC_DROPPED. For a task with no
// result, pass a value that is all zeros. `outcome` may be null.
PC_API
pc_status pc_agent_finish(struct pc_agent agent,
                          struct pc_ticket ticket,
                          struct pc_value result,
                          pc_outcome *outcome);

// Moves to a state whatever is locked, and settles.
PC_API pc_status pc_agent_goto(struct pc_agent agent, struct pc_state state);

// Writes an input.
PC_API pc_status pc_agent_set(struct pc_agent agent, struct pc_var input, struct pc_value value);

// Reads an input, a variable or a tag.
PC_API pc_status pc_agent_get(struct pc_agent agent, struct pc_var var, struct pc_value *value);

// Seeds its random generator.
PC_API pc_status pc_agent_seed(struct pc_agent agent, uint64_t seed);

// Says whether a state is active.
PC_API pc_status pc_agent_is(struct pc_agent agent, struct pc_state state, bool *active);

// Lists the active states in written order.
PC_API pc_status pc_agent_active(struct pc_agent agent, struct pc_state *states, size_t capacity, size_t *count);

// Says where it is in its life.
PC_API pc_status pc_agent_phase(struct pc_agent agent, pc_phase *phase);

// Listens on loopback, on a thread of its own, at this port or at any free one for zero.
PC_API pc_status pc_inspector_listen(uint16_t port, struct pc_inspector *inspector);

// Gives the port at which it listens.
PC_API pc_status pc_inspector_port(struct pc_inspector inspector, uint16_t *port);

// Gives up the handle. It listens on until all that it watches is destroyed too.
PC_API pc_status pc_inspector_destroy(struct pc_inspector inspector);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* PLAYCHART_H */
