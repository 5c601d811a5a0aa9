//! No input is known to make the library panic, so these panic inside its guard.

use std::ffi::CStr;

use crate::boundary::{
    status::{ThrongStatus, guard, last_error},
    table::{Kind, Table},
};

#[test]
fn a_panic_is_a_status_with_its_message() {
    let layer = 9;
    assert_eq!(guard(|| panic!("layer {layer}\0")), ThrongStatus::INTERNAL);
    // SAFETY: the message lasts until this thread's next failure.
    #[expect(unsafe_code)]
    let message = unsafe { CStr::from_ptr(last_error()) };
    assert_eq!(message, c"a bug in throng: layer 9\u{fffd}");
}

#[test]
fn what_a_panic_left_half_changed_can_only_be_destroyed() {
    let table = Table::new(Kind::Crowd);
    let [broken, other] = [1, 2].map(|value| table.insert(value).unwrap());
    let half_a_change = || {
        let _held = table.write(broken)?;
        panic!("half way");
    };
    assert_eq!(guard(half_a_change), ThrongStatus::INTERNAL);

    assert_eq!(guard(|| table.read(broken).map(drop)), ThrongStatus::INTERNAL);
    assert_eq!(guard(|| table.write(broken).map(drop)), ThrongStatus::INTERNAL);
    assert_eq!(*table.read(other).unwrap(), 2);
    assert_eq!(*table.remove(broken).unwrap(), 1);

    let in_the_same_slot = table.insert(3).unwrap();
    assert_eq!(in_the_same_slot as u16, broken as u16);
    assert_eq!(*table.read(in_the_same_slot).unwrap(), 3);
    assert_eq!(guard(|| table.read(broken).map(drop)), ThrongStatus::INVALID_HANDLE);
}
