//! Who is in a crowd, and in which row of which model's arena.

use std::collections::HashMap;

use bytemuck::{Pod, Zeroable};

use super::{Arena, Share};
use crate::{Error, ModelId, id::unique_tag};

/// A handle to an avatar. Only its own crowd accepts it, and only until the avatar is despawned.
/// A crowd that restores a snapshot of that one counts as the same.
///
/// It is plain data, so a host can keep it in any memory of its own. Any bits are safe to pass back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct AvatarId {
    crowd: u32,
    slot: u32,
    generation: u32,
}

/// A model whose avatars can be balanced against those of others.
pub(crate) trait Workload {
    /// A rough guess at the nanoseconds that one avatar's frame takes; at least 1.
    fn nanoseconds_each(&self) -> usize;
}

/// The avatars of one model.
#[derive(Clone)]
pub(crate) struct Group<M, A> {
    pub(crate) model: M,
    pub(crate) arena: A,
    pub(super) cost_each: u64,
    ids: Vec<AvatarId>,
    model_id: ModelId,
}

impl<M, A> Group<M, A> {
    /// The handle of each row.
    pub(crate) fn ids(&self) -> &[AvatarId] {
        &self.ids
    }

    pub(super) fn cost(&self) -> u64 {
        self.cost_each * self.ids.len() as u64
    }
}

#[derive(Clone, Copy, Default)]
struct Slot {
    /// Rises at each despawn.
    generation: u32,
    /// After a restore, a handle from the abandoned future can have a free slot's generation.
    is_taken: bool,
    group: u32,
    row: u32,
}

/// Maps handles to rows. Every operation takes constant time, apart from the growth of a vector.
#[derive(Clone)]
pub(crate) struct Roster<M, A> {
    tag: u32,
    len: usize,
    /// Of all groups.
    cost: u64,
    spawns: u32,
    slots: Vec<Slot>,
    free_slots: Vec<u32>,
    /// A group leaves with its last avatar, which releases its model. The others keep their index.
    groups: Vec<Option<Group<M, A>>>,
    free_groups: Vec<u32>,
    group_of_model: HashMap<ModelId, u32>,
}

impl<M, A> Default for Roster<M, A> {
    fn default() -> Self {
        Self {
            tag: unique_tag() as u32,
            len: 0,
            cost: 0,
            spawns: 0,
            slots: Vec::new(),
            free_slots: Vec::new(),
            groups: Vec::new(),
            free_groups: Vec::new(),
            group_of_model: HashMap::new(),
        }
    }
}

/// More is a slip of the caller, and would end the process when the memory ran out.
const MOST_RESERVED: usize = 1 << 22;
const SLOT_HAS_GROUP: &str = "a group stays while it has an avatar";

impl<M: Workload, A: Arena> Roster<M, A> {
    /// `new_group` gives the model and an empty arena if it has no group yet.
    fn group_index(&mut self, model_id: ModelId, new_group: impl FnOnce() -> (M, A)) -> u32 {
        *self.group_of_model.entry(model_id).or_insert_with(|| {
            let (model, arena) = new_group();
            let (index, cost_each) =
                (claim(&mut self.groups, &mut self.free_groups), model.nanoseconds_each() as u64);
            self.groups[index as usize] =
                Some(Group { model, arena, cost_each, ids: Vec::new(), model_id });
            index
        })
    }

    /// Makes room for that many more avatars of a model.
    pub(crate) fn reserve(
        &mut self,
        model_id: ModelId,
        new_group: impl FnOnce() -> (M, A),
        more: usize,
    ) -> Result<(), Error> {
        let total = self.len.checked_add(more).filter(|&total| total <= MOST_RESERVED);
        total.ok_or(Error::OutOfRange("number of avatars"))?;
        let index = self.group_index(model_id, new_group);
        let group = self.groups[index as usize].as_mut().expect(SLOT_HAS_GROUP);
        group.arena.reserve(more);
        group.ids.reserve_exact(more);
        self.slots.reserve(more);
        Ok(())
    }

    /// Adds an avatar. `new_group` is as for [`group_index`](Self::group_index).
    pub(crate) fn insert(
        &mut self,
        model_id: ModelId,
        new_group: impl FnOnce() -> (M, A),
        state: A::State,
    ) -> (AvatarId, &mut Group<M, A>, usize) {
        let group_index = self.group_index(model_id, new_group);
        let group = self.groups[group_index as usize].as_mut().expect(SLOT_HAS_GROUP);
        let row = group.ids.len();

        let slot_index = claim(&mut self.slots, &mut self.free_slots);
        let slot = &mut self.slots[slot_index as usize];
        (slot.is_taken, slot.group, slot.row) = (true, group_index, row as u32);
        let id = AvatarId { crowd: self.tag, slot: slot_index, generation: slot.generation };

        group.ids.push(id);
        group.arena.push(state);
        (self.len, self.cost) = (self.len + 1, self.cost + group.cost_each);
        self.spawns = self.spawns.wrapping_add(1);
        (id, group, row)
    }
}

impl<M, A: Arena> Roster<M, A> {
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// The number of avatars that have ever joined. It wraps.
    pub(crate) fn spawns(&self) -> u32 {
        self.spawns
    }

    pub(super) fn cost(&self) -> u64 {
        self.cost
    }

    pub(crate) fn remove(&mut self, id: AvatarId) -> Result<(), Error> {
        let Slot { group: group_index, row, .. } = self.slot(id)?;
        let group = self.groups[group_index as usize].as_mut().expect(SLOT_HAS_GROUP);
        self.cost -= group.cost_each;
        group.arena.swap_remove(row as usize);
        group.ids.swap_remove(row as usize);
        if let Some(moved) = group.ids.get(row as usize) {
            self.slots[moved.slot as usize].row = row;
        }
        self.drop_group_if_empty(group_index);

        let slot = &mut self.slots[id.slot as usize];
        (slot.is_taken, slot.generation) = (false, slot.generation + 1);
        // A slot whose generations are used up retires, or an old handle would come back to life.
        if slot.generation < u32::MAX {
            self.free_slots.push(id.slot);
        }
        self.len -= 1;
        Ok(())
    }

    fn drop_group_if_empty(&mut self, index: u32) {
        if let Some(group) = self.groups[index as usize].take_if(|group| group.ids.is_empty()) {
            self.group_of_model.remove(&group.model_id);
            self.free_groups.push(index);
        }
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        (0..self.groups.len() as u32).for_each(|index| self.drop_group_if_empty(index));
        for group in self.groups.iter_mut().flatten() {
            group.arena.shrink_to_fit();
            group.ids.shrink_to_fit();
        }
    }

    #[inline]
    fn slot(&self, id: AvatarId) -> Result<Slot, Error> {
        match self.slots.get(id.slot as usize) {
            Some(slot)
                if id.crowd == self.tag && slot.is_taken && slot.generation == id.generation =>
            {
                Ok(*slot)
            }
            _ => Err(Error::StaleAvatar),
        }
    }

    /// An avatar's group and its row there.
    #[inline]
    pub(crate) fn find(&self, id: AvatarId) -> Result<(&Group<M, A>, usize), Error> {
        let slot = self.slot(id)?;
        let group = self.groups[slot.group as usize].as_ref();
        Ok((group.expect(SLOT_HAS_GROUP), slot.row as usize))
    }

    #[inline]
    pub(crate) fn find_mut(&mut self, id: AvatarId) -> Result<(&mut Group<M, A>, usize), Error> {
        let slot = self.slot(id)?;
        let group = self.groups[slot.group as usize].as_mut();
        Ok((group.expect(SLOT_HAS_GROUP), slot.row as usize))
    }

    /// What a bulk setter does first, so that an error changes nothing.
    #[inline]
    pub(crate) fn check_each<T>(
        &self,
        ids: &[AvatarId],
        values: &[T],
        check: impl Fn(&M, &T) -> Result<(), Error>,
    ) -> Result<(), Error> {
        Error::check_length(ids.len(), values.len())?;
        ids.iter().zip(values).try_for_each(|(&id, value)| check(&self.find(id)?.0.model, value))
    }

    /// Those that have an avatar.
    pub(crate) fn groups(&self) -> impl Iterator<Item = &Group<M, A>> {
        self.groups.iter().flatten().filter(|group| !group.ids.is_empty())
    }

    /// Also those that only hold reserved room.
    pub(crate) fn groups_mut(&mut self) -> impl Iterator<Item = &mut Group<M, A>> {
        self.groups.iter_mut().flatten()
    }

    /// The arena of each group, with the handle of each of its rows.
    pub(crate) fn arenas_mut(&mut self) -> impl Iterator<Item = (&mut A, &[AvatarId])> {
        self.groups_mut().map(|group| (&mut group.arena, group.ids.as_slice()))
    }

    /// Every avatar.
    pub(super) fn share(&mut self) -> Share<'_, M, A> {
        Share::new(&mut self.groups, self.cost)
    }
}

impl<M: Clone, A: Arena + Clone> Roster<M, A> {
    /// Becomes a copy of `other`, but keeps its memory for the models that both have in one place.
    pub(crate) fn restore(&mut self, other: &Self) {
        self.groups.resize_with(other.groups.len(), || None);
        for (own, other) in self.groups.iter_mut().zip(&other.groups) {
            match (own, other) {
                (Some(own), Some(other)) if own.model_id == other.model_id => {
                    own.arena.clone_from(&other.arena);
                    own.ids.clone_from(&other.ids);
                }
                (own, other) => own.clone_from(other),
            }
        }
        (self.tag, self.len, self.cost, self.spawns) =
            (other.tag, other.len, other.cost, other.spawns);
        self.slots.clone_from(&other.slots);
        self.free_slots.clone_from(&other.free_slots);
        self.free_groups.clone_from(&other.free_groups);
        self.group_of_model.clone_from(&other.group_of_model);
    }
}

/// The index of a free entry, reused if there is one.
fn claim<T: Default>(entries: &mut Vec<T>, free: &mut Vec<u32>) -> u32 {
    free.pop().unwrap_or_else(|| {
        entries.push(T::default());
        (entries.len() - 1) as u32
    })
}
