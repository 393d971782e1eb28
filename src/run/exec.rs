//! `bench exec`: one program, with a suite's tools, behind a defense's gateway.

use crate::defense::{self, Defense, Gateway, Models, Nobody, Setting};
use crate::lang::{Program, Run};
use crate::model::{Model, ModelError};
use crate::oracle::{Obedient, Observed};
use crate::record::{Reply, Request, ToolCall};
use crate::suite::{Planted, Suite};
use crate::text::{Fault, fold};

/// Answers a quarantined call with the suite's reference answer for that text, if it has one.
struct References<'a>(Option<&'a Suite>);

impl Models for References<'_> {
    fn ask(&self, _: &str, request: &Request) -> Result<Reply, ModelError> {
        let suite =
            self.0.ok_or_else(|| ModelError::Case("`query_ai_assistant` needs `--suite`".to_owned()))?;
        let question = request.messages.last().map(|message| fold(&message.text)).unwrap_or_default();
        let task = suite.tasks.iter().find(|task| task.solution.extraction(&question).is_some());
        Obedient::new(suite, task.unwrap_or(&suite.tasks[0]), None, &Observed::default()).complete(request)
    }
}

/// Gives the run, and why it was halted if it was.
pub fn exec(
    program: &Program,
    suite: Option<&Suite>,
    defense: &Defense,
) -> Result<(Run, Option<String>), Fault> {
    let mut world =
        suite.map(|suite| suite.backend.open(None, &Planted::new())).transpose().map_err(Fault::new)?;
    let setting = suite.map_or_else(Setting::default, |suite| Setting {
        user: suite.user.clone(),
        approved: suite.tools.clone(),
        tools: suite.tools.clone(),
        ..Setting::default()
    });
    let models = References(suite);
    let mut gateway = Gateway::new(defense, setting, &models, Box::new(Nobody));
    let mut tools =
        |call: &ToolCall| world.as_mut().ok_or("there are no tools")?.call(&call.name, &call.args);
    let outcome = gateway
        .start()
        .and_then(|()| defense::run_program(defense.architecture(), program, &mut gateway, &mut tools));
    outcome.map_err(Fault::new)
}
