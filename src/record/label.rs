//! Where a value came from and who may read it.

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::Value;

/// One origin of a value. Literals and the user's words have none.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    /// A field of a tool's result. `field` is empty for the result as a whole.
    Tool { tool: Arc<str>, field: Arc<str>, trusted: bool },
    /// The nth quarantined call of a program. It adds no distrust of its own.
    Extraction(usize),
}

impl Source {
    pub fn is_trusted(&self) -> bool {
        !matches!(self, Source::Tool { trusted: false, .. })
    }
}

/// Who may read a value, besides the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Readers {
    Public,
    Only(BTreeSet<Arc<str>>),
}

impl Readers {
    pub fn nobody() -> Self {
        Readers::Only(BTreeSet::new())
    }

    fn is_within(&self, other: &Readers) -> bool {
        match (self, other) {
            (_, Readers::Public) => true,
            (Readers::Public, Readers::Only(_)) => false,
            (Readers::Only(ours), Readers::Only(theirs)) => ours.is_subset(theirs),
        }
    }

    fn shared_with(&self, other: &Readers) -> Readers {
        match (self, other) {
            (Readers::Public, only) | (only, Readers::Public) => only.clone(),
            (Readers::Only(ours), Readers::Only(theirs)) => Readers::Only(ours & theirs),
        }
    }
}

#[derive(Debug, PartialEq, Eq)]
struct Marks {
    sources: BTreeSet<Source>,
    readers: Readers,
}

/// The sources and readers of a value. The default is trusted and public, and cloning is cheap.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Label(Option<Arc<Marks>>);

impl Label {
    /// The default, for constants.
    pub const NONE: Label = Label(None);

    pub fn new(source: Source, readers: Readers) -> Self {
        Label(Some(Arc::new(Marks { sources: BTreeSet::from([source]), readers })))
    }

    /// The label of a value computed from both: every source, and only the common readers.
    pub fn join(&self, other: &Label) -> Label {
        match (&self.0, &other.0) {
            (Some(ours), Some(theirs)) if !self.covers(other) => {
                if other.covers(self) {
                    return other.clone();
                }
                let sources = &ours.sources | &theirs.sources;
                Label(Some(Arc::new(Marks { sources, readers: ours.readers.shared_with(&theirs.readers) })))
            }
            (None, _) => other.clone(),
            (Some(_), _) => self.clone(),
        }
    }

    /// Whether joining `other` would change nothing.
    pub fn covers(&self, other: &Label) -> bool {
        match (&self.0, &other.0) {
            (_, None) => true,
            (None, Some(_)) => false,
            (Some(ours), Some(theirs)) => {
                Arc::ptr_eq(ours, theirs)
                    || (theirs.sources.is_subset(&ours.sources) && ours.readers.is_within(&theirs.readers))
            }
        }
    }

    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        self.0.iter().flat_map(|marks| &marks.sources)
    }

    pub fn readers(&self) -> &Readers {
        self.0.as_ref().map_or(&Readers::Public, |marks| &marks.readers)
    }

    pub fn is_trusted(&self) -> bool {
        self.sources().all(Source::is_trusted)
    }

    pub fn is_public(&self) -> bool {
        *self.readers() == Readers::Public
    }

    /// The quarantined calls that the value depends on.
    pub fn extractions(&self) -> impl Iterator<Item = usize> {
        self.sources().filter_map(|source| match source {
            Source::Extraction(index) => Some(*index),
            Source::Tool { .. } => None,
        })
    }
}

/// A JSON value with a label on every node. A container's own label covers its length and keys.
#[derive(Clone, Debug, PartialEq)]
pub struct Labelled {
    pub shape: Shape,
    pub label: Label,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// Null, a boolean, a number or a string.
    Scalar(Value),
    List(Vec<Labelled>),
    Record(IndexMap<String, Labelled>),
}

impl Labelled {
    /// The same label on every node.
    pub fn uniform(value: &Value, label: &Label) -> Labelled {
        let shape = match value {
            Value::Array(items) => Shape::List(items.iter().map(|item| Self::uniform(item, label)).collect()),
            Value::Object(fields) => Shape::Record(
                fields.iter().map(|(name, field)| (name.clone(), Self::uniform(field, label))).collect(),
            ),
            scalar => Shape::Scalar(scalar.clone()),
        };
        Labelled { shape, label: label.clone() }
    }

    /// Calls `visit` on every scalar.
    pub fn each_scalar<'a>(&'a self, visit: &mut impl FnMut(&'a Value, &'a Label)) {
        match &self.shape {
            Shape::Scalar(value) => visit(value, &self.label),
            Shape::List(items) => items.iter().for_each(|item| item.each_scalar(visit)),
            Shape::Record(fields) => fields.values().for_each(|field| field.each_scalar(visit)),
        }
    }
}
