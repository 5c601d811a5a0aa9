//! What a host asks to be drawn: the content, the views of it, and the passes that those go to.

mod content;
mod target;
mod view;

pub use content::{Card, Content};
pub use target::{Target, TargetDesc};
pub use view::View;
