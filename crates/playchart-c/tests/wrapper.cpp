// The C++ wrapper, and through it all that the C interface does when it is used rightly.

#include "macros.h"

#include <playchart.hpp>
#include <thread>

#include "expect.h"

using namespace playchart;
using namespace std::chrono_literals;

static std::string heard;
static std::string Heard() { return std::exchange(heard, ""); }

static std::string unchecked;

static Chart Parse(const char* text) {
    auto chart = Chart::Parse(text);
    EXPECT(chart);
    return std::move(*chart);
}

template <class Owner>
static auto AwaitEdit(Owner& owner) {
    auto edit = owner.Reload();
    for (int frames = 0; edit && !*edit && next_frame(&frames);) edit = owner.Reload();
    return edit;
}

class Logged : public State {
public:
    explicit Logged(std::string name) : name_(std::move(name)) {}
    ~Logged() override { Say("~"); }
    void Enter() override { Say("+"); }
    void Exit() override { Say("-"); }
    void Suspend() override { Say("z"); }
    void Resume() override { Say("^"); }

    void Update(Machine& machine, Duration dt) override {
        Say("u" + std::to_string(dt.count()));
        if (sends) EXPECT(machine.Send(std::exchange(sends, nullptr)));
    }

    bool HandleEvent(Machine&, const Event& event) override {
        Say("?");
        return blocks && event.Is(blocks) && *event.Get<float>(0) < 5;
    }

    const char* sends = nullptr;
    const char* blocks = nullptr;

private:
    void Say(const std::string& what) { heard += what + name_ + " "; }
    std::string name_;
};

static void LambdasTakeAndGiveEveryType() {
    const Chart chart = Parse(R"(chart All {
        event Go(b: bool, i: int, f: float, d: duration, who: id); var speed: float; var wait: duration; input on: bool;
        action all(b: bool, i: int, f: float, d: duration, who: id, a: str, z: str);
        query speed_of(who: id) -> float; query delay() -> duration;
        on Go(b, i, f, d, who) { all(b, i, f, d, who, "é", "a longer text"); speed = speed_of(who); wait = delay(); }
    })");
    using Id = unsigned long long;
    int calls = 0;
    Bindings bindings;
    bindings.On("all", [&](bool b, int i, float f, Duration d, Id who, std::string_view a, const std::string& z) {
        calls += b && i == -3 && f == 0.5f && d == 2ms && who == UINT64_MAX && a == "é" && z == "a longer text";
    });
    bindings.On("speed_of", [](uint64_t who) { return who == UINT64_MAX ? 1.5f : 0.0f; });
    EXPECT(Machine::Create(chart, bindings).Code() == PC_UNBOUND);
    bindings.On("delay", [count = 0]() mutable { return ++count * 1s; });

    Machine machine = *Machine::Create(chart, bindings);
    for (int round = 0; round < 2; ++round) EXPECT(*machine.Send("Go", true, -3, 0.5, 2ms, UINT64_MAX) == PC_HANDLED);
    EXPECT(calls == 2 && *machine.Get<float>("speed") == 1.5f && *machine.Get<Duration>("wait") == 2s);
    EXPECT(machine.Get<int>("speed").Code() == PC_BAD_ARGUMENT);
    EXPECT(!machine.Get<bool>("on") && machine.Set("on", true) && machine.Get<bool>("on"));
    EXPECT(strstr(machine.Send("Og").Message(), "no event `Og`"));
    EXPECT(Seconds(0.25) == 250ms && Seconds(-1) == 0s && Seconds(1e30) == Duration(INT64_MAX));
}

static const char* const KNIGHT = R"(chart Knight {
    event Run, Hit(damage: int), Later buffer 1s, Die; on Die -> Dead;
    state Ground { on Hit -> push Stun; state Idle { on Run if false; on Run -> Moving; } state Moving; }
    state Stun { after 10ms -> pop; }
    final Dead;
})";

static void StateObjectsFollowTheChart() {
    {
        Machine machine = *Machine::Create(Parse(KNIGHT));
        Logged* const ground = *machine.Attach<Logged>("Ground", "G");
        Logged* const idle = *machine.Attach<Logged>("Idle", "I");
        EXPECT(machine.Attach<State>("Idle").Code() == PC_BAD_ARGUMENT);
        EXPECT(machine.Attach<State>("Idel").Code() == PC_NOT_FOUND);

        idle->blocks = "Hit";
        EXPECT(*machine.Send("Hit", 1) == PC_HANDLED && Heard() == "+G +I ?I ");
        EXPECT(machine.Tick(7ns) && Heard() == "u7G u7I ");
        EXPECT(machine.Tick(-1s) && machine.Tick(2e-9s) && Heard() == "u0G u0I u2G u2I ");
        EXPECT(machine.Send("Hit", 9) && Heard() == "?I ?G zI zG ");
        EXPECT(machine.Tick(1ns) && Heard().empty());

        Machine moved = std::move(machine);
        EXPECT(machine.Tick(1s).Code() == PC_BAD_HANDLE && machine.Send("Run").Code() == PC_BAD_HANDLE);
        ground->sends = "Run";
        EXPECT(moved.Tick(10ms) && Heard() == "^G ^I u10000000G ?I ?G -I ");
        EXPECT(moved.Attach<Logged>("Moving", "M") && Heard() == "+M ");
        EXPECT(moved.Stop() && Heard() == "-M -G " && *moved.Phase() == PC_STOPPED);
    }
    EXPECT(Heard().size() == strlen("~G ~I ~M "));
}

static void ObserversHearWhatTheyAskFor() {
    Machine machine = *Machine::Create(Parse(KNIGHT));
    const auto log = [](const pc_note& note) { heard += std::string(note.name) + "=" + note.text + ";"; };
    EXPECT(machine.Attach<State>("Idle") && machine.Observe(PC_NOTE_SKIPPED | PC_NOTE_HELD | PC_NOTE_FINISHED, log));
    EXPECT(machine.Send("Run") && Heard() == "Idle=skip Idle on Run (line 3): its condition is false;");
    EXPECT(*machine.Send("Later") == PC_HELD && Heard() == "Later=held Later;");
    EXPECT(machine.Active()->size() == 2 && *machine.CurrentChart().Name(machine.Active()->back()) == "Moving");
    EXPECT(machine.Send("Die") && Heard() == "=finished;" && *machine.Phase() == PC_FINISHED);
    EXPECT(machine.Observe(PC_NOTE_ENTER, nullptr) && machine.Start() && Heard().empty());
}

static void ACallbackCannotCallItsMachineButMayDestroyIt() {
    std::optional<Machine> machine;
    Bindings bindings;
    bindings.On("boom", [&, name = std::string(100, 'x')] {
        EXPECT(machine->Tick(1s).Code() == PC_BUSY && machine->Attach<State>("A").Code() == PC_BUSY);
        EXPECT(machine->Observe(0, nullptr).Code() == PC_BUSY && machine->Send("Go").Code() == PC_BUSY);
        machine.reset();
        heard += name[99];
    });
    const Chart chart =
        Parse("chart Bomb { event Go; action boom(); state A { on Go -> B { boom(); boom(); } } state B; }");
    machine = *Machine::Create(chart, bindings);
    const pc_machine handle = machine->Handle();
    EXPECT(machine->Attach<Logged>("B", "B") && machine->Observe(PC_NOTE_ENTER, [](const pc_note&) { heard += "!"; }));
    EXPECT(machine->Send("Go") && Heard() == "!x~B " && pc_machine_start(handle) == PC_BAD_HANDLE);
}

static void AHookMayReplaceItsMachineAndADestructorMayCallIt() {
    struct Quits : State {
        explicit Quits(Machine& machine) : owner(machine) {}
        ~Quits() override { heard += owner.Stop().Code() == PC_BAD_HANDLE ? "empty " : "whole "; }
        void Update(Machine&, Duration) override { owner = Machine(); }
        Machine& owner;
    };
    const Chart chart = Parse(KNIGHT);
    {
        Machine machine = *Machine::Create(chart);
        EXPECT(machine.Attach<Quits>("Ground", machine));
    }
    EXPECT(Heard() == "empty ");

    Machine machine = *Machine::Create(chart);
    EXPECT(machine.Attach<Quits>("Ground", machine) && machine.Attach<Logged>("Idle", "I") && machine.Tick(1s));
    EXPECT(Heard().find("+I -I ") == 0);
}

static void ChartsComeFromAnArchive() {
    const auto read = [](std::string path) -> std::optional<std::string> {
        heard += path + " ";
        if (path == "ai/orc.chart") return R"(use "../parts/fight.chart"; chart Orc { state Melee = Fight; })";
        if (path == "parts/fight.chart")
            return "\xEF\xBB\xBF"
                   "chart Fight {\r\n state Swing;\r\n}";
        if (path == "elf.chart") return R"(use "bow.chart"; chart Elf { state Aim = Bow; })";
        return std::nullopt;
    };
    const auto orc = Chart::LoadWith("ai/orc.chart", read);
    EXPECT(orc && Heard() == "ai/orc.chart parts/fight.chart ");
    EXPECT(*orc->Parent(*orc->FindState("Melee.Swing")) == *orc->FindState("Melee"));
    EXPECT(*orc->Parent(*orc->FindState("Melee")) == StateId() && *orc->Frame() > 16ms && *orc->Frame() < 17ms);
    EXPECT(strstr(Chart::LoadWith("elf.chart", read).Message(), "bow.chart"));
    EXPECT(Chart::Parse(std::string("chart A {}\0 rest", 16)).Code() == PC_BAD_ARGUMENT);
}

static void SavesAndCopiesRestoreAMachine() {
    const Chart chart = Parse(KNIGHT);
    Machine machine = *Machine::Create(chart), snapshot = *Machine::Create(Parse(KNIGHT));
    EXPECT(machine.Send("Hit", 1) && snapshot.CopyFrom(machine) && snapshot.Is("Stun"));
    const uint64_t checksum = *machine.Checksum();
    for (const pc_format format : {PC_BINARY, PC_JSON}) {
        const auto save = machine.Save(format);
        EXPECT(save && (save->front() == '{') == (format == PC_JSON));
        EXPECT(machine.Tick(1s) && machine.Is("Idle") && *machine.Checksum() != checksum);
        const auto report = machine.Load(*save);
        EXPECT(report && report->empty() && *machine.Checksum() == checksum);
    }
    EXPECT(machine.Goto("Moving") && machine.CopyFrom(snapshot) && *machine.Checksum() == checksum);
    EXPECT(Machine::Create(Parse("chart Other { state A; }"))->Load(*machine.Save()).Code() == PC_BAD_SAVE);
    EXPECT(Crowd::Create(chart)->Load(*machine.Save()).Code() == PC_BAD_SAVE);
}

static void EditsReachMachinesCrowdsAndStateObjects() {
    write_file("lamp.chart", "chart Lamp { event Flip; state Off { on Flip -> On; } state On; }");
    const Chart chart = *Chart::Load("lamp.chart");
    const StateId on = *chart.FindState("On");
    Machine machine = *Machine::Create(chart);
    Crowd crowd = *Crowd::Create(chart);
    const Agent agent = *crowd.Spawn();
    EXPECT(machine.Send("Flip") && crowd.Send(agent, "Flip") && machine.Attach<Logged>("On", "L") && Heard() == "+L ");
    EXPECT(machine.Reload() && !*machine.Reload());

    write_file("lamp.chart", "chart Lamp { state ");
    EXPECT(AwaitEdit(machine).Code() == PC_BAD_CHART && machine.Is(on));
    write_file("lamp.chart", "chart Lamp { action hum(); state On { enter { hum(); } } }");
    EXPECT(AwaitEdit(machine).Code() == PC_UNBOUND && machine.Is(on));
    write_file("lamp.chart", "chart Lamp { event Cut, Flip; state Lit was On { on Cut -> Off; } state Off; }");
    EXPECT(strstr(AwaitEdit(machine)->value_or("").c_str(), "renamed") && *AwaitEdit(crowd));
    EXPECT(machine.Is(on) && machine.Is("Lit") && crowd.Is(agent, "Lit"));
    EXPECT(machine.Send("Cut") && Heard() == "?L -L ");

    // The edit itself enters the state, under its new name.
    write_file("lamp.chart", "chart Lamp { event Cut; state Bright was Lit { on Cut -> Dark; } state Dark; }");
    EXPECT(*AwaitEdit(machine) && Heard() == "+L " && machine.Send("Cut") && Heard() == "?L -L ");

    const Chart other = Parse("chart Lamp { state Bright was Lit; }");
    EXPECT(strstr(machine.Migrate(other)->c_str(), "`Dark`") && Heard() == "+L ");
    EXPECT(machine.Tick(1ns) && Heard() == "u1L " && machine.Is(on).Code() == PC_BAD_HANDLE);
    EXPECT(crowd.Migrate(other) && crowd.Is(agent, *other.FindState("Bright")));
    remove("lamp.chart");
}

static void CrowdsTellTheirAgentsApart() {
    const Chart chart = Parse(R"(chart Sheep {
        event Bark(loudness: int); input scared: bool; var roll: int; action run(dt: duration);
        on Bark(loudness) { roll = random(0, loudness); }
        state Graze { when scared -> Flee; } state Flee { update { run(dt); } }
    })");
    Duration ran[3] = {};
    const auto bindings = Bindings().On("run", [&](Agent agent, Duration dt) { ran[Index(agent)] += dt; });
    Crowd flock = *Crowd::Create(chart, bindings), twin = *Crowd::Create(chart, bindings);
    const Agent sheep[] = {*flock.Spawn(), *flock.Spawn(), *flock.Spawn()};
    EXPECT(*flock.Phase(sheep[0]) == PC_UNSTARTED && flock.Set(sheep[1], "scared", true) && flock.Tick(1s));
    EXPECT(flock.Goto(sheep[2], "Flee") && flock.Set(sheep[2], "scared", true) && flock.Tick(1s));
    EXPECT(ran[0] == 0s && ran[1] == 2s && ran[2] == 1s);
    EXPECT(flock.AgentsIn("Flee")->size() == 2 && flock.AgentsIn("Graze")->at(0) == sheep[0]);

    EXPECT(flock.Seed(sheep[0], 5) && flock.Seed(sheep[1], 5) && flock.Broadcast("Bark", 1000000));
    const auto roll = [&](int at) { return *flock.Get<int>(sheep[at], "roll"); };
    EXPECT(roll(0) == roll(1) && roll(0) != roll(2));

    const auto first_roll = [&](uint64_t seed) {
        EXPECT(twin.SeedSpawns(seed));
        const Agent lamb = *twin.Spawn();
        EXPECT(twin.Send(lamb, "Bark", 1000000) && twin.Faults()->empty());
        return *twin.Get<int>(lamb, "roll");
    };
    EXPECT(first_roll(1) == first_roll(1) && first_roll(1) != first_roll(2));

    EXPECT(twin.Load(*flock.Save()) && *twin.Checksum() == *flock.Checksum());
    EXPECT(twin.Is(sheep[1], "Flee").Code() == PC_BAD_HANDLE && twin.Is({twin.Handle(), sheep[1].id}, "Flee"));

    EXPECT(flock.Observe(PC_NOTE_EXIT, [&](const pc_note& note) {
        EXPECT(note.agent.crowd.bits == flock.Handle().bits);
        heard += note.name + std::to_string(Index(note.agent));
    }));
    EXPECT(flock.Despawn(sheep[2]) && flock.Stop(sheep[0]) && Heard() == "Flee2Graze0" && flock.Agents()->size() == 2);
    EXPECT(flock.Active(sheep[0])->empty() && flock.Start(sheep[0]) && flock.Active(sheep[0])->size() == 1);
    EXPECT(flock.CopyFrom(twin) && flock.Is(sheep[2], "Flee"));
}

static void AnyNumberOfStatesCanBeActive() {
    std::string text = "chart Wide { parallel All {";
    for (int at = 0; at < 40; ++at) text += " state S" + std::to_string(at) + ";";
    Machine machine = *Machine::Create(Parse((text + "} }").c_str()));
    EXPECT(machine.Attach<Logged>("S39", "S") && machine.Tick(1ns) && Heard() == "+S u1S ");
}

static const char* const GUARD = R"(chart Guard {
    event Hit(damage: int), Pause, Boom; input shield: bool; action left(), boom(); on Boom { boom(); }
    exit { left(); }
    state Open { var wounds: int = 3; when shield -> Blocking; on Pause -> push Menu; state Still; }
    state Blocking { var charge: int = 7; } state Menu { on Pause -> pop; }
})";

static Machine Guard(std::function<void()> boom = [] {}) {
    Machine machine = *Machine::Create(Parse(GUARD), Bindings().On("left", [] { heard += "left "; }).On("boom", boom));
    EXPECT(machine.Attach<Logged>("Still", "S") && machine.Attach<Logged>("Open", "O"));
    return machine;
}

static void DestroyingRunsTheExits() {
    EXPECT(Guard().Start());
    EXPECT(Heard().find("+O +S -S -O left ~") == 0);

    Machine machine = Guard();
    EXPECT(machine.Start() && Heard() == "+O +S ");
    machine = Guard();
    EXPECT(Heard().find("-S -O left ~") == 0 && machine.Start() && Heard() == "+O +S ");
    machine.SkipExits();
    machine = Guard([&] {
        machine = Machine();
        heard += "gone ";
    });
    EXPECT(Heard()[0] == '~' && machine.Send("Boom") && Heard().find("+O +S ?S ?O -S -O gone ~") == 0);

    int exits = 0;
    {
        Crowd crowd = *Crowd::Create(Parse(GUARD), Bindings().On("left", [&] { ++exits; }).On("boom", [] {}));
        EXPECT(crowd.Spawn() && crowd.Spawn() && crowd.Tick(1s) && crowd.Spawn());
    }
    EXPECT(exits == 2);
}

static void EnterAndExitStayPaired() {
    Machine machine = Guard(),
            snapshot = *Machine::Create(Parse(GUARD), Bindings().On("left", [] {}).On("boom", [] {}));
    EXPECT(snapshot.Send("Pause") && machine.CopyFrom(snapshot) && Heard() == "+O +S zS zO ");
    EXPECT(snapshot.Attach<Logged>("Open", "P") && Heard() == "+P zP ");
    const auto paused = *machine.Save();
    EXPECT(machine.Send("Pause") && Heard() == "^O ^S ");
    const auto open = *machine.Save();
    EXPECT(machine.Load(open) && Heard().empty());
    EXPECT(machine.Load(paused) && machine.Load(open) && Heard() == "zS zO ^O ^S ");
    EXPECT(snapshot.Goto("Blocking") && Heard() == "-P " && machine.CopyFrom(snapshot) && Heard() == "-S -O ");
    EXPECT(machine.Load(open) && Heard() == "+O +S ");
}

static void ObjectsSeeAnEventAsTheChartWould() {
    Machine machine = Guard();
    (*machine.Attach<Logged>("Blocking", "B"))->blocks = "Hit";
    EXPECT(machine.Start() && machine.Set("shield", true) && Heard() == "+O +S ");
    EXPECT(machine.Send("Hit", 1) && Heard() == "-S -O +B ?B ");
    EXPECT(machine.Send("Hit", 1.5f).Code() == PC_BAD_ARGUMENT && machine.Send("Hit").Code() == PC_BAD_ARGUMENT);
    EXPECT(Heard().empty());
}

static void HooksReadTheirMachineAndMayKeepIt() {
    struct Reader : State {
        void Enter() override { Read(GetMachine()); }
        void Update(Machine& machine, Duration) override { kept = &machine; }
        void Exit() override { Read(*kept); }

        static void Read(Machine& machine) {
            EXPECT(machine.Is("Blocking") && !machine.Is("Open") && machine.Active()->size() == 1);
            EXPECT(*machine.Phase() == PC_RUNNING && machine.Get<bool>("shield"));
            EXPECT(machine.Tick(1s).Code() == PC_BUSY && machine.Attach<State>("Menu").Code() == PC_BUSY);
            heard += "charge " + std::to_string(*machine.Get<int>("Blocking.charge")) + " ";
        }

        Machine* kept = nullptr;
    };
    Machine machine = Guard();
    Reader* const reader = *machine.Attach<Reader>("Blocking");
    EXPECT(machine.Set("shield", true) && machine.Tick(1s) && Heard() == "+O +S -S -O charge 7 ");
    auto moved = std::make_unique<Machine>(std::move(machine));
    EXPECT(reader->kept->Is("Blocking"));
    moved.reset();
    EXPECT(Heard().find("charge 7 left ") == 0);
}

// A transition that only the active state and the event decide comes from a table, the second time at the latest.
static void HooksAreTheSameWithAnObserverAndWithout() {
    struct Reader : State {
        void Enter() override { heard += "+" + std::to_string(GetMachine().Active()->size()); }
        void Exit() override { heard += "-" + std::to_string(GetMachine().Active()->size()); }
    };
    const Chart chart = Parse(R"(chart Lift {
        event Go, Again; input may: bool; action mark(n: int);
        state Low { on Go -> High; state Inner { exit { mark(1); } on Again if may -> Inner; } }
        state High { enter { mark(2); } on Go -> Low; }
    })");
    for (const bool is_observed : {false, true}) {
        Machine machine = *Machine::Create(chart, Bindings().On("mark", [](int n) { heard += n == 1 ? "a" : "b"; }));
        EXPECT(machine.Attach<Reader>("Low") && machine.Attach<Reader>("Inner") && machine.Attach<Reader>("High"));
        EXPECT((!is_observed || machine.Observe(PC_NOTE_HELD, [](const pc_note&) {})) && machine.Start());
        for (const bool may : {true, false, true}) {
            heard.clear();
            EXPECT(machine.Set("may", may) && machine.Send("Again") && machine.Send("Go") && machine.Send("Go"));
            EXPECT(Heard() == std::string(may ? "-2a+2" : "") + "-2a-1+1b-1+1+2");
        }
    }
}

static void AFailureThatNobodyLooksAtIsReported() {
    Machine machine = Guard();
    machine.Goto("Opne");
    EXPECT(std::exchange(unchecked, "") == "no state `Opne`; did you mean `Open`?");
    EXPECT(!machine.Is("Stil"));
    EXPECT(std::exchange(unchecked, "").find("`Stil`") != std::string::npos);
    EXPECT(*machine.Get<int>("Open.wounds") == 0);
    EXPECT(!std::exchange(unchecked, "").empty());
    EXPECT(!machine.Goto("Opne") && !machine.Is("Stil").Ok());
}

static void MachinesThatAreNotSeededDrawDifferently() {
    const Chart chart = Parse("chart Die { var roll: int = random(0, 1000000000); }");
    const auto roll = [&](std::optional<uint64_t> seed) {
        Machine machine = *Machine::Create(chart);
        EXPECT((!seed || machine.Seed(*seed)) && machine.Start());
        return *machine.Get<int>("roll");
    };
    const auto first_of_a_crowd = [&] {
        Crowd crowd = *Crowd::Create(chart);
        const Agent agent = *crowd.Spawn();
        EXPECT(crowd.Start(agent));
        return *crowd.Get<int>(agent, "roll");
    };
    EXPECT(roll({}) != roll({}) && roll(4) == roll(4) && first_of_a_crowd() != first_of_a_crowd());
}

static void CrowdsAreSetAtOnceAndTickOnTheGamesThreads() {
    const Chart chart = Parse(
        "chart Ant { input busy: bool; action dig(); state Rest { when busy -> Work; } state Work { enter { dig(); } } "
        "}");
    std::vector<int> digs(4200);
    Crowd crowd = *Crowd::Create(chart, Bindings().On("dig", [&](Agent agent) { ++digs[Index(agent)]; }));
    std::vector<Agent> agents;
    std::vector<bool> busy;
    for (size_t at = 0; at < digs.size(); ++at) {
        agents.push_back(*crowd.Spawn());
        busy.push_back(at % 2 == 1);
    }
    EXPECT(crowd.Prefetch(digs.data()));
    EXPECT(crowd.Despawn(agents[1]) && crowd.SetAll("busy", agents, busy).Code() == PC_BAD_HANDLE);
    EXPECT(crowd.SetAll("busy", agents, std::array{true}).Code() == PC_BAD_ARGUMENT);
    EXPECT(crowd.SetAll("busy", std::array{agents[0]}, std::array{1.5f}).Code() == PC_BAD_ARGUMENT);
    EXPECT(crowd.Tick(1s, [&](size_t count, auto run) {
        EXPECT(count == 2);
        std::thread other(run, 1);
        run(0);
        other.join();
    }));
    EXPECT(std::count(digs.begin(), digs.end(), 1) == 2099 && digs[4199] == 1 && digs[4198] == 0);
    EXPECT(crowd.Set(agents[0], "busy", true) && crowd.Tick(1s, [](size_t, auto) {}) && digs[0] == 1);
}

enum class Damage { Blunt, Fire };

template <>
struct playchart::Variants<Damage> {
    static constexpr const char* names[] = {"Damage.Blunt", "Damage.Fire"};
};

static const char* const MAGE = R"(chart Mage {
    enum Damage { Fire was Flame, Blunt, Ice }
    event Hit(kind: Damage), Flee; private event Ouch; private var secret: int;
    input ward: Damage; var last: Damage; tag clip: str = "idle"; tag early: bool;
    action burn(kind: Damage); query weakness() -> Damage; task cast(spell: str) -> Damage, rest();
    on Hit(kind) if kind != ward && kind == weakness() { burn(kind); }
    state Casting { tag clip = "cast"; tag early if time < 1s; run cast("bolt"); on cast(kind) -> Resting { last = kind; } on Flee -> Resting; }
    state Resting { run rest() -> Casting; }
})";

struct Mage {
    Ticket<Damage> casting;
    Ticket<> resting;

    Bindings Bind() {
        Bindings bindings;
        bindings.On("burn", [](Damage kind) { heard += kind == Damage::Fire ? "fire " : "blunt "; });
        bindings.On("weakness", [] { return Damage::Fire; });
        bindings.OnTask(
            "cast", [this](Agent, Ticket<Damage> ticket, std::string spell) { casting = ticket, heard += spell + " "; },
            [this](Ticket<Damage> ticket) { heard += ticket.bits == casting.bits ? "cancel " : "stranger "; });
        return bindings.OnTask(
            "rest", [this](Ticket<> ticket) { resting = ticket; }, [](Ticket<>) {});
    }
};

static void EnumsGoByName() {
    Mage mage;
    Machine machine = *Machine::Create(Parse(MAGE), mage.Bind());
    EXPECT(machine.Can("Hit", Damage::Fire).Ok() && !machine.Can("Hit", Damage::Fire) && Heard().empty());
    EXPECT(machine.Set("ward", Damage::Blunt) && machine.Can("Hit", Damage::Fire) && *machine.Phase() == PC_UNSTARTED);
    EXPECT(machine.Send("Hit", Damage::Fire) && machine.Send("Hit", "Damage.Flame") && Heard() == "bolt fire fire ");
    EXPECT(*machine.Get<Damage>("ward") == Damage::Blunt && *machine.Get<std::string>("ward") == "Damage.Blunt");
    EXPECT(strstr(machine.Send("Hit", "Fire").Message(), "no variant `Fire`") && !machine.Send("Hit", 0));
    EXPECT(machine.Set("ward", "Damage.Ice") && machine.Get<Damage>("ward") && !std::exchange(unchecked, "").empty());
    EXPECT(strstr(machine.Send("Ouch").Message(), "private") &&
           strstr(machine.Get<int>("secret").Message(), "private"));
}

static void EachTaskIsFinishedOrCancelledOnce() {
    Mage mage;
    Machine machine = *Machine::Create(Parse(MAGE), mage.Bind());
    const char* const first = *machine.Get<const char*>("clip");
    EXPECT(machine.Start() && *machine.Get<std::string>("clip") == "cast" && strcmp(first, "idle") == 0);
    EXPECT(machine.Get<bool>("early") && machine.Tick(1s) && !machine.Get<bool>("early") &&
           !machine.Set("early", true));

    const Ticket<Damage> stale = mage.casting;
    EXPECT(machine.Load(*machine.Save()) && Heard() == "bolt cancel bolt " &&
           *machine.Finish(stale, Damage::Fire) == PC_DROPPED);
    EXPECT(machine.Finish(Ticket<>{mage.casting.bits}).Code() == PC_BAD_ARGUMENT);
    EXPECT(*machine.Finish(mage.casting, Damage::Blunt) == PC_HANDLED && *machine.Get<Damage>("last") == Damage::Blunt);
    EXPECT(*machine.Finish(mage.resting) == PC_HANDLED && Heard() == "bolt ");
    machine = Machine();
    EXPECT(Heard() == "cancel ");
    EXPECT(strstr(Machine::Create(Parse(MAGE)).Message(), "`run cast(str) -> Damage`, for which there is no binding"));

    Crowd crowd = *Crowd::Create(Parse(MAGE), mage.Bind());
    const Agent agent = *crowd.Spawn();
    EXPECT(crowd.Tick(1ms) && crowd.Get<bool>(agent, "early") && crowd.Tick(1s) && !crowd.Get<bool>(agent, "early"));
    EXPECT(crowd.Can(agent, "Flee") && *crowd.Finish(agent, mage.casting, Damage::Fire) == PC_HANDLED &&
           !crowd.Can(agent, "Flee"));
}

static void AWatchedMachineRunsAsBefore() {
    const Inspector inspector = *Inspector::Listen(0);
    EXPECT(*inspector.Port() != 0 && Inspector::Listen(*inspector.Port()).Code() == PC_UNAVAILABLE);
    Machine machine = Guard();
    EXPECT(machine.Start() && machine.Watch(inspector, "guard") && machine.Send("Pause") && machine.Is("Menu"));
    EXPECT(Heard() == "+O +S ?S ?O zS zO " && machine.Watch(Inspector(), "none").Code() == PC_BAD_HANDLE);
    Crowd crowd = *Crowd::Create(Parse(KNIGHT));
    const Agent agent = *crowd.Spawn();
    EXPECT(crowd.Watch(inspector, "knights") && crowd.Send(agent, "Run") && crowd.Is(agent, "Moving"));
}

int main(int argc, char**) {
    on_unchecked_failure = [](pc_status, const char* message) { unchecked += message; };
    // The inspector's thread may outlast the program, which a leak checker would list.
    if (argc > 1) return AWatchedMachineRunsAsBefore(), failures != 0;

    for (const auto test : {LambdasTakeAndGiveEveryType,
                            StateObjectsFollowTheChart,
                            ObserversHearWhatTheyAskFor,
                            ACallbackCannotCallItsMachineButMayDestroyIt,
                            SavesAndCopiesRestoreAMachine,
                            EditsReachMachinesCrowdsAndStateObjects,
                            CrowdsTellTheirAgentsApart,
                            AHookMayReplaceItsMachineAndADestructorMayCallIt,
                            ChartsComeFromAnArchive,
                            AnyNumberOfStatesCanBeActive,
                            HooksAreTheSameWithAnObserverAndWithout,
                            DestroyingRunsTheExits,
                            EnterAndExitStayPaired,
                            ObjectsSeeAnEventAsTheChartWould,
                            HooksReadTheirMachineAndMayKeepIt,
                            AFailureThatNobodyLooksAtIsReported,
                            MachinesThatAreNotSeededDrawDifferently,
                            CrowdsAreSetAtOnceAndTickOnTheGamesThreads,
                            EnumsGoByName,
                            EachTaskIsFinishedOrCancelledOnce}) {
        heard.clear();
        test();
        EXPECT(std::exchange(unchecked, "").empty());
    }
    return failures != 0;
}
