// Each way to misuse the C interface gives a status and a message, and leaves things as they were.

#include <pthread.h>

#include "expect.h"

static const char *const TEXT =
    "chart Gate { event Open, Hit(damage: int), Spin, Ask; input wind: float; var hp: int = 9;"
    "  action creak(); query weight() -> int; on Hit(damage) { hp -= damage; } on Ask { hp = weight(); }"
    "  state Shut { on Open -> Ajar; on Spin -> Left; } state Ajar { var gap: int; enter { creak(); } }"
    "  state Left { when hp > 0 -> Right; } state Right { when hp > 0 -> Left; } }";

static pc_chart chart;
static pc_event open_event, hit;
static pc_state shut;
static pc_var wind, hp;

static void nothing(void *data, pc_call *call) { (void)data, (void)call; }
static const pc_binding QUIET = {"*", nothing, NULL};

static pc_machine create(pc_binding binding) {
    pc_machine machine;
    OK(pc_machine_create(chart, &binding, 1, &machine));
    return machine;
}

static pc_event event(const char *name) {
    pc_event found;
    OK(pc_chart_event(chart, name, &found));
    return found;
}

// Makes every call on a machine with good arguments.
static void machine_refuses(pc_machine machine, pc_status status, const char *words) {
    pc_machine other = create(QUIET);
    pc_chart its_chart;
    pc_value value;
    pc_phase phase;
    pc_bytes bytes, save;
    bool active;
    size_t count;
    uint64_t checksum;
    OK(pc_machine_save(other, PC_BINARY, &save));
    FAILS(pc_machine_chart(machine, &its_chart), status, words);
    FAILS(pc_machine_observe(machine, 0, NULL, NULL), status, words);
    FAILS(pc_machine_start(machine), status, words);
    FAILS(pc_machine_stop(machine), status, words);
    FAILS(pc_machine_send(machine, open_event, NULL, 0, NULL), status, words);
    FAILS(pc_machine_tick(machine, 1), status, words);
    FAILS(pc_machine_can(machine, open_event, NULL, 0, &active), status, words);
    FAILS(pc_machine_finish(machine, (pc_ticket){1}, pc_int(1), NULL), status, words);
    FAILS(pc_machine_settle(machine), status, words);
    FAILS(pc_machine_attach(machine, NULL, 0), status, words);
    FAILS(pc_machine_prepare(machine, open_event, NULL, 0), status, words);
    FAILS(pc_machine_goto(machine, shut), status, words);
    FAILS(pc_machine_set(machine, wind, pc_float(1)), status, words);
    FAILS(pc_machine_get(machine, hp, &value), status, words);
    FAILS(pc_machine_seed(machine, 1), status, words);
    FAILS(pc_machine_is(machine, shut, &active), status, words);
    FAILS(pc_machine_active(machine, NULL, 0, &count), status, words);
    FAILS(pc_machine_phase(machine, &phase), status, words);
    FAILS(pc_machine_save(machine, PC_JSON, &bytes), status, words);
    FAILS(pc_machine_load(machine, save.data, save.size, NULL), status, words);
    FAILS(pc_machine_reload(machine, NULL), status, words);
    FAILS(pc_machine_migrate(machine, chart, NULL), status, words);
    FAILS(pc_machine_copy(machine, other), status, words);
    FAILS(pc_machine_copy(other, machine), status, words);
    FAILS(pc_machine_checksum(machine, &checksum), status, words);
    FAILS(pc_machine_destroy(machine), status, words);
    EXPECT(its_chart.bits == 0 && value.type == PC_VOID && !active && count == 0 && !bytes.data && checksum == 0);
    OK(pc_machine_destroy(other));
}

static void agent_refuses(pc_agent agent, pc_status status, const char *words) {
    pc_value value;
    pc_phase phase;
    bool active;
    size_t count;
    FAILS(pc_agent_start(agent), status, words);
    FAILS(pc_agent_stop(agent), status, words);
    FAILS(pc_agent_send(agent, open_event, NULL, 0, NULL), status, words);
    FAILS(pc_agent_can(agent, open_event, NULL, 0, &active), status, words);
    FAILS(pc_agent_finish(agent, (pc_ticket){1}, pc_int(1), NULL), status, words);
    FAILS(pc_agent_goto(agent, shut), status, words);
    FAILS(pc_agent_set(agent, wind, pc_float(1)), status, words);
    FAILS(pc_agent_get(agent, hp, &value), status, words);
    FAILS(pc_agent_seed(agent, 1), status, words);
    FAILS(pc_agent_is(agent, shut, &active), status, words);
    FAILS(pc_agent_active(agent, NULL, 0, &count), status, words);
    FAILS(pc_agent_phase(agent, &phase), status, words);
    FAILS(pc_agent_despawn(agent), status, words);
}

static void crowd_refuses(pc_crowd crowd, pc_status status, const char *words) {
    pc_chart its_chart;
    pc_agent agent;
    pc_bytes bytes;
    size_t count;
    uint64_t checksum;
    FAILS(pc_crowd_chart(crowd, &its_chart), status, words);
    FAILS(pc_crowd_observe(crowd, 0, NULL, NULL), status, words);
    FAILS(pc_crowd_spawn(crowd, &agent), status, words);
    FAILS(pc_crowd_seed_spawns(crowd, 1), status, words);
    FAILS(pc_crowd_prefetch(crowd, NULL, 0), status, words);
    FAILS(pc_crowd_faults(crowd, NULL, 0, &count), status, words);
    FAILS(pc_crowd_broadcast(crowd, open_event, NULL, 0), status, words);
    FAILS(pc_crowd_tick(crowd, 1), status, words);
    FAILS(pc_crowd_stop(crowd), status, words);
    FAILS(pc_crowd_set_all(crowd, wind, NULL, NULL, 0), status, words);
    FAILS(pc_crowd_agents(crowd, NULL, 0, &count), status, words);
    FAILS(pc_crowd_agents_in(crowd, shut, NULL, 0, &count), status, words);
    FAILS(pc_crowd_save(crowd, PC_BINARY, &bytes), status, words);
    FAILS(pc_crowd_load(crowd, NULL, 0, NULL), status, words);
    FAILS(pc_crowd_reload(crowd, NULL), status, words);
    FAILS(pc_crowd_migrate(crowd, chart, NULL), status, words);
    FAILS(pc_crowd_copy(crowd, crowd), status, words);
    FAILS(pc_crowd_checksum(crowd, &checksum), status, words);
    FAILS(pc_crowd_destroy(crowd), status, words);
}

static void null_stale_and_wrong_handles(void) {
    pc_machine stale = create(QUIET), machine;
    OK(pc_machine_destroy(stale));
    pc_machine successor = create(QUIET);
    machine_refuses((pc_machine){0}, PC_BAD_HANDLE, "null");
    machine_refuses(stale, PC_BAD_HANDLE, "destroyed");
    machine_refuses((pc_machine){chart.bits}, PC_BAD_HANDLE, "not of a machine");
    machine_refuses((pc_machine){UINT64_MAX}, PC_BAD_HANDLE, "not of a machine");
    crowd_refuses((pc_crowd){0}, PC_BAD_HANDLE, "null");
    crowd_refuses((pc_crowd){successor.bits}, PC_BAD_HANDLE, "not of a crowd");
    FAILS(pc_machine_create((pc_chart){0}, &QUIET, 1, &machine), PC_BAD_HANDLE, "the chart is null");
    FAILS(pc_chart_destroy((pc_chart){successor.bits}), PC_BAD_HANDLE, "not of a chart");
    OK(pc_machine_destroy(successor));

    pc_crowd crowd;
    pc_agent despawned, agent;
    OK(pc_crowd_create(chart, &QUIET, 1, &crowd));
    OK(pc_crowd_spawn(crowd, &despawned));
    OK(pc_agent_despawn(despawned));
    OK(pc_crowd_spawn(crowd, &agent));
    EXPECT(pc_agent_index(agent) == pc_agent_index(despawned));
    agent_refuses(despawned, PC_BAD_HANDLE, "despawned");
    const uint64_t forged[] = {0, UINT64_MAX, agent.id + 1, agent.id + 4095, agent.id + 4096, agent.id + UINT32_MAX};
    for (int at = 0; at < 6; ++at) agent_refuses((pc_agent){crowd, forged[at]}, PC_BAD_HANDLE, "not in the crowd");
    OK(pc_crowd_destroy(crowd));
    agent_refuses(agent, PC_BAD_HANDLE, "destroyed");
    crowd_refuses(crowd, PC_BAD_HANDLE, "destroyed");
}

static void null_and_foreign_ids(void) {
    pc_machine machine = create(QUIET);
    pc_chart twin;
    pc_event foreign;
    pc_value value;
    const char *name;
    OK(pc_chart_parse(TEXT, &twin));
    OK(pc_chart_event(twin, "Open", &foreign));
    FAILS(pc_machine_send(machine, foreign, NULL, 0, NULL), PC_BAD_HANDLE, "no event of this chart");
    FAILS(pc_machine_send(machine, (pc_event){0}, NULL, 0, NULL), PC_BAD_HANDLE, "null");
    FAILS(pc_machine_send(machine, (pc_event){shut.bits}, NULL, 0, NULL), PC_BAD_HANDLE, "no event");
    FAILS(pc_machine_goto(machine, (pc_state){shut.bits + 1000}), PC_BAD_HANDLE, "does not have");
    FAILS(pc_machine_send(machine, (pc_event){hit.bits + 1000}, NULL, 0, NULL), PC_BAD_ARGUMENT, "not one of `Gate`");
    FAILS(pc_machine_set(machine, (pc_var){wind.bits + 1000}, pc_int(1)), PC_BAD_ARGUMENT, "not one of `Gate`");
    FAILS(pc_machine_get(machine, (pc_var){hp.bits + 1000}, &value), PC_NOT_FOUND, "removed");
    FAILS(pc_chart_state_name(chart, (pc_state){shut.bits + 1000}, &name), PC_NOT_FOUND, "no such state");
    FAILS(pc_chart_state_name(twin, shut, &name), PC_BAD_HANDLE, "no state");
    FAILS(pc_chart_event(twin, "Opne", &foreign), PC_NOT_FOUND, "did you mean `Open`");
    OK(pc_chart_destroy(twin));
    FAILS(pc_chart_event(twin, "Open", &foreign), PC_BAD_HANDLE, "destroyed");
    OK(pc_machine_destroy(machine));
}

static void read_nonsense(void *size, const char *path, pc_bytes *file) {
    (void)path;
    if (size) *file = (pc_bytes){(const uint8_t *)"chart \xff", *(size_t *)size};
}

static void bad_text_and_bindings(void) {
    pc_chart none;
    pc_machine machine;
    pc_state state;
    FAILS(pc_chart_parse("chart \xff {}", &none), PC_BAD_ARGUMENT, "UTF-8");
    FAILS(pc_chart_load("\xc3(.chart", &none), PC_BAD_ARGUMENT, "UTF-8");
    FAILS(pc_chart_state(chart, "\x80", &state), PC_BAD_ARGUMENT, "UTF-8");
    FAILS(pc_chart_parse(NULL, &none), PC_BAD_ARGUMENT, "null");
    FAILS(pc_chart_parse(TEXT, NULL), PC_BAD_ARGUMENT, "null");
    FAILS(pc_chart_parse("chart A { on B; }", &none), PC_BAD_CHART, "on B;");
    FAILS(pc_chart_load("absent.chart", &none), PC_BAD_CHART, "absent.chart");
    FAILS(pc_chart_load_with("a.chart", NULL, NULL, &none), PC_BAD_ARGUMENT, "reader is null");
    FAILS(pc_chart_load_with("a.chart", read_nonsense, NULL, &none), PC_BAD_CHART, "a.chart");
    FAILS(pc_chart_load_with("a.chart", read_nonsense, &(size_t){7}, &none), PC_BAD_CHART, "a.chart");
    FAILS(pc_chart_load_with("a.chart", read_nonsense, &(size_t){SIZE_MAX}, &none), PC_BAD_ARGUMENT, "too large");

    pc_binding bad[] = {{"\xfe()", nothing, NULL}, {NULL, nothing, NULL}, {"*", NULL, NULL}, QUIET, QUIET};
    pc_binding mistyped[] = {{" creak ( ) ", nothing, NULL}, {"weight() -> float", nothing, NULL}};
    FAILS(pc_machine_create(chart, bad, 1, &machine), PC_BAD_ARGUMENT, "UTF-8");
    FAILS(pc_machine_create(chart, bad + 1, 1, &machine), PC_BAD_ARGUMENT, "null");
    FAILS(pc_machine_create(chart, bad + 2, 1, &machine), PC_BAD_ARGUMENT, "null");
    FAILS(pc_machine_create(chart, bad + 3, 2, &machine), PC_BAD_ARGUMENT, "twice");
    FAILS(pc_machine_create(chart, NULL, 1, &machine), PC_BAD_ARGUMENT, "null");
    FAILS(pc_machine_create(chart, bad, SIZE_MAX, &machine), PC_BAD_ARGUMENT, "too large");
    FAILS(pc_machine_create(chart, mistyped, 2, &machine), PC_UNBOUND,
          "declares `weight() -> int`, for which there is no binding; `weight()->float` does not fit it");
    FAILS(pc_machine_create(chart, NULL, 0, &machine), PC_UNBOUND, "`creak()`, for which there is no binding\n");

    mistyped[1].signature = "weight()->int";
    pc_machine other = create(QUIET);
    OK(pc_machine_create(chart, mistyped, 2, &machine));
    FAILS(pc_machine_copy(other, machine), PC_BAD_ARGUMENT, "different signatures");
    OK(pc_machine_destroy(machine));
    OK(pc_machine_destroy(other));
}

static void answer_nonsense(void *data, pc_call *call) {
    (void)data;
    call->answer.type = 99;
}

static void bad_values_saves_and_faults(void) {
    pc_machine machine = create((pc_binding){"*", answer_nonsense, NULL});
    pc_value value = pc_float(1), many[20];
    pc_var gap;
    pc_bytes save;
    size_t count;
    uint64_t before, after;
    for (int at = 0; at < 20; ++at) many[at] = pc_int(at);
    OK(pc_chart_var(chart, "Ajar.gap", &gap));
    OK(pc_machine_start(machine));
    OK(pc_machine_checksum(machine, &before));
    OK(pc_machine_save(machine, PC_BINARY, &save));
    FAILS(pc_machine_send(machine, hit, &value, 1, NULL), PC_BAD_ARGUMENT, "Hit(int)");
    FAILS(pc_machine_send(machine, hit, many, 20, NULL), PC_BAD_ARGUMENT, "Hit(int)");
    FAILS(pc_machine_send(machine, hit, NULL, 1, NULL), PC_BAD_ARGUMENT, "null");
    FAILS(pc_machine_send(machine, hit, (void *)((char *)many + 1), 1, NULL), PC_BAD_ARGUMENT, "not aligned");
    FAILS(pc_machine_set(machine, wind, pc_bool(true)), PC_BAD_ARGUMENT, "wind: float");
    FAILS(pc_machine_set(machine, wind, (pc_value){.type = -7}), PC_BAD_ARGUMENT, "type -7");
    FAILS(pc_machine_set(machine, wind, pc_enum(NULL)), PC_BAD_ARGUMENT, "null");
    FAILS(pc_machine_set(machine, hp, pc_int(1)), PC_BAD_ARGUMENT, "`input`");
    FAILS(pc_machine_get(machine, gap, &value), PC_NOT_FOUND, "neither active");
    FAILS(pc_machine_active(machine, NULL, 4, &count), PC_BAD_ARGUMENT, "null");
    FAILS(pc_machine_load(machine, save.data, save.size - 1, NULL), PC_BAD_SAVE, "damaged");
    FAILS(pc_machine_load(machine, NULL, 5, NULL), PC_BAD_ARGUMENT, "null");
    FAILS(pc_machine_save(machine, 7, &save), PC_BAD_ARGUMENT, "format 7");
    OK(pc_machine_checksum(machine, &after));
    EXPECT(before == after);

    FAILS(pc_machine_send(machine, event("Spin"), NULL, 0, NULL), PC_FAULT, "Left");
    OK(pc_machine_goto(machine, shut));
    FAILS(pc_machine_send(machine, event("Ask"), NULL, 0, NULL), PC_FAULT, "wrong type");
    OK(pc_machine_destroy(machine));

    pc_crowd crowd;
    pc_agent agent;
    OK(pc_crowd_create(chart, &QUIET, 1, &crowd));
    for (int at = 0; at < 3; ++at) OK(pc_crowd_spawn(crowd, &agent));
    FAILS(pc_crowd_broadcast(crowd, event("Spin"), NULL, 0), PC_FAULT, "agent 0 and 2 more: the machine never settles");
    pc_agent two[3] = {{{0}, 0}};
    OK(pc_crowd_faults(crowd, two, 2, &count));
    EXPECT(count == 3 && pc_agent_index(two[1]) == 1 && two[2].id == 0);

    FAILS(pc_crowd_broadcast(crowd, hit, NULL, 0), PC_BAD_ARGUMENT, "Hit(int)");
    FAILS(pc_agent_send(agent, hit, many, 2, NULL), PC_BAD_ARGUMENT, "Hit(int)");
    FAILS(pc_agent_set(agent, wind, pc_id(1)), PC_BAD_ARGUMENT, "wind: float");
    OK(pc_crowd_destroy(crowd));
}

static int callbacks;

static void *call_from_another_thread(void *machine) {
    EXPECT(strcmp(pc_message(), "") == 0);
    machine_refuses(*(pc_machine *)machine, PC_BUSY, "two threads");
    return NULL;
}

static void call_back_in(void *machine, pc_call *call) {
    ++callbacks;
    if (call->agent.id != 0) {
        agent_refuses(call->agent, PC_BUSY, "own callback");
        crowd_refuses(call->agent.crowd, PC_BUSY, "own callback");
        return;
    }
    machine_refuses(*(pc_machine *)machine, PC_BUSY, "own callback");
    pthread_t thread;
    EXPECT(pthread_create(&thread, NULL, call_from_another_thread, machine) == 0 && pthread_join(thread, NULL) == 0);
}

static void observe_back_in(void *machine, const pc_note *note) {
    (void)note;
    ++callbacks;
    machine_refuses(*(pc_machine *)machine, PC_BUSY, "own callback");
}

static void calls_from_callbacks(void) {
    pc_machine machine;
    pc_binding binding = {"*", call_back_in, &machine};
    pc_outcome outcome;
    machine = create(binding);
    OK(pc_machine_observe(machine, PC_NOTE_EXIT, observe_back_in, &machine));
    OK(pc_machine_send(machine, open_event, NULL, 0, &outcome));
    OK(pc_machine_send(machine, event("Ask"), NULL, 0, NULL));
    EXPECT(outcome == PC_HANDLED && callbacks == 3);
    OK(pc_machine_destroy(machine));

    pc_crowd crowd;
    pc_agent agent;
    OK(pc_crowd_create(chart, &binding, 1, &crowd));
    OK(pc_crowd_spawn(crowd, &agent));
    OK(pc_agent_send(agent, open_event, NULL, 0, NULL));
    EXPECT(callbacks == 4);
    OK(pc_crowd_destroy(crowd));
}

static void call_another(void *other, pc_call *call) {
    pc_chart its_chart;
    (void)call;
    OK(pc_machine_chart(*(pc_machine *)other, &its_chart));
    OK(pc_chart_destroy(its_chart));
    OK(pc_machine_send(*(pc_machine *)other, open_event, NULL, 0, NULL));
    OK(pc_machine_destroy(*(pc_machine *)other));
    EXPECT(strcmp(call->name, "creak") == 0);
}

static void calls_through_another_machine(void) {
    pc_machine first, second;
    first = create((pc_binding){"*", call_another, &second});
    second = create((pc_binding){"*", call_back_in, &first});
    callbacks = 0;
    OK(pc_machine_send(first, open_event, NULL, 0, NULL));
    EXPECT(callbacks == 1);
    OK(pc_machine_destroy(first));
}

static void any_byte_is_a_bool(void) {
    pc_chart lamp;
    pc_machine machine;
    pc_var on;
    pc_value value = pc_bool(false);
    memset(&value.as, 0x82, sizeof value.as);
    OK(pc_chart_parse("chart Lamp { input on: bool; }", &lamp));
    OK(pc_chart_var(lamp, "on", &on));
    OK(pc_machine_create(lamp, NULL, 0, &machine));
    OK(pc_chart_destroy(lamp));
    OK(pc_machine_set(machine, on, value));
    OK(pc_machine_get(machine, on, &value));
    EXPECT(value.type == PC_BOOL && *(unsigned char *)&value.as == 1);
    OK(pc_machine_destroy(machine));
}

static void *churn(void *unused) {
    for (int round = 0; round < 5; ++round) {
        pc_machine machines[40];
        for (int at = 0; at < 40; ++at) machines[at] = create(QUIET);
        for (int at = 0; at < 40; ++at) OK(pc_machine_send(machines[at], event("Open"), NULL, 0, NULL));
        for (int at = 0; at < 40; ++at) OK(pc_machine_destroy(machines[at]));
    }
    return unused;
}

static void threads_share_a_chart(void) {
    pthread_t threads[4];
    for (int at = 0; at < 4; ++at) EXPECT(pthread_create(&threads[at], NULL, churn, NULL) == 0);
    for (int at = 0; at < 4; ++at) EXPECT(pthread_join(threads[at], NULL) == 0);
}

int main(void) {
    EXPECT(pc_version() == PC_VERSION);
    OK(pc_chart_parse(TEXT, &chart));
    OK(pc_chart_state(chart, "Shut", &shut));
    OK(pc_chart_var(chart, "wind", &wind));
    OK(pc_chart_var(chart, "hp", &hp));
    open_event = event("Open");
    hit = event("Hit");

    null_stale_and_wrong_handles();
    null_and_foreign_ids();
    bad_text_and_bindings();
    bad_values_saves_and_faults();
    calls_from_callbacks();
    calls_through_another_machine();
    any_byte_is_a_bool();
    threads_share_a_chart();
    OK(pc_chart_destroy(chart));
    return failures != 0;
}
