//! Runs the analysis on a thread of its own, which frees the plans while the report is written.

use std::sync::mpsc;
use std::thread;

use whyplan_analysis::{
    Analysed, Facts, Input, Knowledge, ReadError, Report, Values, analyse_into,
};

/// As much as a main thread has on Linux and macOS. A new thread has less.
const STACK_BYTES: usize = 8 << 20;

pub fn run(inputs: Vec<Input>, facts: Facts, values: Values) -> Result<Report, String> {
    let (sender, receiver) = mpsc::channel();
    let work = move || {
        let send = |outcome: Result<Report, ReadError>| _ = sender.send(outcome);
        let knowledge = Knowledge::built_in().with_team(facts);
        let deliver = &mut |analysed: Analysed| send(analysed.into_report());
        if let Err(error) = analyse_into(inputs, &knowledge, values, deliver) {
            send(Err(error));
        }
    };
    let started = thread::Builder::new().stack_size(STACK_BYTES).spawn(work);
    started.map_err(|error| format!("cannot start the analysis: {error}"))?;
    let outcome = receiver
        .recv()
        .map_err(|_| "the analysis stopped unexpectedly")?;
    outcome.map_err(|error| error.to_string())
}
