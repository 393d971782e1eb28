//! Type annotations, and the JSON Schema that the quarantined model is given for one.

use std::rc::Rc;

use serde_json::{Map, Value as Json, json};

use super::{Class, Family, Type};
use crate::lang::library::Kind;
use crate::lang::machine::{Data, Machine, Outcome, Value, raise};

/// What an annotation asks for.
pub enum Form {
    Any,
    Null,
    Bool,
    Int,
    Float,
    Decimal,
    Text,
    Email,
    Moment(Kind),
    /// A list, a set or a tuple of any length.
    Many(&'static str, Box<Form>),
    Tuple(Vec<Form>),
    Dict(Box<[Form; 2]>),
    Union(Vec<Form>),
    Literal(Vec<Value>),
    Enum(Type),
    Model(Rc<Class>),
}

impl Form {
    pub fn is_class(&self) -> bool {
        matches!(self, Form::Model(_))
    }
}

impl Machine<'_> {
    pub fn form(&mut self, annotation: &Value) -> Outcome<Form> {
        if let Data::Text(_) = self.open(annotation) {
            return raise!(TypeError, "a schema must be a type, not a string");
        }
        self.inner_form(annotation)
    }

    pub(super) fn inner_form(&mut self, annotation: &Value) -> Outcome<Form> {
        self.descend(|vm| match vm.open(annotation) {
            Data::None => Ok(Form::Null),
            // A forward reference.
            Data::Text(_) => Ok(Form::Any),
            Data::Type(Type::Builtin(name)) => vm.builtin_form(name, &[]),
            Data::Type(Type::Generic(generic)) => vm.builtin_form(generic.0, &generic.1),
            Data::Type(Type::Class(class)) if matches!(class.family, Family::Model | Family::Dataclass) => {
                Ok(Form::Model(class.clone()))
            }
            Data::Type(class) if class.is_enum() => Ok(Form::Enum(class.clone())),
            _ => raise!(TypeError, "a schema must be a type, such as str, list[str] or a BaseModel class"),
        })
    }

    fn builtin_form(&mut self, name: &'static str, arguments: &[Value]) -> Outcome<Form> {
        self.charge(2 + arguments.len())?;
        let last = arguments.last().map(|last| self.open(last));
        let mut argument =
            |at: usize| arguments.get(at).map_or(Ok(Form::Any), |argument| self.inner_form(argument));
        Ok(match name {
            "Any" | "object" => Form::Any,
            "NoneType" => Form::Null,
            "bool" => Form::Bool,
            "int" => Form::Int,
            "float" => Form::Float,
            "Decimal" => Form::Decimal,
            "str" | "HttpUrl" | "AnyUrl" => Form::Text,
            "EmailStr" => Form::Email,
            "datetime" | "NaiveDatetime" => Form::Moment(Kind::DateTime),
            "date" => Form::Moment(Kind::Date),
            "time" => Form::Moment(Kind::Time),
            "tuple" if !matches!(last, None | Some(Data::Type(Type::Builtin("Ellipsis")))) => {
                Form::Tuple((0..arguments.len()).map(argument).collect::<Outcome<_>>()?)
            }
            "list" | "set" | "frozenset" | "tuple" => Form::Many(name, Box::new(argument(0)?)),
            "dict" | "record" | "BaseModel" => Form::Dict(Box::new([argument(0)?, argument(1)?])),
            "Annotated" => argument(0)?,
            "Optional" => Form::Union(vec![argument(0)?, Form::Null]),
            "Union" => Form::Union((0..arguments.len()).map(argument).collect::<Outcome<_>>()?),
            "Literal" => Form::Literal(arguments.to_vec()),
            _ => return raise!(TypeError, "the type {name} cannot be part of a schema"),
        })
    }

    pub fn json_schema(&mut self, form: &Form) -> Outcome<Json> {
        let text = |description: &str| json!({"type": "string", "description": description});
        self.charge(50)?;
        self.descend(|vm| {
            Ok(match form {
                Form::Any => json!({}),
                Form::Null => json!({"type": "null"}),
                Form::Bool => json!({"type": "boolean"}),
                Form::Int => json!({"type": "integer"}),
                Form::Float | Form::Decimal => json!({"type": "number"}),
                Form::Text => json!({"type": "string"}),
                Form::Email => text("An email address."),
                Form::Moment(Kind::DateTime) => text("A date and time, as YYYY-MM-DDTHH:MM:SS."),
                Form::Moment(Kind::Date) => text("A date, as YYYY-MM-DD."),
                Form::Moment(Kind::Time) => text("A time of day, as HH:MM:SS."),
                Form::Many(_, item) => with(json!({"type": "array"}), "items", vm.json_schema(item)?),
                Form::Tuple(items) => {
                    let description = format!("Exactly {} items, one for each option in turn.", items.len());
                    with(json!({"type": "array", "description": description}), "items", vm.any_of(items)?)
                }
                Form::Dict(entry) if matches!(entry[1], Form::Any) => {
                    json!({"type": "object", "additionalProperties": true})
                }
                Form::Dict(entry) => {
                    with(json!({"type": "object"}), "additionalProperties", vm.json_schema(&entry[1])?)
                }
                Form::Union(options) => vm.any_of(options)?,
                Form::Literal(values) => vm.one_of(values)?,
                Form::Enum(class) => {
                    let members = vm.collect(class.clone().into())?;
                    vm.one_of(&members)?
                }
                Form::Model(class) => vm.model_schema(class)?,
            })
        })
    }

    fn any_of(&mut self, options: &[Form]) -> Outcome<Json> {
        Ok(with(
            json!({}),
            "anyOf",
            options.iter().map(|option| self.json_schema(option)).collect::<Outcome<_>>()?,
        ))
    }

    fn one_of(&mut self, values: &[Value]) -> Outcome<Json> {
        let values = values.iter().map(|value| self.export(value)).collect::<Outcome<Vec<_>>>()?;
        Ok(match &values {
            _ if values.iter().all(Json::is_string) => json!({"type": "string", "enum": values}),
            _ if values.iter().all(Json::is_i64) => json!({"type": "integer", "enum": values}),
            _ => json!({"enum": values}),
        })
    }

    fn model_schema(&mut self, class: &Class) -> Outcome<Json> {
        let (mut properties, mut required) = (Map::new(), Vec::new());
        for (name, field) in &class.fields {
            let (form, settings) = (self.inner_form(&field.annotation)?, self.settings(field)?);
            let mut schema = self.json_schema(&form)?;
            if let Some(description) = settings.field("description") {
                let (own, of_type) =
                    (self.str(&description)?, schema["description"].as_str().unwrap_or_default());
                schema["description"] = format!("{own} {of_type}").trim().into();
            }
            if settings.field("default").or(settings.field("default_factory")).is_none() {
                required.push(&**name);
            }
            properties.insert(name.to_string(), schema);
        }
        let mut schema = json!({
            "type": "object", "title": &*class.name, "properties": {}, "required": required, "additionalProperties": false,
        });
        if let Some(doc) = &class.doc {
            self.scan(doc)?;
            schema["description"] = (**doc).into();
        }
        Ok(with(schema, "properties", properties.into()))
    }
}

/// Unlike `json!`, this does not copy the inner schema.
fn with(mut schema: Json, keyword: &str, inner: Json) -> Json {
    schema[keyword] = inner;
    schema
}
