//! What values do: operators, attributes, printing, classes and validation.

mod arithmetic;
mod classes;
mod compare;
mod convert;
mod format;
mod numbers;
mod parts;
mod schema;
mod show;
mod table;
mod templates;
mod types;
mod validate;

pub use self::classes::{Class, Family};
pub use self::numbers::{Number, checked_integer, float_to_integer};
pub use self::parts::{Range, clamp_index};
pub use self::show::{float_repr, is_printable, quoted};
pub use self::table::Table;
pub use self::types::{EXCEPTIONS, Type};
