//! `str` and `repr`.

use std::rc::Rc;

use super::{Family, Table, Type};
use crate::lang::library::{by_count, delta_repr, delta_text, zone_repr, zone_text};
use crate::lang::machine::{Args, Data, Machine, Map, Outcome, Value};

/// The text so far, and the containers that it is inside.
#[derive(Default)]
struct Page {
    text: String,
    open: Vec<usize>,
}

impl Machine<'_> {
    pub fn str(&mut self, value: &Value) -> Outcome<String> {
        match self.open(value) {
            Data::Text(text) => self.reserve_text(text.len()).map(|()| text.to_string()),
            Data::Decimal(number) => Ok(number.to_string()),
            Data::Moment(moment) => Ok(moment.iso(" ")),
            Data::Delta(micros) => Ok(delta_text(*micros)),
            Data::Zone(seconds) => Ok(zone_text(*seconds)),
            Data::Instance(instance) => self.descend(|vm| vm.instance_text(value, instance)),
            _ => self.repr(value),
        }
    }

    pub fn repr(&mut self, value: &Value) -> Outcome<String> {
        let mut page = Page::default();
        self.show(value, &mut page).map(|()| page.text)
    }

    /// The result of the class's own `__str__` or `__repr__`.
    fn own_text(&mut self, value: &Value, class: &Type, method: &str) -> Outcome<Option<String>> {
        let Some(method) = self.class_attribute(class, Some(value), method)? else { return Ok(None) };
        let text = self.call(&method, Args::default())?;
        self.text(&text).map(|text| Some(text.into()))
    }

    fn instance_text(&mut self, value: &Value, instance: &Map) -> Outcome<String> {
        let class = &instance.class;
        if let Some(text) = self.own_text(value, class, "__str__")? {
            return Ok(text);
        }
        let fields = self.copy_table(instance)?;
        let field = |name| Value::from(fields.field(name));
        match class.family() {
            Family::Exception => match &self.collect(field("args"))?[..] {
                [] => Ok(String::new()),
                [key] if class.is_subclass(&Type::Builtin("KeyError")) => self.repr(key),
                [message] => self.str(message),
                _ => self.repr(&field("args")),
            },
            Family::Enum { .. }
                if class.lineage().any(|base| matches!(base, Type::Builtin("IntEnum" | "StrEnum"))) =>
            {
                self.str(&field("value"))
            }
            Family::Enum { .. } => Ok(format!("{}.{}", class.name(), self.str(&field("name"))?)),
            Family::Model => {
                let mut page = Page::default();
                self.show_fields(fields, " ", &mut page).map(|()| page.text)
            }
            Family::Plain | Family::Dataclass => self.repr(value),
        }
    }

    fn show(&mut self, value: &Value, page: &mut Page) -> Outcome<()> {
        let data = self.open(value);
        let text = match data {
            Data::None => "None".into(),
            Data::Bool(truth) => if *truth { "True" } else { "False" }.into(),
            Data::Int(number) => number.to_string(),
            Data::Big(number) => self.charge_bits(2 * number.bits()).map(|()| number.to_string())?,
            Data::Float(number) => self.charge(4).map(|()| float_repr(*number))?,
            Data::Decimal(number) => format!("Decimal('{number}')"),
            Data::Text(text) => self.charge(text.len() / 4).map(|()| quoted(text))?,
            Data::Range(range) if range.step == 1 => format!("range({}, {})", range.start, range.stop),
            Data::Range(range) => format!("range({}, {}, {})", range.start, range.stop, range.step),
            Data::Moment(moment) => moment.repr(),
            Data::Delta(micros) => delta_repr(*micros),
            Data::Zone(seconds) => zone_repr(*seconds),
            Data::Function(closure) => format!("<function {}>", closure.code.name),
            Data::Tool(name) => format!("<function {name}>"),
            Data::Native((name, _)) => format!("<built-in function {name}>"),
            Data::Module(module) => format!("<module '{}'>", module.name),
            Data::Type(class) if class.is_enum() => format!("<enum '{}'>", class.name()),
            Data::Type(Type::Class(class)) => format!("<class '__main__.{}'>", class.name),
            Data::Type(class @ Type::Builtin(_)) => format!("<class '{}'>", class.name()),
            Data::Type(Type::Generic(generic)) => format!("{}[...]", generic.0),
            Data::Iterator(_) | Data::Bound(_) | Data::Pattern(_) | Data::Match(_) => {
                format!("<{} object>", data.type_name())
            }
            Data::Tuple(items) => {
                let close = if items.len() == 1 { ",)" } else { ")" };
                return self.descend(|vm| vm.show_items(items, ("(", close), page));
            }
            Data::List(list) => return self.show_shared(value, Rc::as_ptr(list).addr(), "[...]", page),
            Data::Dict(map) | Data::Set(map) => {
                return self.show_shared(value, Rc::as_ptr(map).addr(), "{...}", page);
            }
            Data::Instance(map) => return self.show_shared(value, Rc::as_ptr(map).addr(), "...", page),
        };
        self.charge(2)?;
        self.append(&mut page.text, &text)
    }

    fn show_shared(&mut self, value: &Value, address: usize, again: &str, page: &mut Page) -> Outcome<()> {
        self.charge(4 + page.open.len() / 8)?;
        if page.open.contains(&address) {
            return self.append(&mut page.text, again);
        }
        page.open.push(address);
        self.descend(|vm| match vm.open(value) {
            Data::Dict(map) => vm.show_dict(map, page),
            Data::Instance(instance) => vm.show_instance(value, instance, page),
            data => {
                let (class, items) = (data.type_name(), vm.collect(value.clone())?);
                match (&*class, data) {
                    ("list", _) => vm.show_items(&items, ("[", "]"), page),
                    (_, Data::List(_)) => vm.show_items(&items, (&format!("{class}(["), "])"), page),
                    _ if items.is_empty() => vm.append(&mut page.text, &format!("{class}()")),
                    ("set", _) => vm.show_items(&items, ("{", "}"), page),
                    _ => vm.show_items(&items, (&format!("{class}({{"), "})"), page),
                }
            }
        })?;
        page.open.pop();
        Ok(())
    }

    fn show_items(&mut self, items: &[Value], (open, close): (&str, &str), page: &mut Page) -> Outcome<()> {
        self.append(&mut page.text, open)?;
        for (position, item) in items.iter().enumerate() {
            self.append(&mut page.text, if position > 0 { ", " } else { "" })?;
            self.show(item, page)?;
        }
        self.append(&mut page.text, close)
    }

    fn show_dict(&mut self, map: &Map, page: &mut Page) -> Outcome<()> {
        let (class, table) = (map.class.name(), self.copy_table(map)?);
        let factory = table.factory.clone().into();
        let mut pairs: Vec<_> = table.into_pairs().collect();
        let open = match class {
            "dict" => "{".into(),
            "defaultdict" => format!("defaultdict({}, {{", self.repr(&factory)?),
            _ if pairs.is_empty() => return self.append(&mut page.text, &format!("{class}()")),
            "Counter" => {
                pairs = by_count(self, pairs)?;
                "Counter({".into()
            }
            _ => {
                let pairs = pairs
                    .into_iter()
                    .map(|pair| self.tuple(vec![pair.0, pair.1]))
                    .collect::<Outcome<Vec<_>>>()?;
                return self.show_items(&pairs, (&format!("{class}(["), "])"), page);
            }
        };
        self.append(&mut page.text, &open)?;
        for (position, (key, value)) in pairs.iter().enumerate() {
            self.append(&mut page.text, if position > 0 { ", " } else { "" })?;
            self.show(key, page)?;
            self.append(&mut page.text, ": ")?;
            self.show(value, page)?;
        }
        self.append(&mut page.text, if class == "dict" { "}" } else { "})" })
    }

    fn show_instance(&mut self, value: &Value, instance: &Map, page: &mut Page) -> Outcome<()> {
        if let Some(text) = self.own_text(value, &instance.class, "__repr__")? {
            return self.append(&mut page.text, &text);
        }
        let (class, fields) = (instance.class.name(), self.copy_table(instance)?);
        match instance.class.family() {
            Family::Exception => {
                let arguments = self.collect(fields.field("args").into())?;
                self.show_items(&arguments, (&format!("{class}("), ")"), page)
            }
            Family::Enum { .. } => {
                let open = format!("<{class}.{}: ", self.str(&fields.field("name").into())?);
                self.show_items(&[fields.field("value").into()], (&open, ">"), page)
            }
            Family::Model | Family::Dataclass => {
                self.append(&mut page.text, &format!("{class}("))?;
                self.show_fields(fields, ", ", page)?;
                self.append(&mut page.text, ")")
            }
            Family::Plain => self.append(&mut page.text, &format!("<{class} object>")),
        }
    }

    fn show_fields(&mut self, fields: Table, separator: &str, page: &mut Page) -> Outcome<()> {
        for (position, (name, value)) in fields.into_pairs().enumerate() {
            let lead = format!("{}{}=", if position > 0 { separator } else { "" }, self.str(&name)?);
            self.append(&mut page.text, &lead)?;
            self.show(&value, page)?;
        }
        Ok(())
    }
}

/// The shortest text that reads back as the same float.
pub fn float_repr(number: f64) -> String {
    if number.is_nan() { "nan".into() } else { python_exponent(&format!("{number:?}")) }
}

/// `1e5` as `1e+05`.
pub fn python_exponent(text: &str) -> String {
    let Some((digits, exponent)) = text.split_once('e') else { return text.into() };
    let (sign, size) = exponent.strip_prefix('-').map_or(('+', exponent), |size| ('-', size));
    format!("{digits}e{sign}{size:0>2}")
}

pub fn is_printable(letter: char) -> bool {
    // Rust escapes what Unicode calls unprintable, and also a combining mark unless something comes before it.
    let in_context = || String::from_iter(['a', letter]).escape_debug().count() == 2;
    if letter.is_ascii() { !letter.is_ascii_control() } else { in_context() }
}

pub fn escaped(letter: char) -> String {
    match u32::from(letter) {
        code @ ..0x100 => format!("\\x{code:02x}"),
        code @ 0x100..0x10000 => format!("\\u{code:04x}"),
        code => format!("\\U{code:08x}"),
    }
}

pub fn quoted(text: &str) -> String {
    let quote = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    let mut quoted = String::from(quote);
    for letter in text.chars() {
        match letter {
            '\n' => quoted.push_str("\\n"),
            '\r' => quoted.push_str("\\r"),
            '\t' => quoted.push_str("\\t"),
            _ if letter == quote || letter == '\\' => quoted.extend(['\\', letter]),
            _ if is_printable(letter) => quoted.push(letter),
            _ => quoted.push_str(&escaped(letter)),
        }
    }
    quoted.push(quote);
    quoted
}
