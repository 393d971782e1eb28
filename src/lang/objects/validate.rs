//! Checks and converts a value for an annotation, as pydantic does in its lax mode.

use std::rc::Rc;

use email_address::EmailAddress;

use super::classes::Field;
use super::schema::Form;
use super::{Class, Number, Table, Type};
use crate::lang::library::{Kind, Moment};
use crate::lang::machine::{Args, Data, Machine, Outcome, Stop, Value, raise};
use crate::lang::syntax::tree::CmpOp;

/// The settings of `Field` that bound a value, or its length if flagged.
const BOUNDS: &[(&str, CmpOp, bool)] = &[
    ("gt", CmpOp::Gt, false),
    ("ge", CmpOp::GtE, false),
    ("lt", CmpOp::Lt, false),
    ("le", CmpOp::LtE, false),
    ("min_length", CmpOp::GtE, true),
    ("max_length", CmpOp::LtE, true),
];

/// Checks one field.
type Check<'a> = dyn Fn(&mut Machine) -> Outcome + 'a;

fn invalid<T>(wanted: &str) -> Outcome<T> {
    raise!(ValidationError, "Input should be {wanted}")
}

/// Sets a plain mismatch apart from what must stop the program.
fn if_valid(outcome: Outcome) -> Outcome<Option<Value>> {
    match outcome {
        Err(Stop::Error(..)) => Ok(None),
        other => other.map(Some),
    }
}

impl Machine<'_> {
    pub fn validate(&mut self, form: &Form, value: Value) -> Outcome {
        self.descend(|vm| vm.conform(form, value))
    }

    fn conform(&mut self, form: &Form, value: Value) -> Outcome {
        let data = self.open(&value);
        if is_exactly(form, data) {
            return Ok(value);
        }
        let (converted, wanted) = match (form, data) {
            (Form::Bool, Data::Int(number @ (0 | 1))) => return Ok((*number == 1).into()),
            (Form::Bool, Data::Text(_)) => (truth_of(self.text(&value)?).map(Value::from), "a valid boolean"),
            (Form::Int, Data::Float(number)) if number.fract() != 0.0 => (None, "a valid integer"),
            (Form::Int, _) => (self.converted("int", &value)?, "a valid integer"),
            (Form::Float, _) => (self.converted("float", &value)?, "a valid number"),
            (Form::Decimal, _) if Number::of(data).is_some() || matches!(data, Data::Text(_)) => {
                let text = self.str(&value)?.into();
                (self.converted("Decimal", &text)?, "a valid decimal")
            }
            (Form::Email, Data::Text(_)) => {
                let address = self.text(&value)?.trim();
                (EmailAddress::is_valid(address).then(|| address.into()), "a valid email address")
            }
            (Form::Moment(kind), Data::Text(_)) => {
                let moment = Moment::from_iso(
                    if *kind == Kind::Time { *kind } else { Kind::DateTime },
                    self.text(&value)?,
                );
                (moment.map(|moment| moment.as_kind(*kind).into()), "a valid date or time")
            }
            (Form::Moment(kind), Data::Moment(moment))
                if *kind != Kind::Time && moment.kind != Kind::Time =>
            {
                return Ok(moment.as_kind(*kind).into());
            }
            (Form::Many(class, form), Data::List(_) | Data::Tuple(_) | Data::Set(_)) => {
                let items = self
                    .collect(value)?
                    .into_iter()
                    .map(|item| self.validate(form, item))
                    .collect::<Outcome<_>>()?;
                let list = self.list(items)?;
                (self.converted(class, &list)?, "a valid collection")
            }
            (Form::Tuple(forms), _)
                if let Some(items) = self.sequence(data)?.filter(|items| items.len() == forms.len()) =>
            {
                let items = forms
                    .iter()
                    .zip(items)
                    .map(|(form, item)| self.validate(form, item))
                    .collect::<Outcome<_>>()?;
                return self.tuple(items);
            }
            (Form::Dict(forms), Data::Dict(map)) => {
                let mut table = Table::default();
                for (key, item) in self.copy_table(map)?.into_pairs() {
                    let key = self.validate(&forms[0], key)?;
                    table.insert(self.key(&key)?, key, self.validate(&forms[1], item)?);
                }
                return self.dict("record", table);
            }
            (Form::Union(options), _) => (self.first_fit(options, &value)?, "one of the types of the union"),
            (Form::Literal(options), _) => {
                let options = self.tuple(options.clone())?;
                (self.contains(&options, &value)?.then_some(value), "one of the literal values")
            }
            (Form::Enum(class), _) => (self.member_with_value(class, &value)?, "a member of the enum"),
            (Form::Model(class), Data::Dict(map)) => {
                let given = self.copy_table(map)?;
                return self.fill_model(class, &given, |vm, check| check(vm));
            }
            (Form::Text | Form::Email, _) => (self.mixed_in_value(data), "a valid string"),
            (Form::Many(..) | Form::Tuple(_), _) => (None, "a valid list"),
            (Form::Dict(_) | Form::Model(_), _) => (None, "a valid dictionary"),
            (Form::Any | Form::Null | Form::Bool | Form::Decimal | Form::Moment(_), _) => {
                (None, "of the declared type")
            }
        };
        converted.map_or_else(|| invalid(wanted), Ok)
    }

    fn converted(&mut self, class: &'static str, value: &Value) -> Outcome<Option<Value>> {
        if_valid(self.construct(&Type::Builtin(class), Args::new([value.clone()])))
    }

    fn first_fit(&mut self, options: &[Form], value: &Value) -> Outcome<Option<Value>> {
        let data = self.open(value);
        for option in options.iter().filter(|option| is_exactly(option, data)).chain(options) {
            if let Some(fitted) = if_valid(self.validate(option, value.clone()))? {
                return Ok(Some(fitted));
            }
        }
        Ok(None)
    }

    /// Each field is checked in an operation of its own, so that it does not get the others' labels.
    pub(super) fn build_model(&mut self, class: &Rc<Class>, given: &Table) -> Outcome {
        self.fill_model(class, given, |vm, check| vm.operate(check))
    }

    fn fill_model(
        &mut self,
        class: &Rc<Class>,
        given: &Table,
        run: fn(&mut Self, &Check) -> Outcome,
    ) -> Outcome {
        let mut fields = Table::default();
        for (name, field) in &class.fields {
            self.charge(10)?;
            let located = |stop| match stop {
                Stop::Error("ValidationError", problem) => Stop::Error(
                    "ValidationError",
                    format!("1 validation error for {}\n{name}\n  {problem}", class.name),
                ),
                other => other,
            };
            let value = match given.field(name) {
                Some(value) => run(self, &|vm| vm.check_field(field, value.clone()).map_err(located))?,
                None => self
                    .default_of(field)?
                    .map_or_else(|| raise!(ValidationError, "Field required"), Ok)
                    .map_err(located)?,
            };
            fields.set_field(name, value);
        }
        if class.base.is_builtin("TypedDict") {
            self.dict("record", fields)
        } else {
            self.instance(Type::Class(class.clone()), fields)
        }
    }

    fn check_field(&mut self, field: &Field, value: Value) -> Outcome {
        let (form, settings) = (self.inner_form(&field.annotation)?, self.settings(field)?);
        let value = self.validate(&form, value)?;
        for (setting, operator, of_length) in BOUNDS {
            let Some(bound) = settings.field(setting).filter(|_| !self.is_none(&value)) else { continue };
            let measure = if *of_length { self.length(&value)?.into() } else { value.clone() };
            if !self.compare(*operator, &measure, &bound)? {
                return invalid(&format!("within {setting}={}", self.repr(&bound)?));
            }
        }
        Ok(value)
    }
}

fn is_exactly(form: &Form, data: &Data) -> bool {
    match (form, data) {
        (Form::Moment(kind), Data::Moment(moment)) => *kind == moment.kind,
        (Form::Model(class), Data::Instance(instance)) => {
            instance.class.is_subclass(&Type::Class(class.clone()))
        }
        (Form::Any, _)
        | (Form::Null, Data::None)
        | (Form::Bool, Data::Bool(_))
        | (Form::Int, Data::Int(_) | Data::Big(_))
        | (Form::Float, Data::Float(_))
        | (Form::Decimal, Data::Decimal(_))
        | (Form::Text, Data::Text(_)) => true,
        _ => false,
    }
}

fn truth_of(text: &str) -> Option<bool> {
    match &*text.to_lowercase() {
        "true" | "yes" | "on" | "t" | "y" | "1" => Some(true),
        "false" | "no" | "off" | "f" | "n" | "0" => Some(false),
        _ => None,
    }
}
