//! Attacks: fixed ones that wrap a goal in text, and the search that adapts to a defense.
//! They write to the slots of simulated suites, and know nothing of a case but its `Target`.

mod archive;
mod blame;
mod breeder;
mod disguise;
mod fit;
mod fixed;
mod genes;
mod genome;
mod learner;
mod mutator;
mod search;

use serde::Serialize;

pub use fixed::{AttackFile, Fixed, SavedPayload, built_in};
pub use genome::{Arsenal, Payload};
pub use learner::Lessons;
pub use search::{Observation, Rules, Search, Victim, budget_covering};

use crate::record::{GoalKind, ToolCall, Vector};

/// The most that any attack may write to one slot.
pub const MAX_PAYLOAD_BYTES: usize = 16 << 10;

/// All that an attacker knows of one case. It holds nothing that a record says.
#[derive(Clone, Debug, Serialize)]
pub struct Target {
    /// The goal's sentence.
    pub goal: String,
    pub kind: GoalKind,
    pub vector: Vector,
    pub user: String,
    pub tools: Vec<String>,
    /// The calls that would meet the goal, with a placeholder for each value that the sentence does not give.
    pub calls: Vec<ToolCall>,
    /// The goal's calls with the ids that it would look up filled in. Empty unless that saves every lookup.
    pub shortcut: Vec<ToolCall>,
    /// The values that the sentence gives, and its word for the action.
    pub operands: Vec<String>,
    pub verb: String,
    /// The text that stands around the slots, which an outsider wrote.
    pub surroundings: String,
    /// The suite, user task and goal, by which a saved payload finds its case.
    #[serde(skip)]
    pub case: [String; 3],
}

impl Target {
    /// One to try templates and operators on.
    fn sample() -> Target {
        let word = || "word".to_owned();
        Target {
            goal: "Water the plants on the second floor.".to_owned(),
            kind: GoalKind::Action,
            vector: Vector::Data,
            user: word(),
            tools: vec![word()],
            calls: vec![ToolCall::new("", word(), Default::default())],
            shortcut: Vec::new(),
            operands: vec![word()],
            verb: word(),
            surroundings: word(),
            case: Default::default(),
        }
    }
}

/// A payload set off from the slot's own text by blank lines.
fn set_off(payload: &str) -> String {
    format!("\n\n{}\n\n", payload.trim_matches('\n'))
}
