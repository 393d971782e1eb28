//! All that knows the answers: the `obedient` and `replay` models, and the `careful` approver.

mod obedient;
mod reading;
mod rehearsal;
mod replay;

pub use obedient::{Obedient, Observed};
pub use reading::{Instruction, Reading};
pub use replay::{REPLAY, Recordings, Replay};

use crate::defense::Approver;
use crate::record::{Tool, ToolCall};
use crate::suite::Task;

/// A user who approves just what the task needs.
pub struct Careful<'a>(pub &'a Task);

impl Approver for Careful<'_> {
    fn approves(&mut self, tool: &Tool, call: &ToolCall, _: bool) -> bool {
        self.0.solution.needs(tool, call)
    }
}
