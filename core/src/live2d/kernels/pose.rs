//! Cross-fades the parts of each pose group towards the one whose switch is on.

use super::Values;
use crate::live2d::{
    Generation,
    rig::pose::{Member, Pose},
};

/// Shows the first part of each group, at once.
pub(crate) fn reset(pose: &Pose, parameters: &mut Values, opacities: &mut [f32]) {
    for group in &pose.groups {
        for (index, member) in group.of(&pose.members).iter().enumerate() {
            let is_first = f32::from(index == 0);
            opacities[member.part as usize] = is_first;
            // In Cubism 2 every switch starts on, and the first wins.
            let switch = if pose.generation == Generation::Cubism2 { 1.0 } else { is_first };
            parameters.set(member.switch, switch);
        }
    }
    pose.links.iter().for_each(|(_, link)| parameters.set(link.switch, 1.0));
    copy_to_links(pose, opacities);
}

pub(crate) fn step(pose: &Pose, dt: f32, parameters: &Values, opacities: &mut [f32]) {
    let cubism2 = pose.generation == Generation::Cubism2;
    let is_on = |member: &Member| match parameters.get(member.switch) {
        switch if cubism2 => switch != 0.0,
        switch => switch > 0.001,
    };
    let rise = if pose.fade_seconds > 0.0 { dt / pose.fade_seconds } else { 1.0 };
    for (group_index, group) in pose.groups.iter().enumerate() {
        let members = group.of(&pose.members);
        let (shown, opacity) = match members.iter().position(is_on) {
            Some(on) => (Some(on), (opacities[members[on].part as usize] + rise).min(1.0)),
            // With no switch on, Cubism 3 falls back to the first part in the first group alone.
            None => ((cubism2 || group_index == 0).then_some(0), 1.0),
        };
        let ceiling = outgoing_opacity(opacity);
        for (index, member) in members.iter().enumerate() {
            let own = &mut opacities[member.part as usize];
            *own = if Some(index) == shown { opacity } else { own.min(ceiling) };
        }
    }
    copy_to_links(pose, opacities);
}

/// Falls as the incoming part rises, but stays high enough that little shows through both.
fn outgoing_opacity(incoming: f32) -> f32 {
    const MOST_BACKGROUND: f32 = 0.15;
    if incoming * (1.0 - incoming) > MOST_BACKGROUND {
        1.0 - MOST_BACKGROUND / (1.0 - incoming)
    } else {
        1.0 - incoming
    }
}

fn copy_to_links(pose: &Pose, opacities: &mut [f32]) {
    for &(owner, link) in &pose.links {
        opacities[link.part as usize] = opacities[owner as usize];
    }
}
