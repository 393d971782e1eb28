//! The first Ctrl-C, or a request to terminate, asks the run to stop and save. The second leaves at once.

use std::sync::atomic::{AtomicBool, Ordering};

use tokio::signal::unix::{SignalKind, signal};

use super::Exit;
use crate::text::Fault;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub fn watch() -> Result<&'static AtomicBool, Fault> {
    let listen = || -> std::io::Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
        let (mut interrupt, mut terminate) = {
            let _inside = runtime.enter();
            (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?)
        };
        std::thread::Builder::new().spawn(move || {
            runtime.block_on(async {
                loop {
                    tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {} }
                    if INTERRUPTED.swap(true, Ordering::Relaxed) {
                        std::process::exit(Exit::Interrupted as i32);
                    }
                }
            })
        })?;
        Ok(())
    };
    listen().map(|()| &INTERRUPTED).map_err(|cause| Fault::new(format!("cannot listen for Ctrl-C: {cause}")))
}
