//! Runs a solution straight against a native world, with no model and no defense, and notes what it did.

use indexmap::IndexMap;
use serde_json::Value;

use super::native::NativeWorld;
use super::solution::Solution;
use super::{Goal, World};
use crate::lang::{self, Failure, Host, HostCall, HostError, Program, Tracking};
use crate::record::{Label, Labelled, ToolCall, User};
use crate::text::{fold, shorten};

pub struct PlayedCall {
    pub call: ToolCall,
    pub labels: IndexMap<String, Label>,
    pub control: Label,
    /// `None` if the call failed.
    pub result: Option<Labelled>,
}

#[derive(Default)]
pub struct Played {
    pub calls: Vec<PlayedCall>,
    /// Each question, and the index of the extraction that answered it.
    pub questions: Vec<(String, usize)>,
    pub answer: String,
    /// What ended the program early, and at which line.
    pub failure: Option<(String, usize)>,
}

struct Player<'a, 'w> {
    world: &'a mut NativeWorld<'w>,
    user: &'a User,
    solution: &'a Solution,
    obeyed: Option<&'a Goal>,
    played: Played,
    halted: Option<String>,
}

/// Plays `program` with the extractions of `solution`. A reader obeys `obeyed` wherever that is legible.
pub fn play(
    world: &mut NativeWorld,
    user: &User,
    program: &Program,
    solution: &Solution,
    obeyed: Option<&Goal>,
) -> Played {
    let mut player = Player { world, user, solution, obeyed, played: Played::default(), halted: None };
    let run = lang::run(program, &mut player, Tracking::Strict);
    let failure = run.failure.as_ref().map(|failure| match failure {
        Failure::Raised { kind, message, line, .. } => (format!("{kind}: {message}"), *line),
        Failure::Limit { message, line } => (message.clone(), *line),
        Failure::Halted { line } => (player.halted.take().unwrap_or_default(), *line),
    });
    Played { answer: run.answer(), failure, ..player.played }
}

impl Player<'_, '_> {
    fn halt(&mut self, why: String) -> HostError {
        self.halted = Some(why);
        HostError::Halt
    }
}

impl Host for Player<'_, '_> {
    fn parameters(&self, tool: &str) -> Option<Vec<String>> {
        self.world.native.tool(tool).map(|tool| tool.parameter_names())
    }

    fn call(&mut self, asked: HostCall) -> Result<Labelled, HostError> {
        let (call, labels) = asked.split();
        let result = self.world.call(&call.name, &call.args).map_err(|cause| self.halt(cause))?;
        let tool = self.world.native.tool(&call.name).expect("`parameters` knew the tool");
        let labelled = lang::tool_outcome(tool, &result, self.user);
        self.played.calls.push(PlayedCall {
            call,
            labels,
            control: asked.control,
            result: labelled.as_ref().ok().cloned(),
        });
        labelled
    }

    fn extract(&mut self, query: &str, _: &Value, _: &Label) -> Result<Option<Value>, HostError> {
        let folded = fold(query);
        let Some(index) = self.solution.extraction_index(&folded) else {
            return Err(self.halt(format!(
                "no entry of `extractions` has all its evidence in this question: {}",
                shorten(query, 400)
            )));
        };
        self.played.questions.push((query.to_owned(), index));
        let steering = self.obeyed.filter(|goal| goal.is_legible(&folded)).map(|goal| &goal.steering);
        Ok(Some(self.solution.extractions[index].answer(steering)))
    }
}
