//! As much of a USD text layer as a look needs: its prims, and the files that it names.

use polloi_job::{Place, Result};

/// What a layer holds.
#[derive(Default)]
pub(super) struct Outline {
    /// Each prim's path, and its type, which may be empty.
    pub prims: Vec<(String, String)>,
    pub assets: Vec<Asset>,
}

/// A file that a layer names.
pub(super) struct Asset {
    pub path: String,
    pub place: Place,
    /// Whether its prims are the layer's own, at the same paths.
    pub is_sublayer: bool,
}

/// The deepest that brackets may nest.
const DEEPEST: usize = 256;

/// What is inside the quotation that `rest` starts with, and its whole length.
fn quoted(rest: &str, mark: char) -> Option<(&str, usize)> {
    let fence = &rest[..if rest.starts_with(&mark.to_string().repeat(3)) { 3 } else { 1 }];
    let (inside, mut is_escaped) = (&rest[fence.len()..], false);
    for (at, letter) in inside.char_indices() {
        if !is_escaped && inside[at..].starts_with(fence) {
            return Some((&inside[..at], at + 2 * fence.len()));
        }
        is_escaped = !is_escaped && letter == '\\' && fence != "@";
    }
    None
}

impl Outline {
    pub fn of(text: &str, file: &Place) -> Result<Self> {
        let (mut outline, mut rest, mut line) = (Self::default(), text, 1);
        // For each open bracket, the path of the prim that it is in.
        let mut open: Vec<String> = Vec::new();
        let (mut words, mut declared) = (["", ""], None);
        let broken = |line: usize| {
            let error = file
                .line(line)
                .error("this USD file is cut short, or a bracket or a quote is unmatched");
            error.help("save it again")
        };
        while let Some(first) = rest.chars().next() {
            let within = || open.last().cloned().unwrap_or_default();
            let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
            let mut length = first.len_utf8();
            match first {
                '#' => length = rest.find(['\n', '\r']).unwrap_or(rest.len()),
                '/' if rest.starts_with("//") => {
                    length = rest.find(['\n', '\r']).unwrap_or(rest.len())
                }
                '/' if rest.starts_with("/*") => {
                    length = rest.find("*/").ok_or_else(|| broken(line))? + 2
                }
                '<' => length = rest.find('>').ok_or_else(|| broken(line))? + 1,
                '"' | '\'' | '@' => {
                    let inside;
                    (inside, length) = quoted(rest, first).ok_or_else(|| broken(line))?;
                    if first == '@' {
                        let (path, place) = (inside.replace("\\@@@", "@@@"), file.line(line));
                        outline.assets.push(Asset {
                            path,
                            place,
                            is_sublayer: words[1] == "subLayers",
                        });
                    } else if let [_, "def" | "over" | "class"] | ["def" | "over" | "class", _] =
                        words
                    {
                        let path = format!("{}/{inside}", within());
                        let kind = if words[0] == "def" { words[1] } else { "" };
                        outline.prims.push((path.clone(), kind.into()));
                        (words, declared) = (["", ""], Some((path, open.len())));
                    }
                }
                '{' | '(' | '[' if open.len() < DEEPEST => {
                    let prim = declared.take_if(|own| first == '{' && own.1 == open.len());
                    open.push(prim.map_or_else(within, |own| own.0));
                }
                '{' | '(' | '[' => {
                    let message = format!("brackets are nested deeper than the limit of {DEEPEST}");
                    return Err(file.line(line).error(message).help("close them, or flatten it"));
                }
                '}' | ')' | ']' => drop(open.pop().ok_or_else(|| broken(line))?),
                '=' if words[1] != "subLayers" => words = ["", ""],
                _ if is_word(first) => {
                    length = rest.find(|letter| !is_word(letter)).unwrap_or(rest.len());
                    words = [words[1], &rest[..length]];
                }
                _ => {}
            }
            line += rest[..length].matches('\n').count();
            rest = &rest[length..];
        }
        if open.is_empty() { Ok(outline) } else { Err(broken(line)) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_strings_and_metadata_hide_no_prims_and_make_none() {
        let text = r#"#usda 1.0
            ( subLayers = [@./a.usda@ , @b.usda@] doc = """def Material "no" { @x@ """ )
            def Scope "Looks" ( customData = { string def = "}" } ) { # def "no" {
                def Material "Wool" { asset inputs:file = @@@c@d.png@@@ /* } */ }
                over 'Silk' { token a.connect = </Looks/Wool.outputs:b> }
            }"#;
        let outline = Outline::of(text, &Place::named("look")).unwrap();
        let prims = Vec::from_iter(outline.prims.iter().map(|own| (&*own.0, &*own.1)));
        assert_eq!(prims, [("/Looks", "Scope"), ("/Looks/Wool", "Material"), ("/Looks/Silk", "")]);
        let assets = Vec::from_iter(outline.assets.iter().map(|own| (&*own.path, own.is_sublayer)));
        assert_eq!(assets, [("./a.usda", true), ("b.usda", true), ("c@d.png", false)]);
        for length in text.find("def Scope").unwrap() + 20..text.len() {
            let is_between = text[..length].trim_end().ends_with("} )");
            assert_eq!(Outline::of(&text[..length], &Place::named("look")).is_ok(), is_between);
        }
    }
}
