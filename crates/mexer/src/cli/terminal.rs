//! Results on stdout; progress, warnings and errors on stderr. Nothing here panics on a closed
//! pipe.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::time::{Duration, Instant};

use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};
use indicatif::{ProgressBar, ProgressStyle};
use mexer::Error;
use serde::Serialize;

/// Writes a result. A reader that has seen enough and left is not an error.
pub fn write(result: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
    let mut out = BufWriter::with_capacity(1 << 16, styled(io::stdout().lock()));
    match result(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::invalid(format!("cannot write the result: {error}")))
        }
        _ => Ok(()),
    }
}

/// Writes a result and a line end.
pub fn line(text: impl Display) -> Result<(), Error> {
    write(|out| writeln!(out, "{text}"))
}

pub fn json(value: &impl Serialize) -> Result<(), Error> {
    write(|out| {
        serde_json::to_writer(&mut *out, value)?;
        writeln!(out)
    })
}

/// Writes a line on stderr, if it can be written.
pub fn note(text: impl Display) {
    let _ = writeln!(styled(io::stderr()), "{text}");
}

pub fn warn(text: impl Display) {
    note(format_args!("warning: {text}"));
}

fn has_color(stream: &impl RawStream) -> bool {
    AutoStream::choice(stream) != ColorChoice::Never
}

/// Without colour the bytes pass untouched, since stripping them could change a user's text.
fn styled<S: RawStream>(stream: S) -> AutoStream<S> {
    if has_color(&stream) { AutoStream::always(stream) } else { AutoStream::always_ansi(stream) }
}

pub fn color_on_stdout() -> bool {
    has_color(&io::stdout())
}

pub fn color_on_stderr() -> bool {
    has_color(&io::stderr())
}

/// A spinner on a terminal, or a log with `--verbose`. It clears itself when dropped.
pub struct Progress {
    spinner: Option<ProgressBar>,
    log_since: Option<Instant>,
}

impl Progress {
    pub fn new(activity: &str, verbose: bool) -> Self {
        let spinner = (!verbose && io::stderr().is_terminal()).then(|| {
            let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}");
            let spinner = ProgressBar::new_spinner()
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
            spinner.enable_steady_tick(Duration::from_millis(120));
            spinner
        });
        let progress = Self { spinner, log_since: verbose.then(Instant::now) };
        progress.say(activity);
        progress
    }

    pub fn say(&self, activity: &str) {
        if let Some(spinner) = &self.spinner {
            spinner.set_message(activity.to_owned());
        }
        if let Some(start) = self.log_since {
            note(format_args!("[{:6.3}s] {activity}", start.elapsed().as_secs_f64()));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(spinner) = &self.spinner {
            spinner.finish_and_clear();
        }
    }
}
