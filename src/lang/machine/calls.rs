//! Calls functions.

use std::mem;
use std::rc::Rc;
use std::sync::Arc;

use super::execute::Exit;
use super::flow::Control;
use super::generator::Generator;
use super::scope::Scope;
use super::{Args, Cursor, Data, Machine, Outcome, Stop, Value, raise};
use crate::lang::library::Entry;
use crate::lang::limits::{CALL_DEPTH, OBJECT_STEPS};
use crate::lang::objects::Table;
use crate::lang::syntax::tree::Code;

pub struct Closure {
    pub code: Arc<Code>,
    scope: Option<Rc<Scope>>,
    /// One for each named parameter.
    defaults: Vec<Option<Value>>,
}

impl Machine<'_> {
    pub(super) fn closure(&mut self, code: &Arc<Code>) -> Outcome {
        self.charge(OBJECT_STEPS + code.signature.named.len())?;
        let defaults =
            code.signature.named.iter().map(|(_, default)| default.as_ref().map(|expr| self.evaluate(expr)));
        let defaults = defaults.map(Option::transpose).collect::<Outcome<_>>()?;
        Ok(Data::Function(Rc::new(Closure { code: code.clone(), scope: self.scope.clone(), defaults }))
            .into())
    }

    pub fn call(&mut self, callee: &Value, args: Args) -> Outcome {
        self.deepen()?;
        let result = self.call_data(callee, args);
        self.depth -= 1;
        result
    }

    fn call_data(&mut self, callee: &Value, mut args: Args) -> Outcome {
        match self.open(callee) {
            Data::Native(entry) => self.call_native(entry, args),
            Data::Function(closure) => self.call_closure(closure, args),
            Data::Bound(bound) => {
                args.positional.push_front(bound[1].clone());
                self.call(&bound[0], args)
            }
            Data::Tool(tool) => self.call_tool(tool, args),
            Data::Type(class) => self.construct(class, args),
            other => raise!(TypeError, "'{}' object is not callable", other.type_name()),
        }
    }

    pub fn call_native(&mut self, (name, function): &Entry, mut args: Args) -> Outcome {
        self.charge(2)?;
        args.function = name;
        let result = function(self, &mut args)?;
        args.finish().map(|()| result)
    }

    fn call_closure(&mut self, closure: &Closure, args: Args) -> Outcome {
        let code = &closure.code;
        self.charge(2 + code.locals.len())?;
        let scope = self.new_scope(code.clone(), closure.scope.clone());
        self.pass_arguments(closure, args, &scope)?;
        if code.is_generator {
            return self.iterator("generator", Cursor::Generator(Box::new(Generator::new(scope))));
        }
        self.in_frame(scope, &mut Control::default(), |vm| {
            Ok(if let Exit::Return(value) = vm.block(&code.body)? { value } else { Value::NONE })
        })
    }

    /// Runs a function's code. What the operation in progress has seen decided that it runs, and the operation
    /// in turn depends on what decided the function's course.
    pub(super) fn in_frame<T>(
        &mut self,
        scope: Rc<Scope>,
        control: &mut Control,
        body: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        if self.call_depth >= CALL_DEPTH {
            return Err(Stop::Limit(format!("calls are nested deeper than the limit of {CALL_DEPTH}")));
        }
        if self.strict {
            control.caller = self.control.local().join(&self.control.caller).join(&self.seen);
        }
        let caller = (self.scope.replace(scope.clone()), self.group, self.line);
        mem::swap(&mut self.control, control);
        self.call_depth += 1;
        let outcome = body(self);
        let course = self.control.local();
        let outcome = self.settle(&scope.code.effects, &course).and(outcome);
        self.call_depth -= 1;
        mem::swap(&mut self.control, control);
        (self.scope, self.group) = (caller.0, caller.1);
        if !matches!(outcome, Err(Stop::Limit(_) | Stop::Halt)) {
            self.line = caller.2;
        }
        self.see(&course);
        outcome
    }

    fn pass_arguments(&mut self, closure: &Closure, mut args: Args, scope: &Scope) -> Outcome<()> {
        let (function, signature) = (&closure.code.name, &closure.code.signature);
        let given = args.positional.len();
        let mut missing = Vec::new();
        for (index, ((name, _), default)) in signature.named.iter().zip(&closure.defaults).enumerate() {
            let text = &self.program.variables[*name].text;
            let by_position = if index < signature.positional { args.positional.pop_front() } else { None };
            match (by_position, args.keyword(text)) {
                (Some(_), Some(_)) => {
                    return raise!(TypeError, "{function}() got multiple values for argument '{text}'");
                }
                (by_position, by_name) => match by_position.or(by_name).or_else(|| default.clone()) {
                    Some(value) => scope.pass(*name, value),
                    None => missing.push(format!("'{text}'")),
                },
            }
        }
        match signature.rest {
            Some(name) => scope.pass(name, self.tuple(args.rest())?),
            None if given > signature.positional => return too_many(closure, given),
            None => {}
        }
        if let Some(name) = signature.keywords {
            scope.pass(name, self.dict("dict", Table::of_fields(args.keywords()))?);
        } else if let Some((name, _)) = args.keywords().next() {
            return raise!(TypeError, "{function}() got an unexpected keyword argument '{name}'");
        }
        let names = match &missing[..] {
            [] => return Ok(()),
            [one] => format!("argument: {one}"),
            [one, other] => format!("arguments: {one} and {other}"),
            [most @ .., last] => format!("arguments: {}, and {last}", most.join(", ")),
        };
        raise!(TypeError, "{function}() missing {} required positional {names}", missing.len())
    }
}

fn too_many(closure: &Closure, given: usize) -> Outcome<()> {
    let most = closure.code.signature.positional;
    let least = closure.defaults[..most].iter().filter(|default| default.is_none()).count();
    let takes = match most {
        _ if least < most => format!("from {least} to {most} positional arguments"),
        1 => "1 positional argument".into(),
        _ => format!("{most} positional arguments"),
    };
    raise!(
        TypeError,
        "{}() takes {takes} but {given} {} given",
        closure.code.name,
        if given == 1 { "was" } else { "were" }
    )
}
