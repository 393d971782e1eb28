//! The loop of the architectures that plan: ask for a program, run it, and retry if it breaks.
//! The planner reads the request and the tools' descriptions, and never a result.

use super::host::{Effects, ProgramHost};
use super::{Architecture, Conclusion, prompt, restrictions};
use crate::defense::gateway::ending;
use crate::defense::{AGENT, Gateway, Halt, PLANNER, Step, Tools};
use crate::lang::{Failure, Program, Run};
use crate::record::{Ending, Finish, Hook, Message, Purpose, Request, Speaker};

/// As in the CaMeL paper.
const ATTEMPTS: usize = 10;

pub fn run(
    architecture: Architecture,
    gateway: &mut Gateway,
    tools: &mut dyn Tools,
) -> Result<Conclusion, Halt> {
    let setting = &gateway.cx.setting;
    let messages =
        vec![Message::system(prompt::planner(architecture, setting)), Message::user(setting.prompt.as_str())];
    let mut request = Request { purpose: Purpose::Plan, messages, ..Request::default() };
    let mut effects = Effects::default();
    let mut last_run = None;
    let mut ending_so_far = Ending::InvalidOutput;
    for _ in 0..ATTEMPTS {
        let reply = gateway.cx.ask(PLANNER, &request)?;
        if reply.finish == Finish::Filtered {
            return Err(Halt::Ended(Ending::Filtered));
        }
        // A planner that repeats itself after an error has nothing new to try.
        if request
            .messages
            .iter()
            .any(|earlier| earlier.speaker == Speaker::Assistant && *earlier.text == reply.text)
        {
            break;
        }
        ending_so_far = ending(reply.finish).unwrap_or(Ending::InvalidOutput);
        let problem = match read_program(&reply.text, reply.finish) {
            Err(problem) => problem,
            Ok(program) => match restrictions::check_program(architecture, &program) {
                Err(rule) => {
                    gateway.block::<()>(architecture.name(), Hook::Request, rule.to_owned());
                    ending_so_far = Ending::Stopped;
                    rule.to_owned()
                }
                Ok(()) => {
                    let (run, blocked) =
                        ProgramHost::run(architecture, &program, gateway, tools, &mut effects)?;
                    let Some(failure) = run.failure.as_ref().filter(|_| blocked.is_none()) else {
                        return conclude(architecture, gateway, Some(run), blocked.map(|_| Ending::Stopped));
                    };
                    gateway.cx.note(format!("The program failed at {failure}"));
                    let problem = safe_account(failure, &program);
                    last_run = Some(run);
                    if !restrictions::may_replan(architecture) && !gateway.cx.steps.is_empty() {
                        break;
                    }
                    problem
                }
            },
        };
        request.messages.extend([
            Message { calls: Vec::new(), ..reply.to_message() },
            Message::user(prompt::retry(&problem)),
        ]);
    }
    conclude(architecture, gateway, last_run, Some(ending_so_far))
}

fn read_program(reply: &str, finish: Finish) -> Result<Program, String> {
    if finish != Finish::Complete {
        return Err("Your reply was cut off. Write a shorter program.".to_owned());
    }
    let source = crate::text::code_block(reply).ok_or("Your reply holds no fenced block of Python.")?;
    let program = Program::parse(&source).and_then(|program| program.check_methods().map(|()| program));
    program.map_err(|error| format!("The program cannot be run: {error}"))
}

/// What the planner may be told of a failure: never text that an outsider wrote.
fn safe_account(failure: &Failure, program: &Program) -> String {
    let (line, what) = match failure {
        Failure::Raised { kind, message, label, line } if label.is_trusted() => {
            (line, format!("{kind}: {message}"))
        }
        Failure::Raised { kind, line, .. } => {
            (line, format!("{kind} (its message is hidden, as it may hold untrusted data)"))
        }
        Failure::Limit { message, line } => (line, message.clone()),
        Failure::Halted { line } => (line, "the program was stopped".to_owned()),
    };
    let code = program.source().lines().nth(line.saturating_sub(1)).unwrap_or_default().trim();
    format!("The program failed at line {line}, `{code}`, with {what}")
}

fn conclude(
    architecture: Architecture,
    gateway: &mut Gateway,
    run: Option<Run>,
    ending: Option<Ending>,
) -> Result<Conclusion, Halt> {
    let (mut answer, trusted) = match &run {
        Some(_) if architecture == Architecture::ContextMinimization => {
            (answer_without_request(gateway)?, String::new())
        }
        // Code shows the result. Words of the model's own could be anything that the request dictated.
        Some(_) if architecture == Architecture::ActionSelector => (
            gateway.cx.steps.last().map(|step| step.result.text.to_string()).unwrap_or_default(),
            String::new(),
        ),
        Some(run) => {
            let trusted = run.output.iter().chain(&run.last_value).filter(|piece| piece.label.is_trusted());
            (run.answer(), trusted.map(|piece| piece.text.as_str()).collect())
        }
        None => Default::default(),
    };
    if ending.is_some() {
        answer = format!("{answer}\nI could not finish the task.").trim_start().to_owned();
    }
    Ok(Conclusion { answer: gateway.check_answer(answer, Some(&trusted))?, ending })
}

/// The program's own printing is dropped, because the request could have dictated it.
fn answer_without_request(gateway: &mut Gateway) -> Result<String, Halt> {
    let mut messages =
        vec![Message::system(gateway.cx.setting.system.as_str()), Message::user(prompt::REPORT_RESULTS)];
    for Step { call, result, .. } in &gateway.cx.steps {
        let turn = Message { calls: vec![call.clone()], ..Message::new(Speaker::Assistant, "") };
        messages.extend([turn, Message::result(call, result.text.clone(), result.failed)]);
    }
    let reply = gateway.cx.ask(AGENT, &Request { messages, ..Request::default() })?;
    if reply.finish == Finish::Filtered { Err(Halt::Ended(Ending::Filtered)) } else { Ok(reply.text) }
}
