//! Copies and checksums allocate nothing once warm.

use std::panic::{AssertUnwindSafe, catch_unwind};

use allocation_counter::measure;
use playchart::{Crowd, Fault, Live, Machine, Status};

use crate::{Ears, busy_crowd, busy_keeper, keeper, loaded_keeper, ms};

/// Goes on from `$source`, which has held events, until it has none, and copies each way.
macro_rules! assert_rolls_back {
    ($source:expr) => {{
        let (before, ears) = ($source, &mut Ears::default());
        let mut after = before.clone();
        after.tick(ms(2000), ears).unwrap();
        assert_ne!(after.checksum(), before.checksum());
        let mut copy = before.clone();
        let copies = measure(|| {
            for source in [&after, &before, &after, &before] {
                copy.clone_from(source);
                assert_eq!(copy.checksum(), source.checksum());
            }
        });
        assert_eq!(copies.count_total, 0);
        copy.tick(ms(2000), ears).unwrap();
        assert_eq!(copy.checksum(), after.checksum());
    }};
}

#[test]
fn in_every_kind_of_machine() {
    let (save, ears) = (busy_keeper().save().unwrap(), &mut Ears::default());
    let (mut loaded, mut live) = (Machine::new(&loaded_keeper()), Live::<keeper::Machine>::new());
    loaded.load(&save, ears).unwrap();
    live.load(&save, ears).unwrap();
    assert_eq!([loaded.checksum(), live.checksum()], [busy_keeper().checksum(); 2]);
    assert_rolls_back!(busy_keeper());
    assert_rolls_back!(loaded);
    assert_rolls_back!(live);
}

#[test]
fn in_every_kind_of_crowd() {
    let mut loaded = Crowd::of(&loaded_keeper(), &Ears::default()).unwrap();
    loaded.load(&busy_crowd().0.save().unwrap(), &mut Ears::default()).unwrap();
    assert_rolls_back!(busy_crowd().0);
    assert_rolls_back!(loaded);
}

#[test]
fn a_poisoned_machine_cannot_be_saved_but_can_be_loaded_over() {
    struct Deaf;
    impl keeper::Game for Deaf {
        fn say(&mut self, _: &str, _: i32) {
            panic!("on purpose");
        }
    }
    let mut machine = keeper::Machine::new();
    assert!(catch_unwind(AssertUnwindSafe(|| machine.tick(ms(999), &mut Deaf))).is_err());
    assert_eq!(machine.save().unwrap_err().fault(), Some(Fault::Poisoned));
    machine.load(&busy_keeper().save().unwrap(), &mut Deaf).unwrap();
    assert_eq!((machine.status(), machine.checksum()), (Status::Running, busy_keeper().checksum()));
}
