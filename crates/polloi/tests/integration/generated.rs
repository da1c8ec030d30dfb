//! Files that come from the code. `cargo xtask generate` rewrites them.

use std::path::Path;

fn is_current(file: &str, text: &str) -> bool {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(file);
    if std::env::var_os("POLLOI_GENERATE").is_some() {
        std::fs::write(&path, text).unwrap();
    }
    std::fs::read_to_string(path).is_ok_and(|stored| stored == text)
}

#[test]
fn the_settings_reference_is_current() {
    assert!(
        is_current("../../docs/settings.md", &polloi_shot::settings::reference()),
        "run `cargo xtask generate`"
    );
}

#[test]
fn the_python_classes_of_a_shot_are_current() {
    assert!(
        is_current("../../python/polloi/_settings.py", &polloi_shot::settings::python()),
        "run `cargo xtask generate`"
    );
}

#[test]
fn the_language_page_lists_every_sentence() {
    let page = include_str!("../../../../docs/language.md");
    let mut text = page.split_inclusive("\n## Sentences\n").next().unwrap().to_owned();
    for part in polloi_brain::SENTENCES.chunk_by(|a, b| a.part == b.part) {
        text += &format!("\n### {:?}s\n", part[0].part);
        for group in part.chunk_by(|a, b| a.group == b.group) {
            text += &format!("\n| {} | Meaning |\n|---|---|\n", group[0].group);
            for sentence in group {
                text +=
                    &format!("| `{}` | {} |\n", sentence.text, sentence.help.replace('|', "\\|"));
            }
        }
    }
    assert!(is_current("../../docs/language.md", &text), "run `cargo xtask generate`");
}

#[test]
fn the_python_keywords_editor_templates_and_maya_reference_are_current() {
    let mut stale = polloi_maya::generate::files();
    stale.retain(|(file, text)| !is_current(&format!("../../{file}"), text));
    let stale: Vec<String> = stale.into_iter().map(|(file, _)| file).collect();
    assert!(stale.is_empty(), "run `cargo xtask generate` to rewrite {stale:?}");
}

/// So no result changes unnoticed, and every system that runs the tests gives the same.
#[test]
fn simulations_end_in_the_states_that_were_recorded() {
    let (stage, mut lines) = (crate::stored::stage(), String::new());
    for name in ["format-1", "format-1-brains", "format-1-ways", "format-1-falls", "format-1-edits"]
    {
        stage.run(&format!("simulate {name}.toml -o crowd.polloi"));
        let cache = polloi_cache::Cache::open(&stage.path("crowd.polloi")).unwrap();
        let (_, hash) = cache.state_hashes().last().unwrap().unwrap();
        lines += &format!("{hash:016x} {name}.toml\n");
    }
    let help = "if that is meant, run `cargo xtask generate` and say so in the release's notes";
    assert!(
        is_current("tests/fixtures/results.txt", &lines),
        "results have changed: {help}\n{lines}"
    );
}
