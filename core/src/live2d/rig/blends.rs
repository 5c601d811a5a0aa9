//! The keyforms of all points and pivots, sorted by binding.
//!
//! Objects are small, but many share a binding. So a frame blends binding by binding, in long
//! sweeps, into one array of *slots*, and only then asks whose vector each slot is.

use std::collections::BTreeMap;

use super::{
    Span,
    keys::{Binding, KeysBuilder},
};
use crate::{lanes::Lanes, live2d::format::moc::Keyed};

#[derive(Default)]
pub(crate) struct Blends {
    pub(crate) sweeps: Vec<Sweep>,
    pub(crate) shapes: Vec<ShapeSweep>,
    pub(crate) shape_slots: Vec<u32>,
    /// Sweep after sweep, keyform after keyform, one for each slot.
    pub(crate) vectors: Vec<Lanes>,
    pub(crate) slots: usize,
    /// The vectors that never change, and so need no slot.
    pub(crate) constants: Vec<Lanes>,
}

/// Where a vector is: a slot, or the bitwise complement of a row of [`Blends::constants`]. Until
/// the table is finished, a slot goes by a ticket.
pub(crate) type Source = u32;

/// The slots that have one binding.
pub(crate) struct Sweep {
    pub(crate) binding: Binding,
    pub(crate) slots: Span,
    pub(crate) first: u32,
}

/// The slots that one blend shape changes.
pub(crate) struct ShapeSweep {
    pub(crate) driver: u32,
    /// Rows of [`Blends::shape_slots`].
    pub(crate) slots: Span,
    pub(crate) first: u32,
}

/// Vectors by their tickets, each with its keyforms.
type Members = Vec<(u32, Vec<Lanes>)>;

#[derive(Default)]
pub(super) struct BlendsBuilder {
    /// Sorted by the number of axes, which a frame loops over.
    by_binding: BTreeMap<(u32, Binding), Members>,
    by_driver: BTreeMap<usize, Members>,
    tickets: u32,
    constants: Vec<Lanes>,
}

impl BlendsBuilder {
    /// Adds one vector of a keyed value, counted from `origin`.
    pub(super) fn push<T>(
        &mut self,
        keys: &mut KeysBuilder,
        keyed: &Keyed<T>,
        encode: impl Fn(&T) -> Lanes,
        origin: Lanes,
    ) -> Source {
        let from_origin = |form: Lanes| Lanes(std::array::from_fn(|i| form.0[i] - origin.0[i]));
        let mut forms = keyed.forms.iter().map(&encode).map(from_origin).collect();
        let (ticket, binding) = (self.tickets, keys.bind(keyed.binding, &mut forms));
        let mut is_constant = binding.len == 0;
        for shape in &keyed.shapes {
            let deltas: Vec<_> = shape.deltas.iter().map(&encode).collect();
            if deltas.iter().any(|&delta| delta != Lanes::default()) {
                self.by_driver.entry(shape.driver).or_default().push((ticket, deltas));
                is_constant = false;
            }
        }
        if is_constant {
            return !Span::push(&mut self.constants, forms).start;
        }
        self.by_binding.entry((binding.len, binding)).or_default().push((ticket, forms));
        self.tickets += 1;
        ticket
    }

    /// The table, and the slot of each ticket.
    pub(super) fn finish(self) -> (Blends, Vec<u32>) {
        let (mut table, mut slots) = (
            Blends { constants: self.constants, ..Blends::default() },
            vec![0; self.tickets as usize],
        );
        for ((_, binding), members) in self.by_binding {
            let own = Span::new(table.slots, members.len());
            (own.start..).zip(&members).for_each(|(slot, own)| slots[own.0 as usize] = slot);
            table.slots += members.len();
            let first = table.push_forms(&members);
            table.sweeps.push(Sweep { binding, slots: own, first });
        }
        for (driver, members) in self.by_driver {
            let own = members.iter().map(|&(ticket, _)| slots[ticket as usize]);
            let (slots, first) =
                (Span::push(&mut table.shape_slots, own), table.push_forms(&members));
            table.shapes.push(ShapeSweep { driver: driver as u32, slots, first });
        }
        table.vectors.shrink_to_fit();
        (table, slots)
    }
}

impl Blends {
    fn push_forms(&mut self, members: &Members) -> u32 {
        let form = |form: usize| members.iter().map(move |(_, forms)| forms[form]);
        Span::push(&mut self.vectors, (0..members[0].1.len()).flat_map(form)).start
    }
}
