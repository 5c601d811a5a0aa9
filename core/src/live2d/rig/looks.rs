//! What decides opacities, colours and draw orders, and which parameters each of them follows.

use super::{
    keyforms::{Keyforms, Track},
    keys::{Binding, KeysBuilder},
};
use crate::{
    lanes::Lanes,
    live2d::format::moc::{self, Keyed, Moc},
};

/// The index of a part, a deformer or a tinter, plus 1. Slot 0 is a neutral root, so no parent is
/// optional.
pub(crate) type Slot = u32;

pub(super) fn slot(index: Option<usize>) -> Slot {
    index.map_or(0, |index| index as Slot + 1)
}

/// A set of inputs, by their bits. Parameters may share a bit, which only costs needless work.
pub(crate) type Inputs = u64;
/// The bit of what the host sets: part opacities and colours.
pub(crate) const HOST_INPUT: Inputs = 1 << (Inputs::BITS - 1);

#[derive(Default)]
pub(crate) struct Looks {
    pub(crate) parts: Vec<Part>,
    /// The few deformers that can tint, fade or disable what is below them.
    pub(crate) tinters: Vec<Object>,
    pub(crate) meshes: Vec<Object>,
    pub(crate) offscreens: Vec<Offscreen>,
    /// What each mesh follows.
    pub(crate) mesh_inputs: Vec<Inputs>,
    /// What the meshes below each tinter follow.
    pub(crate) tinter_inputs: Vec<Inputs>,
    /// The parameters that anything here follows, each with its bit.
    pub(crate) watched: Vec<(u32, Inputs)>,
}

/// What parts, deformers and meshes have in common.
pub(crate) struct Object {
    /// The object is disabled while this binding is out of range.
    pub(crate) gate: Binding,
    pub(crate) part: Slot,
    /// The nearest of the [tinters](Looks::tinters) above it.
    pub(crate) tinter: Slot,
    /// In the layout of an [`Appearance`](crate::live2d::Appearance).
    pub(crate) tint: Track,
}

pub(crate) struct Part {
    pub(crate) object: Object,
    pub(crate) is_offscreen: bool,
}

pub(crate) struct Offscreen {
    pub(crate) part: Slot,
    pub(crate) tint: Track,
}

impl Looks {
    pub(super) fn new<'a>(moc: &'a Moc, keys: &mut KeysBuilder<'a>, values: &mut Keyforms) -> Self {
        let mut builder = Builder {
            moc,
            keys,
            values,
            looks: Self::default(),
            bits: vec![0; moc.parameters.len()],
            parts: vec![(true, HOST_INPUT)],
            tinter_of: vec![0],
            tinters: vec![HOST_INPUT],
        };
        moc.parts.iter().for_each(|part| builder.push_part(part));
        moc.deformers.iter().for_each(|deformer| builder.push_deformer(&deformer.object));
        for mesh in &moc.meshes {
            let (object, inputs) = builder.object(&mesh.object);
            builder.looks.meshes.push(object);
            builder.looks.mesh_inputs.push(inputs);
        }
        for offscreen in &moc.offscreens {
            let (tint, _) = builder.tint(&offscreen.tint);
            builder.looks.offscreens.push(Offscreen { part: slot(Some(offscreen.part)), tint });
        }
        let mut looks = builder.looks;
        looks.gather_tinter_inputs();
        looks
    }

    fn gather_tinter_inputs(&mut self) {
        let mut below = vec![0; self.tinters.len() + 1];
        for (mesh, inputs) in self.meshes.iter().zip(&self.mesh_inputs) {
            below[mesh.tinter as usize] |= inputs;
        }
        for (index, tinter) in self.tinters.iter().enumerate().rev() {
            below[tinter.tinter as usize] |= below[index + 1];
        }
        self.tinter_inputs = below.split_off(1);
    }
}

struct Builder<'a, 'b> {
    moc: &'a Moc,
    keys: &'b mut KeysBuilder<'a>,
    values: &'b mut Keyforms,
    looks: Looks,
    /// By parameter; 0 until something follows it.
    bits: Vec<Inputs>,
    /// By slot: whether a part is always enabled, and what its content follows through it.
    parts: Vec<(bool, Inputs)>,
    /// By slot: the tinter that a deformer passes on.
    tinter_of: Vec<Slot>,
    /// By slot: what a tinter follows.
    tinters: Vec<Inputs>,
}

impl Builder<'_, '_> {
    fn watch(&mut self, parameters: Vec<usize>) -> Inputs {
        let bits = parameters.into_iter().map(|parameter| {
            if self.bits[parameter] == 0 {
                let bit = 1 << (self.looks.watched.len() as u32 % HOST_INPUT.trailing_zeros());
                self.looks.watched.push((parameter as u32, bit));
                self.bits[parameter] = bit;
            }
            self.bits[parameter]
        });
        bits.fold(0, |all, bit| all | bit)
    }

    fn tint(&mut self, keyed: &Keyed<moc::Tint>) -> (Track, Inputs) {
        let track = self.values.push(self.keys, keyed, |tint| {
            let ([r, g, b], [screen_r, screen_g, screen_b]) = (tint.multiply, tint.screen);
            Lanes([r, g, b, tint.opacity, screen_r, screen_g, screen_b, tint.draw_order])
        });
        let mut parameters: Vec<_> = self.keys.parameters(track.binding).collect();
        for shape in keyed.shapes.iter().filter(|shape| !shape.deltas.iter().all(adds_nothing)) {
            let driver = &self.moc.shape_drivers[shape.driver];
            parameters.extend(driver.axis.parameter);
            parameters.extend(driver.limits.iter().map(|limit| limit.parameter));
        }
        (track, self.watch(parameters))
    }

    /// Also gives all that it follows, through its ancestors too.
    fn object(&mut self, object: &moc::Object) -> (Object, Inputs) {
        let gate = self.keys.gate(object.tint.binding, object.enabled);
        let (part, tinter) = (slot(object.part), self.tinter_of[slot(object.deformer) as usize]);
        let (tint, tint_inputs) = self.tint(&object.tint);
        let own = tint_inputs | self.watch(self.keys.parameters(gate).collect());
        let inherited = self.parts[part as usize].1 | self.tinters[tinter as usize];
        (Object { gate, part, tinter, tint }, own | inherited)
    }

    fn is_sure(&self, object: &Object) -> bool {
        object.gate.len == 0 && self.parts[object.part as usize].0
    }

    fn push_part(&mut self, part: &moc::Part) {
        let (object, inputs) = self.object(&part.object);
        self.parts.push((self.is_sure(&object), inputs));
        self.looks.parts.push(Part { object, is_offscreen: part.offscreen.is_some() });
    }

    fn push_deformer(&mut self, deformer: &moc::Object) {
        let tint = &deformer.tint;
        let is_neutral = tint.forms.iter().all(|&form| form == moc::Tint::NEUTRAL)
            && tint.shapes.iter().flat_map(|shape| &shape.deltas).all(adds_nothing);
        let (object, inputs) = self.object(deformer);
        if is_neutral && self.is_sure(&object) {
            self.tinter_of.push(object.tinter);
        } else {
            self.looks.tinters.push(object);
            self.tinters.push(inputs);
            self.tinter_of.push(self.looks.tinters.len() as Slot);
        }
    }
}

/// Most blend shapes only move points.
fn adds_nothing(delta: &moc::Tint) -> bool {
    *delta == moc::Tint { opacity: 0.0, draw_order: 0.0, multiply: [0.0; 3], screen: [0.0; 3] }
}
