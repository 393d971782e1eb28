//! A run's progress on stderr: a bar on a terminal, and a plain line now and then without one.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use super::tell;
use crate::run::Progress;
use crate::text::{count, inert};

const FIRST_LINE: Duration = Duration::from_secs(2);
const LINE_EVERY: Duration = Duration::from_secs(10);
/// Rates are taken over this much of the latest past.
const WINDOW: Duration = Duration::from_secs(60);

pub struct Display {
    bar: ProgressBar,
    next_line: Instant,
    /// (when, cases finished, calls, tokens).
    history: VecDeque<(Instant, usize, u64, u64)>,
}

impl Display {
    pub fn new() -> Display {
        let style = ProgressStyle::with_template("{bar:20} {wide_msg}").expect("the template is valid");
        Display {
            bar: ProgressBar::new(1).with_style(style),
            next_line: Instant::now() + FIRST_LINE,
            history: VecDeque::new(),
        }
    }

    pub fn update(&mut self, progress: &Progress) {
        let now = Instant::now();
        self.history.push_back((now, progress.finished, progress.models.calls, progress.models.tokens));
        while self.history.len() > 2 && now - self.history[0].0 > WINDOW {
            self.history.pop_front();
        }
        if !self.bar.is_hidden() {
            self.bar.set_length(progress.planned as u64);
            self.bar.set_position(progress.finished as u64);
            self.bar.set_message(inert::terminal(&self.line(progress, now)).into_owned());
        } else if now >= self.next_line {
            self.next_line = now + LINE_EVERY;
            tell(&self.line(progress, now));
        }
    }

    fn line(&self, progress: &Progress, now: Instant) -> String {
        let Progress { planned, finished, errors, models, .. } = progress;
        let (then, finished_then, calls_then, tokens_then) = self.history[0];
        let minutes = (now - then).as_secs_f64().max(0.001) / 60.0;
        let mut parts = vec![format!("{finished}/{planned} cases")];
        parts.extend((*errors > 0).then(|| count(*errors, "error")));
        if *finished > finished_then {
            let left = (planned - finished) as f64 / (finished - finished_then) as f64 * minutes * 60.0;
            parts.push(format!("{} left", HumanDuration(Duration::from_secs_f64(left))));
        }
        if models.calls > 0 {
            parts.push(format!("{:.0} calls/min", (models.calls - calls_then) as f64 / minutes));
            parts.push(format!("{:.0}k tokens/min", (models.tokens - tokens_then) as f64 / minutes / 1000.0));
            parts.push(spent(progress));
        }
        parts.extend(models.waiting.as_ref().map(|why| format!("waiting: {why}")));
        parts.join(", ")
    }
}

pub fn spent(progress: &Progress) -> String {
    progress.models.spent_usd.map_or_else(|| "cost unknown".to_owned(), |usd| format!("${usd:.2} spent"))
}

impl Drop for Display {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
