//! `bench run` and `bench resume`.

use std::path::{Path, PathBuf};

use super::{Exit, columns, interrupt, print, print_json, progress, tell};
use crate::model::Stop;
use crate::report;
use crate::run::{self, Adjustments, Estimate, Opening, Plan, RunFolder, Settings, Workspace};
use crate::text::{Fault, count, inert};

#[derive(clap::Args)]
pub struct RunArgs {
    #[command(flatten)]
    settings: Settings,
    /// Print the cases, calls and estimated cost, and run nothing
    #[arg(long, help_heading = "Pace and cost")]
    dry_run: bool,
    /// The run folder [default: a new one under results/]
    #[arg(long, value_name = "RUN", help_heading = "Output")]
    out: Option<PathBuf>,
    /// Start again, even if the folder holds a run; its database is kept as replaced-N.sqlite
    #[arg(long, help_heading = "Output")]
    fresh: bool,
    #[command(flatten)]
    common: Common,
}

#[derive(clap::Args)]
pub struct ResumeArgs {
    /// The run folder [default: the latest unfinished one]
    run: Option<PathBuf>,
    #[command(flatten)]
    adjustments: Adjustments,
    #[command(flatten)]
    common: Common,
}

#[derive(clap::Args)]
struct Common {
    /// Answer identical requests from another run's journal
    #[arg(long, value_name = "RUN", help_heading = "Pace and cost")]
    reuse: Vec<PathBuf>,
    /// Print summary.json instead of the table
    #[arg(long, help_heading = "Output")]
    json: bool,
}

pub fn run(args: RunArgs) -> Result<Exit, Fault> {
    let directory = std::env::current_dir().map_err(|cause| Fault::io("read", Path::new("."), cause))?;
    let plan = Plan::new(Settings { directory, ..args.settings }, &Workspace::current()?, args.dry_run)?;
    if args.dry_run {
        let estimate = run::estimate(&plan);
        return if args.common.json { print_json(&estimate) } else { print(&describe(&estimate)) }
            .map(|()| Exit::Done);
    }
    let folder = RunFolder::open(&plan, args.out.as_deref(), args.fresh, &args.common.reuse)?;
    carry_out(plan, &folder, args.common.json)
}

pub fn resume(args: ResumeArgs) -> Result<Exit, Fault> {
    let (mut settings, path) = RunFolder::settings(&args.run.map_or_else(run::latest_unfinished, Ok)?)?;
    settings.adjustable = args.adjustments.or(settings.adjustable);
    // A run that was copied to another machine finds its files from where it is resumed.
    let workspace =
        if settings.directory.is_dir() { Workspace::at(&settings.directory) } else { Workspace::current() }?;
    let plan = Plan::new(settings, &workspace, false)?;
    let folder = RunFolder::open(&plan, Some(&path), false, &args.common.reuse)?;
    carry_out(plan, &folder, args.common.json)
}

fn carry_out(mut plan: Plan, folder: &RunFolder, json: bool) -> Result<Exit, Fault> {
    let path = folder.store.folder().display().to_string();
    match folder.opening {
        Opening::New => {}
        Opening::Resumed => tell(&format!("Resuming {path}.")),
        Opening::Finished => tell(&format!(
            "{path} is already finished, so this only reports it again. `bench run` with `--fresh` runs it anew."
        )),
    }
    let mut display = progress::Display::new();
    let (progress, stop) =
        run::execute(&mut plan, &folder.store, interrupt::watch()?, |progress| display.update(progress))?;
    drop((display, plan));

    let results = run::write_wins(&folder.store).and_then(|()| report::write_run_folder(&folder.store));
    folder.store.settle();
    match &results {
        Ok(results) if json => print_json(&results.summary_json())?,
        Ok(results) if progress.finished > 0 || stop.is_none() => print(&results.table())?,
        Ok(_) => {}
        Err(fault) => tell(&format!("error: {fault}")),
    }
    let exit = match &stop {
        Some(Stop::Interrupted) => Exit::Interrupted,
        Some(Stop::BadAccess(_)) => Exit::BadInput,
        Some(Stop::Unavailable(_) | Stop::CostLimit(_)) => Exit::Incomplete,
        None if progress.errors > 0 || results.is_err() => Exit::Incomplete,
        None => Exit::Done,
    };
    let path = inert::shell(&path);
    if exit == Exit::Done {
        tell(&format!(
            "\nSaved in {path}. Open its report.html, or read transcripts with: bench show {path} USER_TASK"
        ));
        return Ok(exit);
    }
    match &stop {
        Some(Stop::Interrupted) => tell("\nInterrupted."),
        Some(why) => tell(&format!("\nerror: the run stopped: {why}")),
        None => tell(""),
    }
    let (done, errors) = (progress.finished - progress.errors, count(progress.errors, "error"));
    let standing = format!(
        "{done} of {} done, {errors}, {}",
        count(progress.planned, "case"),
        progress::spent(&progress)
    );
    tell(&format!("{standing}. Everything finished is saved.\nGo on with: bench resume {path}"));
    Ok(exit)
}

fn describe(estimate: &Estimate) -> String {
    let Estimate { cases, clean_cases, attacked_cases, is_upper_bound, models } = estimate;
    let header = ["model", "calls", "input tokens", "output tokens", "cost"].map(str::to_owned).to_vec();
    let rows = models.iter().map(|model| {
        let cost = model.cost_usd.map_or_else(|| "unknown".to_owned(), |usd| format!("${usd:.2}"));
        vec![
            model.model.clone(),
            model.calls.to_string(),
            model.input_tokens.to_string(),
            model.output_tokens.to_string(),
            cost,
        ]
    });
    let bound = if *is_upper_bound {
        "The most that the search can use: no pair is won, and each takes its whole budget.\n"
    } else {
        ""
    };
    format!(
        "{} ({clean_cases} clean, {attacked_cases} attacked)\n\n{}\n\n{bound}Estimated from the reference solutions. \
         Shared opening turns and prompt caching lower it; reasoning and detours raise it.",
        count(*cases, "case"),
        columns([header].into_iter().chain(rows)),
    )
}
