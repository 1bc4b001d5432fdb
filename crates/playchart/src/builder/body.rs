//! What a chart and a state can both hold.

use playchart_compiler::syntax::MOST_NESTING;

use super::draft::{Draft, Piece};

#[derive(Clone, Debug, Default)]
pub(super) struct Body {
    pub items: Draft,
    /// How many levels of states it holds.
    depth: u32,
}

impl Body {
    pub fn add(&mut self, item: Draft) {
        self.items.0.push(Piece::Line);
        self.items.0.extend(item.0);
    }

    pub fn add_state(&mut self, header: Draft, inner: Self) {
        // The compiler refuses this already. More levels would only cost time, each copying all that it holds.
        if inner.depth > MOST_NESTING {
            *self = inner;
            return;
        }
        self.depth = self.depth.max(inner.depth + 1);
        self.add(match inner.items.is_empty() {
            true => header.syntax(";"),
            false => header.syntax(" ").piece(Piece::Open).then(inner.items).piece(Piece::Close),
        });
    }
}

/// The methods of a type that has a field `body`.
macro_rules! body_methods {
    () => {
        /// Adds a state inside this.
        pub fn state(mut self, state: State) -> Self {
            state.add_to(&mut self.body);
            self
        }

        /// Adds a rule.
        pub fn rule(self, rule: Rule) -> Self {
            self.item(rule.into_draft())
        }

        /// `var name: ty;`
        pub fn var(self, name: impl AsRef<str>, ty: Type) -> Self {
            self.item(Draft::of("var ").typed(name, ty).syntax(";"))
        }

        /// `var name: ty = first;`
        pub fn var_with(self, name: impl AsRef<str>, ty: Type, first: impl AsRef<str>) -> Self {
            self.item(Draft::of("var ").typed(name, ty).syntax(" = ").expression(first).syntax(";"))
        }

        /// Says which child to start in: a state's name, or an [`Initial`].
        pub fn initial(self, initial: impl Into<Initial>) -> Self {
            self.item(Draft::of("initial ").then(initial.into().0).syntax(";"))
        }

        /// `lock;`
        pub fn lock(self) -> Self {
            self.item(Draft::of("lock;"))
        }

        /// `lock while condition;`
        pub fn lock_while(self, condition: impl AsRef<str>) -> Self {
            self.item(Draft::of("lock while ").expression(condition).syntax(";"))
        }

        /// `defer event;`
        pub fn defer(self, event: impl AsRef<str>) -> Self {
            self.item(Draft::of("defer ").name(event).syntax(";"))
        }

        /// `always claim;`
        pub fn always(self, claim: impl AsRef<str>) -> Self {
            self.item(Draft::of("always ").expression(claim).syntax(";"))
        }

        /// `reachable claim;`
        pub fn reachable(self, claim: impl AsRef<str>) -> Self {
            self.item(Draft::of("reachable ").expression(claim).syntax(";"))
        }

        /// `enter { statements }`
        pub fn enter(self, statements: impl AsRef<str>) -> Self {
            self.item(Draft::of("enter ").statements(statements))
        }

        /// `exit { statements }`
        pub fn exit(self, statements: impl AsRef<str>) -> Self {
            self.item(Draft::of("exit ").statements(statements))
        }

        /// `update { statements }`
        pub fn update(self, statements: impl AsRef<str>) -> Self {
            self.item(Draft::of("update ").statements(statements))
        }

        /// `suspend { statements }`
        pub fn suspend(self, statements: impl AsRef<str>) -> Self {
            self.item(Draft::of("suspend ").statements(statements))
        }

        /// `resume { statements }`
        pub fn resume(self, statements: impl AsRef<str>) -> Self {
            self.item(Draft::of("resume ").statements(statements))
        }

        fn item(mut self, item: Draft) -> Self {
            self.body.add(item);
            self
        }
    };
}
pub(super) use body_methods;
