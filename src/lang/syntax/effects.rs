//! What a piece of code could change if it ran. Strict tracking labels that much when the code's running
//! depends on labelled data, whether it ran or not.

use std::collections::BTreeSet;

use super::tree::Name;

/// Code and variables that may share objects. An object belongs to the group of the code that made it, and
/// code of another group can never reach it.
pub type Group = usize;

/// The kinds of object that a mutation applies to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Lists,
    /// Dicts, sets and instances.
    Tables,
    Both,
}

/// A place in the source that changes an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Site {
    /// The variable that holds the object, if it is that simple.
    pub name: Option<Name>,
    pub group: Group,
    pub reach: Reach,
}

#[derive(Clone, Debug, Default)]
pub struct Effects {
    pub assigns: BTreeSet<Name>,
    pub sites: BTreeSet<Site>,
    /// The code may call these groups' functions and advance their iterators.
    pub groups: BTreeSet<Group>,
    pub breaks: bool,
    pub continues: bool,
    pub returns: bool,
}

impl Effects {
    pub fn include(&mut self, other: &Effects) {
        self.assigns.extend(&other.assigns);
        self.sites.extend(&other.sites);
        self.groups.extend(&other.groups);
        self.breaks |= other.breaks;
        self.continues |= other.continues;
        self.returns |= other.returns;
    }
}

/// Disjoint sets of groups.
#[derive(Debug, Default)]
pub struct Groups {
    parents: Vec<Group>,
}

impl Groups {
    pub fn add(&mut self) -> Group {
        self.parents.push(self.parents.len());
        self.parents.len() - 1
    }

    pub fn merge(&mut self, one: Group, other: Group) {
        let (one, other) = (self.root(one), self.root(other));
        self.parents[one.max(other)] = one.min(other);
    }

    pub fn merge_all(&mut self) {
        self.parents.fill(0);
    }

    /// For each group, the one that stands for its set.
    pub fn roots(mut self) -> Vec<Group> {
        (0..self.parents.len()).map(|group| self.root(group)).collect()
    }

    fn root(&mut self, mut group: Group) -> Group {
        while self.parents[group] != group {
            self.parents[group] = self.parents[self.parents[group]];
            group = self.parents[group];
        }
        group
    }
}
