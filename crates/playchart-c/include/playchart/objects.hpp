// States as C++17 classes, with no chart. This header stands alone: it needs no library, exceptions or RTTI.
// The hooks run in the same order as those of a chart. See docs/cpp-state-classes.md.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <functional>
#include <memory>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

// The usual event and its transition become one function, and all that is rare stays out of it.
#if defined(__GNUC__) && defined(__OPTIMIZE__)
#define PLAYCHART_OFTEN __attribute__((always_inline))
#define PLAYCHART_APART __attribute__((noinline))
#define PLAYCHART_LIKELY(condition) __builtin_expect(static_cast<bool>(condition), true)
#define PLAYCHART_UNLIKELY(condition) __builtin_expect(static_cast<bool>(condition), false)
#else
#define PLAYCHART_OFTEN
#define PLAYCHART_APART
#define PLAYCHART_LIKELY(condition) static_cast<bool>(condition)
#define PLAYCHART_UNLIKELY(condition) static_cast<bool>(condition)
#endif

namespace playchart {

using Duration = std::chrono::nanoseconds;

namespace objects {

/// Where a machine is in its life. It is poisoned once an exception has left a hook.
enum class Phase : uint8_t { Unstarted, Running, Stopped, Poisoned };

/// What became of an event. `Queued` is for one that a hook sent: it is offered when the present call ends.
enum class Outcome : uint8_t { Dropped, Handled, Queued };

/// A mistake in the game's code.
enum class Fault : uint8_t { UnknownState, AddedTwice, AddedWhileRunning, Unsettled, Busy, Poisoned };

/// The event type of a machine that is only ticked.
struct NoEvent {};

inline const char* Describe(Fault fault) {
    switch (fault) {
        case Fault::UnknownState: return "the machine has no such state; `Add` it first, a parent before its children";
        case Fault::AddedTwice: return "the state was added twice";
        case Fault::AddedWhileRunning: return "a running machine cannot be added to";
        case Fault::Unsettled: return "more than 1,000 transitions and queued events in one call";
        case Fault::Busy: return "a hook cannot tick its own machine";
        case Fault::Poisoned: return "an exception left a hook in an earlier call";
    }
    return "";
}

/// Hears of every fault, with the name of the state that it is about, if any. Assign your own before a machine runs.
inline void (*on_fault)(Fault, std::string_view state) = [](Fault fault, std::string_view state) {
    const int length = static_cast<int>(state.size());
    std::fprintf(stderr, "playchart: %.*s%s%s\n", length, state.data(), length > 0 ? ": " : "", Describe(fault));
};

template <class Context, class Event>
class State;

template <class Context, class Event>
class Machine;

namespace detail {

/// Stands for a class, which may be only declared so far.
struct Type {
    std::string_view name;
    /// Its place in the machine that looked for it last. Machines with the same states never have to search.
    std::atomic<size_t> place{0};
};

/// With no RTTI, the name of a class is found in the compiler's name for this function.
template <class T>
constexpr std::string_view NameOf() {
#if defined(_MSC_VER) && !defined(__clang__)
    std::string_view name = __FUNCSIG__;
    name = name.substr(0, name.rfind('>'));
    name.remove_prefix(name.find("NameOf<") + 7);
    name.remove_prefix(name.find(' ') + 1);
#else
    std::string_view name = __PRETTY_FUNCTION__;
    name.remove_prefix(name.find("T = ") + 4);
    name = name.substr(0, name.find_first_of(";]"));
#endif
    const size_t scope = name.rfind("::", name.find('<'));
    return scope == name.npos ? name : name.substr(scope + 2);
}

template <class T>
inline Type type_of{NameOf<T>()};

enum class Presence : uint8_t { Absent, Active, Suspended };
enum class Request : uint8_t { Go, Push, Pop };

// The flags of a tree. They share a word, so that the usual event tests them all at once.
constexpr unsigned kBusy = 1;
constexpr unsigned kNotRunning = 2;
/// A state has been pushed, or has added handlers.
constexpr unsigned kHasExtras = 4;
/// A hook has queued an event, or has asked to stop.
constexpr unsigned kHasBacklog = 8;
/// A hook has destroyed the machine. No other hook runs, and the call frees the tree.
constexpr unsigned kAbandoned = 16;

/// Calls the hooks of a state whose class is exactly `S`, in a way that the compiler can inline. Hooks that are not
/// public, or an `S` that is `void`, get the usual virtual calls.
template <class S, class Context, class Event, class = void>
struct Hooks {
    using Node = State<Context, Event>;
    static bool HandleEvent(Node& node, Context& game, const Event& event) { return node.HandleEvent(game, event); }
    static void Exit(Node& node, Context& game) { node.Exit(game); }
};

template <class S, class Context, class Event>
struct Hooks<S, Context, Event,
             std::void_t<decltype(static_cast<bool (S::*)(Context&, const Event&)>(&S::HandleEvent)),
                         decltype(static_cast<void (S::*)(Context&)>(&S::Exit)),
                         decltype(static_cast<S*>(std::declval<State<Context, Event>*>()))>> {
    using Node = State<Context, Event>;
    static bool HandleEvent(Node& node, Context& game, const Event& event) {
        return static_cast<S&>(node).S::HandleEvent(game, event);
    }
    static void Exit(Node& node, Context& game) { static_cast<S&>(node).S::Exit(game); }
};

/// The states of one machine, and the order in which their hooks run. It stays where it is when its machine moves.
template <class Context, class Event>
struct Tree {
    using Node = State<Context, Event>;
    static constexpr int kMostSteps = 1000;

    /// Ends a call during which the tree was busy. It never looks at the machine, which a hook may move or destroy.
    struct Call {
        Tree& tree;
        bool returned = false;

        PLAYCHART_OFTEN ~Call() {
            if (!returned) tree.SetPhase(Phase::Poisoned);
            tree.flags &= ~kBusy;
            if (PLAYCHART_UNLIKELY(tree.Has(kAbandoned))) Free(&tree);
        }
    };

    explicit Tree(Context& game) : context(game) {
        root.tree_ = this;
        root.send_ = [](Node&, const Event&) { return Outcome::Dropped; };
    }

    Context& context;
    /// The parent of the top-level states.
    Node root;
    /// The innermost active state.
    Node* leaf = &root;
    std::vector<std::unique_ptr<Node>> states;
    size_t count = 0;
    unsigned flags = kNotRunning;
    Phase phase = Phase::Unstarted;
    bool stop_requested = false;
    Request request = Request::Go;
    /// The target of the request; for a pop, the parent whose stack it is. Null if there is no request.
    Node* requested = nullptr;
    std::vector<Event> queue;

    PLAYCHART_OFTEN bool Has(unsigned any) const { return (flags & any) != 0; }

    void SetPhase(Phase next) {
        phase = next;
        flags = next == Phase::Running ? flags & ~kNotRunning : flags | kNotRunning;
    }

    PLAYCHART_OFTEN bool IsAt(size_t place, const Type& type) const {
        return PLAYCHART_LIKELY(place < count) && PLAYCHART_LIKELY(states[place]->type_ == &type);
    }

    Node* Find(Type& type) const {
        for (size_t place = type.place.load(std::memory_order_relaxed), tried = 0; tried <= count; place = tried++) {
            if (!IsAt(place, type)) continue;
            if (tried > 0) type.place.store(place, std::memory_order_relaxed);
            return states[place].get();
        }
        return nullptr;
    }

    Node* FindOrReport(Type& type) const {
        Node* const node = Find(type);
        if (!node) on_fault(Fault::UnknownState, type.name);
        return node;
    }

    /// The last request wins.
    PLAYCHART_OFTEN bool Ask(Request kind, Node* target) {
        request = kind;
        requested = target;
        return true;
    }

    PLAYCHART_OFTEN bool Ask(Request kind, Type& type) {
        const size_t place = type.place.load(std::memory_order_relaxed);
        return IsAt(place, type) ? Ask(kind, states[place].get()) : SearchAndAsk(kind, type);
    }

    PLAYCHART_APART bool SearchAndAsk(Request kind, Type& type) {
        Node* const target = FindOrReport(type);
        return target && Ask(kind, target);
    }

    /// The parent whose suspended child a pop would resume.
    Node* StackToPop(const Node* asker) const {
        for (const Node* node = asker; node != &root; node = node->parent_) {
            if (node->parent_->stack_) return node->parent_;
            if (node->catches_pop_) break;
        }
        return nullptr;
    }

    void Start() {
        SetPhase(Phase::Running);
        root.presence_ = Presence::Active;
        if (root.first_child_) EnterDownFrom(root.first_child_, context);
    }

    void Stop() {
        ExitActiveInside(&root);
        ExitStack(&root);
        SetPhase(Phase::Stopped);
        Forget();
    }

    /// A whole `Send`, when no flag is set and the leaf is an `S`.
    template <class S>
    static Outcome SendTo(Node& from, const Event& event) {
        Tree& tree = *from.tree_;
        Context& game = tree.context;
        tree.flags = kBusy;
        Call call{tree};
        using LeafHooks = Hooks<S, Context, Event>;
        bool handled = PLAYCHART_LIKELY(LeafHooks::HandleEvent(from, game, event)) || tree.requested;
        for (Node* node = from.parent_; !handled && node != &tree.root; node = node->parent_) {
            handled = PLAYCHART_LIKELY(node->HandleEvent(game, event)) || tree.requested;
        }
        tree.template Settle<S>(from, game);
        call.returned = true;
        return handled ? Outcome::Handled : Outcome::Dropped;
    }

    bool Bubble(const Event& event) {
        for (Node* node = leaf; node != &root; node = node->parent_) {
            if (node->additions_ && AskAddedHandlers(*node, event)) return true;
            if (node->HandleEvent(context, event) || requested) return true;
        }
        return false;
    }

    void Update(Duration dt) {
        for (Node* node = leaf; node != &root; node = node->parent_) {
            node->parent_->child_ = node;
            node->time_ = dt < (Duration::max)() - node->time_ ? node->time_ + dt : (Duration::max)();
        }
        for (Node* node = root.child_; node && !Has(kAbandoned); node = node->child_) {
            node->Update(context, dt);
            if (!node->additions_) continue;
            for (const auto& update : node->additions_->updates) {
                if (!Has(kAbandoned)) update(*node, context, dt);
            }
        }
    }

    /// Does what the hooks have asked for, until they ask for nothing. `from` is the leaf, and `S` its class.
    template <class S = void>
    PLAYCHART_OFTEN void Settle(Node& from, Context& game) {
        if (Node* const target = requested; PLAYCHART_LIKELY(target)) {
            if (PLAYCHART_LIKELY(flags == kBusy) && PLAYCHART_LIKELY(target->parent_->presence_ == Presence::Active)) {
                requested = nullptr;
                GoPlainly<S>(from, target, game);
            } else {
                Take();
            }
        }
        if (PLAYCHART_UNLIKELY(requested) || PLAYCHART_UNLIKELY(Has(kHasBacklog))) SettleBacklog();
    }

    /// The tree may be in the middle of a transition, so this goes by the order in which the states were added.
    void Abandon() {
        flags |= kAbandoned;
        // Any request ends the bubbling of an event.
        requested = &root;
        for (size_t place = states.size(); place-- > 0;) {
            Node& node = *states[place];
            if (std::exchange(node.presence_, Presence::Absent) != Presence::Absent) node.Exit(context);
        }
    }

private:
    PLAYCHART_APART static void Free(Tree* tree) { delete tree; }

    void Forget() {
        requested = nullptr;
        flags &= ~kHasBacklog;
        stop_requested = false;
        queue.clear();
    }

    PLAYCHART_APART void SettleBacklog() {
        size_t offered = 0;
        for (int steps = 1; !Has(kAbandoned); ++steps) {
            if (stop_requested) return Stop();
            if (!requested && offered == queue.size()) break;
            if (steps >= kMostSteps) {
                on_fault(Fault::Unsettled, leaf->Name());
                break;
            }
            if (requested) {
                Take();
            } else {
                // A hook may add to the queue, which moves its events.
                const Event event = std::move(queue[offered++]);
                Bubble(event);
            }
        }
        Forget();
    }

    PLAYCHART_APART bool AskAddedHandlers(Node& node, const Event& event) {
        const auto& handlers = node.additions_->handlers;
        for (size_t place = handlers.size(); place-- > 0;) {
            if (handlers[place](node, context, event) || requested) return true;
        }
        return false;
    }

    PLAYCHART_APART void Take() {
        Node* const target = std::exchange(requested, nullptr);
        if (Has(kAbandoned)) return;
        if (request == Request::Go) return Go(target);
        request == Request::Push ? Push(target) : Pop(target);
    }

    /// With no stacks, to a state whose parent is active. Most transitions are such.
    template <class S>
    PLAYCHART_OFTEN void GoPlainly(Node& from, Node* target, Context& game) {
        from.presence_ = Presence::Absent;
        Hooks<S, Context, Event>::Exit(from, game);
        for (Node* node = from.parent_; PLAYCHART_UNLIKELY(node != target->parent_); node = node->parent_) Exit(node);
        if (PLAYCHART_LIKELY(!Has(kAbandoned))) EnterDownFrom(target, game);
    }

    void Go(Node* target) {
        Node* ancestor = target->parent_;
        while (ancestor->presence_ != Presence::Active) ancestor = ancestor->parent_;
        const bool restarts = target->presence_ == Presence::Active;
        ExitActiveInside(ancestor);
        if (!restarts) ExitStack(ancestor);

        // The way is marked only now, as it may lead through states that were suspended.
        for (Node* node = target; node != ancestor; node = node->parent_) node->parent_->child_ = node;
        for (Node* node = ancestor->child_; node != target && !Has(kAbandoned); node = node->child_) {
            Enter(node, context);
        }
        if (!Has(kAbandoned)) EnterDownFrom(target, context);
    }

    void Push(Node* target) {
        Node* const parent = target->parent_;
        if (target->presence_ == Presence::Active || parent->presence_ != Presence::Active) return Go(target);
        if (target->presence_ == Presence::Suspended) {
            ExitActiveInside(parent);
            for (Node* top = nullptr; top != target;) ExitSuspended(top = Unstack(parent));
        } else {
            for (; leaf != parent && !Has(kAbandoned); leaf = leaf->parent_) {
                leaf->parent_->child_ = leaf;
                leaf->presence_ = Presence::Suspended;
                leaf->Suspend(context);
            }
            parent->child_->below_ = std::exchange(parent->stack_, parent->child_);
        }
        if (!Has(kAbandoned)) EnterDownFrom(target, context);
    }

    void Pop(Node* parent) {
        // The transition during which it was asked for may have emptied the stack.
        if (parent->presence_ != Presence::Active || !parent->stack_) return;
        ExitActiveInside(parent);
        for (Node* node = Unstack(parent); node && !Has(kAbandoned); node = node->child_) {
            (leaf = node)->presence_ = Presence::Active;
            node->Resume(context);
        }
    }

    PLAYCHART_OFTEN void Enter(Node* node, Context& game) {
        leaf = node;
        node->presence_ = Presence::Active;
        node->time_ = {};
        node->Enter(game);
    }

    PLAYCHART_OFTEN void EnterDownFrom(Node* node, Context& game) {
        do {
            Enter(node, game);
            node = node->first_child_;
        } while (PLAYCHART_UNLIKELY(node) && !Has(kAbandoned));
    }

    /// Exits from the leaf outward. The stack of `ancestor` itself stays.
    void ExitActiveInside(Node* ancestor) {
        for (Node* node = leaf; node != ancestor; node = node->parent_) {
            ExitStack(node);
            Exit(node);
        }
        leaf = ancestor;
    }

    void ExitStack(Node* parent) {
        while (parent->stack_) ExitSuspended(Unstack(parent));
    }

    /// The child that was active is the latest to have been suspended, so it goes before the stack.
    void ExitSuspended(Node* node) {
        if (node->child_) ExitSuspended(node->child_);
        ExitStack(node);
        Exit(node);
    }

    void Exit(Node* node) {
        node->presence_ = Presence::Absent;
        if (!Has(kAbandoned)) node->Exit(context);
    }

    static Node* Unstack(Node* parent) { return std::exchange(parent->stack_, parent->stack_->below_); }
};

}  // namespace detail

/// One state. Every hook is optional. The object lives as long as its machine, so reset its members in `Enter`.
template <class Context, class Event = NoEvent>
class State {
public:
    State() = default;
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    virtual ~State() = default;

    /// Runs when the state is entered, before any child is.
    virtual void Enter(Context&) {}
    /// Runs in every tick while the state is active, before the `Update` of its child.
    virtual void Update(Context&, Duration /*dt*/) {}
    /// Sees an event that no state inside this one has used. Returning true, or asking for a transition, uses it up.
    virtual bool HandleEvent(Context&, const Event&) { return false; }
    /// Runs when a push sets the state aside, after its child has been suspended.
    virtual void Suspend(Context&) {}
    /// Runs when a pop brings the state back, before its child resumes.
    virtual void Resume(Context&) {}
    /// Runs once for each `Enter`, after all children have exited, and even if the state is suspended.
    virtual void Exit(Context&) {}

    /// Asks to go to `Target` by the shortest way. It is true, unless the machine has no such state.
    ///
    /// A transition is taken after the hook has returned: after all the updates of a tick, or after the transition
    /// that is under way. The last request wins, which is that of the innermost state.
    template <class Target>
    PLAYCHART_OFTEN bool TransitionTo() {
        return tree_->Ask(detail::Request::Go, detail::type_of<Target>);
    }

    /// Asks to enter `Target` and suspend its active sibling, which keeps its time until a `Pop`.
    template <class Target>
    bool Push() {
        tree_->flags |= detail::kHasExtras;
        return tree_->Ask(detail::Request::Push, detail::type_of<Target>);
    }

    /// Asks to exit the nearest state, this or one around it, that has a suspended sibling, and to resume the latest
    /// such sibling. It is false if there is none.
    bool Pop() {
        State* const parent = tree_->StackToPop(this);
        return parent && tree_->Ask(detail::Request::Pop, parent);
    }

    /// Keeps a `Pop` in this state, or inside it, from exiting any state around it.
    void CatchPop() { catches_pop_ = true; }

    /// How long the state has been active, this tick included and time suspended left out.
    [[nodiscard]] Duration Time() const { return time_; }

    /// The name of its class.
    [[nodiscard]] std::string_view Name() const { return type_ ? type_->name : ""; }

private:
    friend struct detail::Tree<Context, Event>;
    friend class Machine<Context, Event>;

    struct Additions {
        std::vector<std::function<bool(State&, Context&, const Event&)>> handlers;
        std::vector<std::function<void(State&, Context&, Duration)>> updates;
    };

    detail::Tree<Context, Event>* tree_ = nullptr;
    detail::Type* type_ = nullptr;
    Outcome (*send_)(State&, const Event&) = nullptr;
    State* parent_ = nullptr;
    State* first_child_ = nullptr;
    /// The next state inward. It is written only for a tick, a push or a long way in, to keep transitions short.
    State* child_ = nullptr;
    /// The child that a push suspended last. The rest of the stack is linked through `below_`.
    State* stack_ = nullptr;
    State* below_ = nullptr;
    std::unique_ptr<Additions> additions_;
    Duration time_{};
    detail::Presence presence_ = detail::Presence::Absent;
    bool catches_pop_ = false;
};

/// Owns some states and runs them. Its hooks may call it, and may even destroy it.
template <class Context, class Event = NoEvent>
class Machine {
    using Node = State<Context, Event>;
    using Tree = detail::Tree<Context, Event>;

public:
    /// Every hook gets `context`, which must outlive the machine.
    explicit Machine(Context& context) : tree_(std::make_unique<Tree>(context)) {}
    /// A machine that has been moved from can only be destroyed or assigned to.
    Machine(Machine&&) noexcept = default;

    /// Runs the exits of the machine that it replaces.
    Machine& operator=(Machine&& other) noexcept {
        Machine old(std::move(other));
        tree_.swap(old.tree_);
        return *this;
    }

    /// Runs the exits.
    ~Machine() {
        if (!tree_ || tree_->Has(detail::kAbandoned)) return;
        if (!tree_->Has(detail::kBusy)) {
            if (tree_->phase == Phase::Running) Stop();
            return;
        }
        tree_->Abandon();
        static_cast<void>(tree_.release());
    }

    /// Makes an `S` from the arguments, inside `Parent` or at the top level. A parent starts in its first child, and
    /// the machine in its first state. It gives null after a fault.
    template <class S, class Parent = void, class... Arguments>
    S* Add(Arguments&&... arguments) {
        static_assert(std::is_convertible_v<S*, Node*>, "a state derives publicly from State<Context, Event>");
        detail::Type& type = detail::type_of<S>;
        if (!MayAddTo(type)) return nullptr;
        if (tree_->Find(type)) return on_fault(Fault::AddedTwice, type.name), nullptr;
        Node* const parent = std::is_void_v<Parent> ? &tree_->root : tree_->FindOrReport(detail::type_of<Parent>);
        if (!parent) return nullptr;

        auto owned = std::make_unique<S>(std::forward<Arguments>(arguments)...);
        S* const state = owned.get();
        Node& node = *tree_->states.emplace_back(std::move(owned));
        ++tree_->count;
        node.tree_ = tree_.get();
        node.type_ = &type;
        node.send_ = &Tree::template SendTo<S>;
        node.parent_ = parent;
        if (!parent->first_child_) parent->first_child_ = &node;
        return state;
    }

    /// Gives `S` another `HandleEvent`, which takes the `S` first. It is asked before those that `S` has already.
    template <class S, class Handler>
    void OnEvent(Handler handler) {
        auto* const additions = AdditionsTo(detail::type_of<S>);
        if (!additions) return;
        additions->handlers.push_back([handler](Node& state, Context& context, const Event& event) mutable -> bool {
            return handler(static_cast<S&>(state), context, event);
        });
    }

    /// Gives `S` another `Update`, which takes the `S` first. It runs after those that `S` has already.
    template <class S, class Update>
    void OnUpdate(Update update) {
        auto* const additions = AdditionsTo(detail::type_of<S>);
        if (!additions) return;
        additions->updates.push_back([update](Node& state, Context& context, Duration dt) mutable {
            update(static_cast<S&>(state), context, dt);
        });
    }

    /// Enters the first state, unless it is running. A new machine also starts at its first event, tick or transition.
    void Start() {
        if (tree_->Has(detail::kBusy) || tree_->phase == Phase::Running || IsPoisoned()) return;
        tree_->phase = Phase::Unstarted;
        Run([](Tree&) {});
    }

    /// Exits every state. Until the next `Start`, the machine drops events and ignores ticks and transitions.
    void Stop() {
        if (IsPoisoned() || tree_->phase != Phase::Running) return;
        tree_->flags |= detail::kHasBacklog;
        tree_->stop_requested = true;
        if (!tree_->Has(detail::kBusy)) Run([](Tree&) {});
    }

    /// Offers an event to the active states, the innermost first, until one uses it.
    Outcome Send(const Event& event) {
        return PLAYCHART_LIKELY(tree_->flags == 0) ? tree_->leaf->send_(*tree_->leaf, event) : SendGenerally(event);
    }

    /// Advances time, runs the `Update` of every active state, and takes the transition that was asked for last.
    template <class Count, class Unit>
    void Tick(std::chrono::duration<Count, Unit> dt) {
        if (tree_->Has(detail::kBusy)) return on_fault(Fault::Busy, "");
        Run([&](Tree& tree) { tree.Update(ToDuration(dt)); });
    }

    /// Goes to `Target` without asking any state. It is false if the machine has no such state.
    template <class Target>
    bool TransitionTo() {
        Node* const target = tree_->FindOrReport(detail::type_of<Target>);
        if (!target) return false;
        const auto ask = [target](Tree& tree) { tree.Ask(detail::Request::Go, target); };
        tree_->Has(detail::kBusy) ? ask(*tree_) : Run(ask);
        return true;
    }

    [[nodiscard]] Phase CurrentPhase() const { return tree_->phase; }

    /// Whether `S` is active. A suspended state is not.
    template <class S>
    [[nodiscard]] bool Is() const {
        const Node* const node = tree_->FindOrReport(detail::type_of<S>);
        return node && tree_->phase == Phase::Running && node->presence_ == detail::Presence::Active;
    }

    /// The object of `S`, active or not. It is null if `S` was not added.
    template <class S>
    [[nodiscard]] S* Get() const {
        return static_cast<S*>(tree_->Find(detail::type_of<S>));
    }

    /// The names of the active states, the outermost first.
    [[nodiscard]] std::vector<std::string_view> Active() const {
        std::vector<std::string_view> names;
        if (tree_->phase != Phase::Running) return names;
        for (const Node* node = tree_->leaf; node != &tree_->root; node = node->parent_) {
            if (node->presence_ == detail::Presence::Active) names.push_back(node->Name());
        }
        std::reverse(names.begin(), names.end());
        return names;
    }

private:
    /// Runs `body` if the machine is running, or is new and can start.
    template <class Body>
    PLAYCHART_OFTEN void Run(Body body) {
        Tree& tree = *tree_;
        if (tree.phase != Phase::Running && (IsPoisoned() || tree.phase == Phase::Stopped)) return;
        tree.flags |= detail::kBusy;
        typename Tree::Call call{tree};
        if (tree.phase == Phase::Running || StartNew(tree)) {
            body(tree);
            tree.Settle(*tree.leaf, tree.context);
        }
        call.returned = true;
    }

    PLAYCHART_APART static bool StartNew(Tree& tree) {
        tree.Start();
        tree.Settle(*tree.leaf, tree.context);
        return tree.phase == Phase::Running && !tree.Has(detail::kAbandoned);
    }

    PLAYCHART_APART Outcome SendGenerally(const Event& event) {
        if (tree_->Has(detail::kBusy)) {
            tree_->queue.push_back(event);
            tree_->flags |= detail::kHasBacklog;
            return Outcome::Queued;
        }
        bool handled = false;
        Run([&](Tree& tree) { handled = tree.Bubble(event); });
        return handled ? Outcome::Handled : Outcome::Dropped;
    }

    template <class Count, class Unit>
    static Duration ToDuration(std::chrono::duration<Count, Unit> dt) {
        const double seconds = std::chrono::duration<double>(dt).count();
        if (!(seconds > 0)) return Duration::zero();
        return seconds < 9e9 ? std::chrono::round<Duration>(dt) : (Duration::max)();
    }

    PLAYCHART_APART bool IsPoisoned() const {
        if (tree_->phase == Phase::Poisoned) on_fault(Fault::Poisoned, "");
        return tree_->phase == Phase::Poisoned;
    }

    bool MayAddTo(const detail::Type& type) const {
        if (tree_->phase == Phase::Running) on_fault(Fault::AddedWhileRunning, type.name);
        return tree_->phase != Phase::Running;
    }

    typename Node::Additions* AdditionsTo(detail::Type& type) {
        Node* const node = MayAddTo(type) ? tree_->FindOrReport(type) : nullptr;
        if (!node) return nullptr;
        tree_->flags |= detail::kHasExtras;
        if (!node->additions_) node->additions_ = std::make_unique<typename Node::Additions>();
        return node->additions_.get();
    }

    std::unique_ptr<Tree> tree_;
};

}  // namespace objects
}  // namespace playchart

#undef PLAYCHART_OFTEN
#undef PLAYCHART_APART
#undef PLAYCHART_LIKELY
#undef PLAYCHART_UNLIKELY
