//! The engines' rates as bars, in SVG.

use super::report::threads;

const WIDTH: f64 = 760.0;
/// Where the bars start, and the room for a label after the longest.
const LEFT: f64 = 200.0;
const RIGHT: f64 = 130.0;
const TOP: f64 = 62.0;
const BAR: f64 = 18.0;
const GAP: f64 = 12.0;
/// For each count of threads.
const COLOURS: [&str; 3] = ["#7fb7c2", "#00798c", "#003d46"];

pub struct Bar {
    /// Agent-steps a second.
    pub rate: f64,
    /// To RVO2's on as many threads.
    pub ratio: f64,
}

/// Each engine has a bar for the first one or more of the `counts` of threads.
pub fn draw(agents: &str, counts: &[usize], engines: &[(&str, Vec<Bar>)]) -> String {
    let text = |x: f64, y: f64, style: &str, words: &str| {
        format!("<text x=\"{x:.0}\" y=\"{y:.0}\"{style}>{words}</text>\n")
    };
    let block = |x: f64, y: f64, width: f64, colour: &str| {
        let height = BAR - 2.0;
        format!(
            "<rect x=\"{x}\" y=\"{y}\" width=\"{width:.1}\" height=\"{height}\" fill=\"{colour}\"/>\n"
        )
    };
    let title = format!("Millions of agent-steps a second, at {agents} agents");
    let mut body = text(LEFT, 22.0, " font-size=\"15\" font-weight=\"bold\"", &title);
    for (index, (&count, colour)) in counts.iter().zip(COLOURS).enumerate() {
        let x = LEFT + 110.0 * index as f64;
        body += &(block(x, 33.0, 16.0, colour) + &text(x + 22.0, 46.0, "", &threads(count)));
    }
    let fastest = engines.iter().flat_map(|own| &own.1).fold(0.0, |most, bar| bar.rate.max(most));
    let mut y = TOP;
    for (name, bars) in engines {
        let middle = y + 0.5 * BAR * bars.len() as f64 + 4.0;
        body += &text(LEFT - 10.0, middle, " text-anchor=\"end\"", name);
        for (bar, colour) in bars.iter().zip(COLOURS) {
            let width = (WIDTH - LEFT - RIGHT) * bar.rate / fastest;
            let mut label = format!("{:.2}", bar.rate / 1e6);
            label.extend(name.starts_with("Polloi").then(|| format!(", {:.1} × RVO2", bar.ratio)));
            body +=
                &(block(LEFT, y, width, colour) + &text(LEFT + width + 6.0, y + 13.0, "", &label));
            y += BAR;
        }
        y += GAP;
    }
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{y}\" viewBox=\"0 0 {WIDTH} {y}\" \
         font-family=\"sans-serif\" font-size=\"13\">\n<title>{title}</title>\n\
         <rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{body}</svg>\n"
    )
}
