//! The table of footfalls, blows, falls and deaths.

use std::path::Path;

use polloi_crowd::{Crowd, Event, Selection};
use polloi_job::{Job, Output, Result};

use crate::tracks::cell;
use crate::writing::{push_number, push_numbers, push_text};

/// Writes a row for each event, in order of time.
pub fn export(crowd: &Crowd, selection: &Selection, path: &Path, job: &mut Job) -> Result<()> {
    let mut output = Output::create(path)?;
    output.append("event,frame,time,agent,other,shape,joint,clip,x,y,z,heading,strength\n")?;
    crowd.events(selection, job, |events| {
        events.iter().try_for_each(|own| output.append(row(own)))
    })?;
    output.finish()
}

fn row(event: &Event) -> String {
    let mut text = format!("{},", event.kind.name());
    push_numbers(&mut text, &[event.frame, event.time], 4, ",");
    let other = event.other.map(|own| own.to_string()).unwrap_or_default();
    let [shape, joint, clip] = [event.shape.unwrap_or_default(), event.joint, event.clip].map(cell);
    push_text(&mut text, format_args!(",{},{other},{shape},{joint},{clip},", event.agent));
    push_numbers(&mut text, &event.position, 4, ",");
    for number in [event.heading, event.strength] {
        text.push(',');
        push_number(&mut text, number, 2);
    }
    text + "\n"
}
