//! The page of a check: one HTML file that needs no other, and has no script.

mod panels;

use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use polloi_check::{Check, Fault, Findings, Kind};
use polloi_crowd::Crowd;
use polloi_job::{Error, Job, Output, Result};

use self::panels::{Panel, SIZE};
use crate::overlay::Overlay;
use crate::scene::Scene;

/// How many faults have a picture, unless more or fewer are asked for.
pub const MOST_PICTURES: usize = 100;

/// Writes the findings of a crowd's check, with pictures of so many of the largest.
pub fn fault_page(
    crowd: &Crowd,
    check: &Check,
    findings: &Findings,
    pictures: usize,
    path: &Path,
    job: &mut Job,
) -> Result<()> {
    let (drawn, rest) = findings.faults.split_at(pictures.min(findings.faults.len()));
    let (mut page, mut scene) = (Output::create(path)?, None);
    page.append(opening(crowd, check, findings, drawn.len()))?;
    for (index, fault) in drawn.iter().enumerate() {
        job.progress("drawing faults", index, drawn.len())?;
        page.append(heading(crowd, check, index, fault))?;
        for Panel { director, frame, caption, mark } in panels::of(crowd, fault)? {
            let scene = match &mut scene {
                Some(scene) => {
                    Scene::hand_to(scene, director);
                    scene
                }
                None => {
                    let overlay = Overlay::default();
                    scene.insert(job.run(|| Scene::new(crowd, director, overlay, f32::INFINITY)))
                }
            };
            let mut png = Vec::new();
            let written = job.run(|| scene.draw(frame))?.write_png(&mut png);
            written.map_err(|cause| Error::writing(path, &cause))?;
            let ([width, height], png) = (SIZE, STANDARD.encode(png));
            let mark = mark.map(|[x, y]| format!("<i style=\"left:{x:.1}%;top:{y:.1}%\"></i>"));
            page.append(format!(
                "<figure><div><img width=\"{width}\" height=\"{height}\" alt=\"{caption}\" \
                 src=\"data:image/png;base64,{png}\">{}</div><figcaption>{caption}</figcaption></figure>\n",
                mark.unwrap_or_default()
            ))?;
        }
        page.append("</article>\n")?;
    }
    job.progress("drawing faults", drawn.len(), drawn.len())?;
    page.append("</main>\n")?;
    if !rest.is_empty() {
        page.append(
            "<h2>Without pictures</h2>\n<table id=\"rest\"><tr><th>Rank<th>Pixels<th>Agent\
             <th>Worst frame<th>Frames<th>Fault\n",
        )?;
        for (rank, fault) in (drawn.len() + 1..).zip(rest) {
            let Fault { pixels, agent, frame, frames: [first, last], .. } = fault;
            let (class, sentence) = (class(check, fault), sentence(crowd, fault));
            page.append(format!(
                "<tr class=\"{class}\"><td>{rank}<td><b>{pixels:.1}</b><td>{agent}<td>{frame}\
                 <td>{first} to {last}<td>{sentence}\n"
            ))?;
        }
        page.append("</table>\n")?;
    }
    page.append("</body></html>\n")?;
    page.finish()
}

fn opening(crowd: &Crowd, check: &Check, findings: &Findings, drawn: usize) -> String {
    let (total, listed) = (findings.total(), findings.faults.len());
    let (class, verdict) =
        if total.failing > 0 { ("fails", "Fails") } else { ("passes", "Passes") };
    let (name, summary) = (text(&crowd.cache().place().to_string()), findings.verdict(check));
    let row =
        |cell: &dyn Fn(Kind) -> String| String::from_iter(Kind::ALL.iter().copied().map(cell));
    let tally = |kind: Kind| findings.tallies[kind as usize];
    let kinds = row(&|kind| format!("<th>{}", kind.name()));
    let found = row(&|kind| format!("<td>{}", tally(kind).found));
    let failing = row(&|kind| format!("<td>{}", tally(kind).failing));
    let limits = check.limits.all().map(|(name, value)| format!("{name} {value}")).join(", ");
    let cameras = text(&Vec::from_iter(check.cameras.iter().map(|own| &*own.name)).join(", "));
    let cut = match (drawn as u64) < total.found {
        true => format!(
            "<p id=\"cut\">Of {} faults, the largest {listed} are listed and the largest {drawn} \
             have pictures. <code>--most</code> and <code>--pictures</code> set those.</p>\n",
            total.found
        ),
        false => String::new(),
    };
    format!(
        "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" \
         content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n\
         <meta name=\"viewport\" content=\"width=device-width\">\n\
         <title>{verdict}: {name}</title>\n<style>\n{}</style></head><body>\n\
         <h1 class=\"{class}\"><b>{verdict}</b> {name}</h1>\n<p id=\"summary\">{summary}</p>\n\
         <table id=\"kinds\"><tr><td>{kinds}\n<tr><th>found{found}\n<tr><th>failing{failing}\n</table>\n\
         <p class=\"small\">Cameras: {cameras}. Limits: {limits}.</p>\n{cut}<main>\n",
        include_str!("page.css")
    )
}

fn heading(crowd: &Crowd, check: &Check, index: usize, fault: &Fault) -> String {
    let Fault { pixels, agent, frame, frames: [first, last], .. } = *fault;
    let size = if pixels > 0.0 { format!("{pixels:.1} px") } else { "off screen".into() };
    let agents =
        fault.other.map_or(format!("Agent {agent}"), |it| format!("Agents {agent} and {it}"));
    let frames = match first == last {
        true => format!("frame {frame}"),
        false => format!("frames {first} to {last}, worst on {frame}"),
    };
    let camera = match check.cameras.len() > 1 && pixels > 0.0 {
        true => format!(", in camera {}", text(&check.cameras[fault.camera].name)),
        false => String::new(),
    };
    let (rank, kind) = (index + 1, fault.kind.name());
    format!(
        "<article id=\"fault{rank}\" class=\"{}\"><h3>{rank}. {kind} <b>{size}</b></h3>\n<p>{}</p>\n\
         <p class=\"small\">{agents}, {frames}{camera}</p>\n",
        class(check, fault),
        sentence(crowd, fault)
    )
}

fn class(check: &Check, fault: &Fault) -> &'static str {
    if f64::from(fault.pixels) > check.limits.pixels { "fails" } else { "passes" }
}

fn sentence(crowd: &Crowd, fault: &Fault) -> String {
    text(&format!("{} {}", crowd.shot().identity(fault.agent), fault.describe(crowd.shot())))
}

/// Anybody's words, as the text of an element.
fn text(words: &str) -> String {
    words.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
