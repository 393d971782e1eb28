//! How labels flow: the one function that all operations go through, and the rules of strict tracking.

use std::mem;

use super::value::{absorb, is_blank};
use super::{Machine, Outcome, Stop, Value};
use crate::lang::objects::Type;
use crate::lang::syntax::effects::{Effects, Group, Site};
use crate::record::Label;

/// What decided that the running function has come this far. All blank under normal tracking.
#[derive(Default)]
pub struct Control {
    /// What decided that it was called.
    pub caller: Label,
    /// The conditions of the open branches.
    pub branch: Label,
    /// What decided that this round of the loop has not been cut short.
    pub round: Label,
    /// What decided that the loop has not ended.
    pub looping: Label,
    /// What decided that the function has not returned.
    pub unreturned: Label,
}

impl Control {
    /// All but the caller's part.
    pub fn local(&self) -> Label {
        self.branch.join(&self.round).join(&self.looping).join(&self.unreturned)
    }
}

impl Machine<'_> {
    /// Runs one operation, and joins the labels of all that it looked at. The join goes on the objects that it
    /// changed and on any exception, and is returned for the result.
    pub fn observe<T>(&mut self, operation: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<(T, Label)> {
        let (outer, written) = (mem::take(&mut self.seen), self.written.len());
        let outcome = operation(self);
        let seen = mem::replace(&mut self.seen, outer);
        self.conclude(written, &seen)?;
        match outcome {
            Ok(result) => Ok((result, seen)),
            Err(stop) => Err(self.labelled_stop(stop, &seen)),
        }
    }

    /// An operation whose result is a value.
    pub fn operate(&mut self, operation: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let (value, seen) = self.observe(operation)?;
        Ok(value.joined(&seen))
    }

    fn conclude(&mut self, written: usize, seen: &Label) -> Outcome<()> {
        if self.written.len() > written {
            let label = seen.join(&self.control_label());
            self.written.drain(written..).for_each(|object| object.mark(&label));
        }
        if self.tracks(seen) {
            // With other data it might have raised, called another function, or drawn more from an iterator.
            self.may_raise(seen);
            self.disturb(self.group, seen)?;
        }
        Ok(())
    }

    fn labelled_stop(&mut self, stop: Stop, seen: &Label) -> Stop {
        let (error, line) = match stop {
            Stop::Error(kind, message) => match self.exception(Type::Builtin(kind), vec![message.into()]) {
                Ok(error) => (error, self.line),
                Err(limit) => return limit,
            },
            Stop::Raised(raised) => *raised,
            Stop::Limit(_) | Stop::Halt => return stop,
        };
        Stop::Raised(Box::new((error.joined(seen).joined(&self.control_label()), line)))
    }

    /// All that decided that the present code runs.
    pub(super) fn control_label(&self) -> Label {
        self.control.local().join(&self.control.caller).join(&self.unraised)
    }

    /// Whether a decision with this label leaves a trace.
    pub(super) fn tracks(&self, label: &Label) -> bool {
        self.strict && !is_blank(label)
    }

    /// An exception that nothing can catch ends the program, so outside `try` going on reveals nothing.
    pub(super) fn may_raise(&mut self, label: &Label) {
        if self.strict && self.open_tries > 0 {
            absorb(&mut self.unraised, label);
        }
    }

    /// Runs one of the alternatives that `condition` chose between. `effects` are those of them all.
    pub(super) fn under<T>(
        &mut self,
        condition: &Label,
        effects: &Effects,
        chosen: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        if !self.tracks(condition) {
            return chosen(self);
        }
        let outer = self.control.branch.clone();
        absorb(&mut self.control.branch, condition);
        let outcome = chosen(self);
        self.control.branch = outer;
        self.settle(effects, condition)?;
        outcome
    }

    /// Ends a region whose course `label` decided: labels all that it could have changed, and what follows any
    /// exit that it could have taken.
    pub(super) fn settle(&mut self, effects: &Effects, label: &Label) -> Outcome<()> {
        if !self.tracks(label) {
            return Ok(());
        }
        self.charge(effects.assigns.len() + effects.groups.len() + effects.sites.len())?;
        for name in &effects.assigns {
            self.with_slot(*name, |slot| slot.mark(label));
        }
        for group in &effects.groups {
            self.disturb(*group, label)?;
        }
        for site in &effects.sites {
            // A variable without a label holds the same object whatever the data.
            let certain = site.name.and_then(|name| self.with_slot(name, |slot| slot.unlabelled_value()));
            match certain {
                Some(value) => value.object().into_iter().for_each(|object| object.mark(label)),
                None => self.mark_candidates(site, label)?,
            }
        }
        let Control { round, looping, unreturned, .. } = &mut self.control;
        for (exits, follows) in
            [(effects.continues, round), (effects.breaks, looping), (effects.returns, unreturned)]
        {
            if exits {
                absorb(follows, label);
            }
        }
        self.may_raise(label);
        Ok(())
    }

    /// Runs an operation that may change `object`. If data chose the object, the ones that it passed over are
    /// labelled too: that they did not change says as much.
    pub(super) fn mutate(
        &mut self,
        site: &Site,
        object: &Value,
        operation: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome {
        let outcome = self.operate(|vm| {
            vm.written.extend(object.object());
            operation(vm)
        });
        if self.tracks(object.label()) {
            self.mark_candidates(site, object.label())?;
        }
        outcome
    }

    /// Labels every object that the site could change.
    fn mark_candidates(&mut self, site: &Site, label: &Label) -> Outcome<()> {
        let marked = match site.name.filter(|name| self.program.variables[*name].owns) {
            Some(name) => self.with_slot(name, |slot| slot.held.mark(label)),
            None => self.heap.mark(self.program.roots[site.group], site.reach, label),
        };
        self.charge(marked)
    }

    /// Labels what using a group's values can change unasked: its iterators, and what its functions change.
    fn disturb(&mut self, group: Group, label: &Label) -> Outcome<()> {
        let root = self.program.roots[group];
        let mut marked = self.heap.mark_volatile(root, label);
        if let Some(latent) = self.program.latent.get(&root) {
            for name in &latent.assigns {
                marked += self.each_slot(*name, |slot| slot.mark(label));
            }
            for site in &latent.sites {
                let mut held = 0;
                marked += match site.name {
                    Some(name) => self.each_slot(name, |slot| held += slot.held.mark(label)),
                    None => self.heap.mark(root, site.reach, label),
                };
                marked += held;
            }
        }
        self.charge(marked)
    }
}
