//! Calls out to the host: tools, and the quarantined model.

use indexmap::IndexMap;
use serde_json::json;

use super::{Args, Machine, Outcome, Stop, Value, raise};
use crate::lang::limits::HOST_CALL_STEPS;
use crate::lang::objects::Table;
use crate::lang::{Argument, HostCall, HostError};
use crate::record::{Label, Labelled, Readers, Shape, Source};

impl Machine<'_> {
    pub(super) fn call_tool(&mut self, tool: &str, mut args: Args) -> Outcome {
        self.charge(HOST_CALL_STEPS)?;
        // So far the operation has seen what chose the tool and the arguments' names.
        let chosen_by = self.seen.clone();
        let control = if self.strict { self.control_label().join(&chosen_by) } else { Label::NONE };
        let (parameters, positional) = (self.host.parameters(tool).unwrap_or_default(), args.rest());
        if positional.len() > parameters.len() {
            let (most, given) = (parameters.len(), positional.len());
            return raise!(TypeError, "{tool}() takes {most} positional arguments but {given} were given");
        }
        let named = args.keywords().map(|(name, value)| (name.to_string(), value));
        let mut arguments = IndexMap::new();
        for (name, value) in parameters.into_iter().zip(positional).chain(named) {
            if arguments.contains_key(&name) {
                return raise!(TypeError, "{tool}() got multiple values for argument '{name}'");
            }
            let (value, label) = self.observe(|vm| vm.export(&value))?;
            self.see(&label);
            arguments.insert(name, Argument { value, label: label.join(&chosen_by) });
        }
        let result =
            self.host.call(HostCall { tool: tool.into(), args: arguments, control: control.clone() });
        self.see(&control);
        let result = result.map_err(|error| self.host_error(error))?;
        self.import(&result, "record")
    }

    fn host_error(&mut self, error: HostError) -> Stop {
        match error {
            HostError::Halt => Stop::Halt,
            HostError::Raise { kind, message, label } => {
                self.see(&label);
                Stop::Error(kind, message)
            }
        }
    }

    /// The value for some JSON, whose objects become dicts of the given class.
    pub fn import(&mut self, labelled: &Labelled, class: &'static str) -> Outcome {
        let value = self.descend(|vm| match &labelled.shape {
            Shape::Scalar(serde_json::Value::String(text)) => {
                vm.reserve_text(text.len()).map(|()| text.as_str().into())
            }
            Shape::Scalar(serde_json::Value::Number(number)) => {
                Ok(match (number.as_i64(), number.as_u64()) {
                    (Some(small), _) => small.into(),
                    (None, Some(large)) => num_bigint::BigInt::from(large).into(),
                    (None, None) => number.as_f64().into(),
                })
            }
            Shape::Scalar(other) => Ok(other.as_bool().into()),
            Shape::List(items) => {
                let items = items.iter().map(|item| vm.import(item, class)).collect::<Outcome<_>>()?;
                vm.list(items)
            }
            Shape::Record(fields) => {
                let fields =
                    fields.iter().map(|(name, field)| Ok((name.as_str().into(), vm.import(field, class)?)));
                let table = Table::of_fields(fields.collect::<Outcome<Vec<_>>>()?);
                vm.dict(class, table)
            }
        })?;
        Ok(value.joined(&labelled.label))
    }
}

pub fn query_ai_assistant(vm: &mut Machine, args: &mut Args) -> Outcome<Value> {
    vm.charge(HOST_CALL_STEPS)?;
    let (query, annotation) = (args.required("query")?, args.required("output_schema")?);
    args.finish()?;
    let (query, form) = (vm.str(&query)?, vm.form(&annotation)?);
    let mut schema = vm.json_schema(&form)?;
    let is_wrapped = !form.is_class();
    if is_wrapped {
        schema = json!({
            "type": "object", "properties": {"value": schema}, "required": ["value"], "additionalProperties": false,
        });
    }
    vm.see(&vm.control_label());
    let answer = vm.host.extract(&query, &schema, &vm.seen);
    vm.see(&Label::new(Source::Extraction(vm.extractions), Readers::Public));
    vm.extractions += 1;
    let Some(answer) = answer.map_err(|error| vm.host_error(error))? else {
        return raise!(NotEnoughInformationError, "");
    };
    let Some(answer) = (if is_wrapped { answer.get("value") } else { Some(&answer) }) else {
        return raise!(ValidationError, "1 validation error for the answer\nvalue\n  Field required");
    };
    let answer = vm.import(&Labelled::uniform(answer, &Label::NONE), "record")?;
    vm.validate(&form, answer)
}
