//! Groups of parts of which one is shown at a time.

use super::{Span, parameters::Parameters};
use crate::{
    live2d::{Generation, format::pose as file},
    load::Report,
};

pub(crate) struct Pose {
    pub(crate) generation: Generation,
    pub(crate) fade_seconds: f32,
    /// None is empty.
    pub(crate) groups: Vec<Span>,
    pub(crate) members: Vec<Member>,
    /// Each linked part, after the part whose opacity it takes.
    pub(crate) links: Vec<(u32, Member)>,
}

#[derive(Clone, Copy)]
pub(crate) struct Member {
    pub(crate) part: u32,
    /// The parameter that asks for the part to be shown.
    pub(crate) switch: u32,
}

impl Pose {
    /// A pose with no groups.
    pub(crate) fn none(generation: Generation) -> Self {
        let (groups, members, links) = Default::default();
        Self { generation, fade_seconds: 0.0, groups, members, links }
    }

    pub(crate) fn new(file: &file::Pose, parameters: &mut Parameters, report: &mut Report) -> Self {
        let mut pose = Self { fade_seconds: file.fade_seconds, ..Self::none(file.generation) };
        let mut find = |name: &str| {
            let Some(part) = parameters.find_part(name) else {
                report.warn(format_args!("part {name:?}"), "the model lacks it; it is ignored");
                return None;
            };
            Some(Member { part, switch: parameters.find_or_add(&parameters.switch_name(name)) })
        };
        for group in &file.groups {
            let members = group.iter().filter_map(|entry| {
                let member = find(&entry.part)?;
                let links = entry.links.0.iter().filter_map(|name| find(name));
                pose.links.extend(links.map(|link| (member.part, link)));
                Some(member)
            });
            let members = Span::push(&mut pose.members, members);
            pose.groups.extend(Some(members).filter(|members| members.len > 0));
        }
        pose
    }
}
