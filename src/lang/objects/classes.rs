//! The program's own classes: models, enums, dataclasses, exceptions and plain ones.

use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;

use super::{Table, Type};
use crate::lang::library;
use crate::lang::limits::{ANCESTORS, OBJECT_STEPS};
use crate::lang::machine::{Args, Data, Machine, Map, Outcome, Stop, Value, raise};
use crate::lang::syntax::tree::{Binding, ClassCode};

#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    Plain,
    Model,
    Dataclass,
    /// If flagged, a member is also its value.
    Enum {
        is_value: bool,
    },
    Exception,
}

pub struct Class {
    pub name: Arc<str>,
    pub doc: Option<Arc<str>>,
    pub base: Type,
    pub family: Family,
    pub attributes: Map,
    /// Of a model or a dataclass, the inherited ones first.
    pub fields: IndexMap<Arc<str>, Field>,
}

#[derive(Clone)]
pub struct Field {
    pub annotation: Value,
    /// A default, or what `Field(...)` gave.
    pub value: Option<Value>,
}

impl Machine<'_> {
    pub fn define_class(&mut self, code: &ClassCode) -> Outcome {
        let bases = code.bases.iter().map(|base| self.evaluate(base)).collect::<Outcome<Vec<_>>>()?;
        let mut members = Vec::new();
        for member in &code.members {
            let annotation = member.annotation.as_ref().map(|expr| self.evaluate(expr)).transpose()?;
            members.push((
                member.name.clone(),
                annotation,
                member.value.as_ref().map(|expr| self.evaluate(expr)).transpose()?,
            ));
        }
        self.operate(|vm| {
            let (base, family) = vm.ancestry(&bases, code.is_dataclass)?;
            let mut fields =
                if let Type::Class(base) = &base { base.fields.clone() } else { IndexMap::new() };
            vm.charge(4 * (OBJECT_STEPS + fields.len() + members.len()))?;
            let mut attributes = Vec::new();
            for (name, annotation, value) in members {
                match annotation.filter(|_| matches!(family, Family::Model | Family::Dataclass)) {
                    Some(annotation) => drop(fields.insert(name, Field { annotation, value })),
                    None => attributes.extend(value.map(|value| (name, value))),
                }
            }
            let attributes = vm.map(Type::Builtin("dict"), Table::of_fields(attributes))?;
            let class = Rc::new(Class {
                name: code.name.clone(),
                doc: code.doc.clone(),
                base,
                family,
                attributes,
                fields,
            });
            if let Family::Enum { .. } = family {
                vm.make_members(&class)?;
            }
            Ok(Type::Class(class).into())
        })
    }

    fn ancestry(&mut self, bases: &[Value], is_dataclass: bool) -> Outcome<(Type, Family)> {
        let bases: Vec<_> = bases.iter().map(|base| self.open(base)).collect();
        let (base, family) = match bases[..] {
            [] => (Type::Builtin("object"), Family::Plain),
            [Data::Type(base @ Type::Builtin("TypedDict"))] => (base.clone(), Family::Model),
            [Data::Type(base @ (Type::Class(_) | Type::Builtin("object")))] => (base.clone(), base.family()),
            [Data::Type(base)] if base.family() != Family::Plain => (base.clone(), base.family()),
            [Data::Type(Type::Builtin("str" | "int")), Data::Type(base @ Type::Builtin("Enum"))] => {
                (base.clone(), Family::Enum { is_value: true })
            }
            _ => {
                return raise!(
                    TypeError,
                    "a class can extend only BaseModel, Enum, an exception or another class"
                );
            }
        };
        if base.lineage().count() > ANCESTORS {
            return Err(Stop::Limit(format!("a class has more than the limit of {ANCESTORS} ancestors")));
        }
        Ok((base, if is_dataclass && family == Family::Plain { Family::Dataclass } else { family }))
    }

    /// Turns an enum's plain attributes into its members.
    fn make_members(&mut self, class: &Rc<Class>) -> Outcome<()> {
        let mut previous = 0_i64;
        for (name, value) in self.copy_table(&class.attributes)?.into_pairs() {
            let text = self.text(&name)?;
            let value = match self.open(&value) {
                Data::Function(_) => continue,
                Data::Type(Type::Builtin("auto")) if class.base.is_builtin("StrEnum") => {
                    text.to_lowercase().into()
                }
                Data::Type(Type::Builtin("auto")) => previous.saturating_add(1).into(),
                _ => value,
            };
            previous = self.int(&value).unwrap_or(previous);
            let fields = Table::of_fields([("name".into(), name.clone()), ("value".into(), value)]);
            let member = self.instance(Type::Class(class.clone()), fields)?;
            self.write(&class.attributes).set_field(text, member);
        }
        Ok(())
    }

    pub fn enum_members(&mut self, class: &Type) -> Option<Vec<Value>> {
        let (Type::Class(class), true) = (class, class.is_enum()) else { return None };
        let attributes = self.read(&class.attributes);
        let values = attributes.entries.values().map(|(_, value)| value);
        Some(values.filter(|value| matches!(self.open(value), Data::Instance(_))).cloned().collect())
    }

    pub(super) fn member_with_value(&mut self, class: &Type, wanted: &Value) -> Outcome<Option<Value>> {
        for member in self.collect(class.clone().into())? {
            let value = self.attribute(&member, "value")?;
            if self.equal(&value, wanted)? || self.equal(&member, wanted)? {
                return Ok(Some(member));
            }
        }
        Ok(None)
    }

    /// An attribute of the class or of an ancestor, with a function bound as its kind asks.
    pub fn class_attribute(
        &mut self,
        class: &Type,
        instance: Option<&Value>,
        name: &str,
    ) -> Outcome<Option<Value>> {
        self.charge(6)?;
        let found = class.lineage().find_map(|ancestor| match ancestor {
            Type::Class(ancestor) => self.read(&ancestor.attributes).field(name),
            Type::Builtin(_) | Type::Generic(_) => None,
        });
        let Some(found) = found else { return Ok(None) };
        let Data::Function(closure) = self.open(&found) else { return Ok(Some(found)) };
        match (closure.code.binding, instance) {
            (Binding::Method, Some(instance)) => self.bound(found, instance.clone()),
            (Binding::Property, Some(instance)) => self.call(&found, Args::new([instance.clone()])),
            (Binding::Class, _) => self.bound(found, class.clone().into()),
            (Binding::Static, _) | (Binding::Method | Binding::Property, None) => Ok(found),
        }
        .map(Some)
    }

    pub fn construct(&mut self, class: &Type, mut args: Args) -> Outcome {
        let own = match class {
            Type::Class(own) => own,
            Type::Generic(generic) => return self.construct(&Type::Builtin(generic.0), args),
            Type::Builtin(name) => {
                return match library::constructor(name) {
                    Some(constructor) => self.call_native(constructor, args),
                    None if class.family() == Family::Exception => self.exception(class.clone(), args.rest()),
                    None => raise!(TypeError, "cannot create '{name}' instances"),
                };
            }
        };
        let instance = match own.family {
            Family::Model if args.positional.is_empty() => {
                return self.build_model(own, &Table::of_fields(args.keywords()));
            }
            Family::Model => return raise!(TypeError, "BaseModel.__init__() takes only keyword arguments"),
            Family::Dataclass => return self.build_dataclass(own, args),
            Family::Enum { .. } => {
                let value = args.required("value")?;
                return match self.member_with_value(class, &value)? {
                    Some(member) => Ok(member),
                    None => raise!(ValueError, "{} is not a valid {}", self.repr(&value)?, own.name),
                };
            }
            Family::Exception => self.exception(class.clone(), args.positional.iter().cloned().collect())?,
            Family::Plain => self.instance(class.clone(), Table::default())?,
        };
        match self.class_attribute(class, Some(&instance), "__init__")? {
            Some(initializer) => drop(self.call(&initializer, args)?),
            None if own.family == Family::Plain && args.finish().is_err() => {
                return raise!(TypeError, "{}() takes no arguments", own.name);
            }
            None => {}
        }
        Ok(instance)
    }

    fn build_dataclass(&mut self, class: &Rc<Class>, mut args: Args) -> Outcome {
        let mut fields = Table::default();
        for (name, field) in &class.fields {
            let Some(value) =
                args.optional(name).map_or_else(|| self.default_of(field), |value| Ok(Some(value)))?
            else {
                return raise!(
                    TypeError,
                    "{}.__init__() missing 1 required positional argument: '{name}'",
                    class.name
                );
            };
            self.charge(4)?;
            fields.set_field(name, value);
        }
        args.finish()?;
        let class = Type::Class(class.clone());
        let instance = self.instance(class.clone(), fields)?;
        if let Some(finisher) = self.class_attribute(&class, Some(&instance), "__post_init__")? {
            self.call(&finisher, Args::default())?;
        }
        Ok(instance)
    }

    /// The arguments of the field's `Field(...)`. A plain default counts as `Field(default=...)`.
    pub(super) fn settings(&mut self, field: &Field) -> Outcome<Table> {
        let Some(value) = &field.value else { return Ok(Table::default()) };
        match self.open(value) {
            Data::Instance(settings) if settings.class.is_builtin("FieldInfo") => self.copy_table(settings),
            _ => Ok(Table::of_fields([("default".into(), value.clone())])),
        }
    }

    pub(super) fn default_of(&mut self, field: &Field) -> Outcome<Option<Value>> {
        let settings = self.settings(field)?;
        match settings.field("default_factory") {
            Some(factory) => self.call(&factory, Args::default()).map(Some),
            None => settings.field("default").map(|default| library::deep_copy(self, &default)).transpose(),
        }
    }
}
