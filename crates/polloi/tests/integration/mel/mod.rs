//! The scripts in `mel/`, which cannot be run without Maya.

mod calls;
mod check;
mod commands;

use std::path::{Path, PathBuf};

use polloi_maya::nodes;

fn listed(folder: &str) -> impl Iterator<Item = PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder);
    folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_file())
}

fn scripts() -> Vec<(String, String)> {
    let name = |path: &Path| path.file_stem().unwrap().to_str().unwrap().to_owned();
    listed("mel").map(|path| (name(&path), std::fs::read_to_string(path).unwrap())).collect()
}

fn icons() -> Vec<String> {
    listed("mel/icons").map(|path| path.file_name().unwrap().to_str().unwrap().into()).collect()
}

#[test]
fn every_script_passes_the_check() {
    let faults = check::faults(&scripts(), &icons());
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn maya_finds_a_procedure_in_each_file_by_its_name() {
    let scripts = scripts();
    for (name, text) in &scripts {
        let defines =
            |line: &str| line.starts_with("global proc") && line.contains(&format!(" {name}("));
        assert!(text.lines().any(defines), "{name}.mel");
    }
    let templates = nodes::all().map(|kind| format!("AE{}Template", kind.name));
    for wanted in templates.into_iter().chain(["polloiLoadUI".into(), "polloiUnloadUI".into()]) {
        assert!(scripts.iter().any(|own| own.0 == wanted), "{wanted}.mel");
    }
}

#[test]
fn the_menu_creates_each_type_of_node_and_every_icon_is_used() {
    let menu = scripts().into_iter().find(|own| own.0 == "polloiLoadUI").unwrap().1;
    let words = menu.split("polloiCreateNode \\\"").skip(1).map(|rest| rest.split('\\').next());
    let mut words: Vec<&str> = words.flatten().chain(["cache"]).collect();
    let mut wanted = Vec::from_iter(nodes::creatable().map(|kind| kind.word));
    words.sort_unstable();
    wanted.sort_unstable();
    assert_eq!(words, wanted);
    for icon in icons() {
        assert!(menu.contains(&icon), "{icon}");
    }
}

#[test]
fn the_check_finds_each_kind_of_fault() {
    let samples = [
        ("if (1 { print 1; }", "expected"),
        ("print $unset;", "unresolved variable"),
        ("print \"\u{e9}\";", "ASCII"),
        ("button -lable \"Go\";", "unknown flag"),
        ("buton -label \"Go\";", "`buton` is no command"),
        ("if (1) { int $count = 1 + size(`lss`); }", "`lss` is no command"),
        ("polloiBaek;", "`polloiBaek` is no command"),
        ("polloiBake -lodPixel 1;", "unknown flag"),
        ("polloiBake -frames 1 -keep;", "expects 2"),
        ("polloiRequire(1);", "takes 0 arguments"),
        ("polloiWindowCheck();", "nor a procedure that Maya would find"),
        ("source \"polloiWindow.mel\";\nbuild();", "nor a procedure that Maya would find"),
        ("source \"polloiWindows.mel\";", "no such script"),
        ("global proc polloiWindow() {}", "defined twice"),
        ("eval \"ls\";", "cannot be checked"),
        ("button -command \"polloiWindo\";", "callback `polloiWindo`"),
        ("proc own() {}\nbutton -command \"own\";", "callback `own`"),
        ("button -command \"polloiCreateNode\";", "takes 1 arguments"),
        ("button -command \"polloiRequire; polloiWindow\";", "not a single"),
        ("string $name = \"a\"; button -command (\"polloiCreateNode \" + $name);", "not a single"),
        ("button -command (polloiCallback(\"polloiGone\", \"a\"));", "callback `polloiGone`"),
        (
            "proc add(string $command) { button -command $command; }\nadd(\"gone\");",
            "callback `gone`",
        ),
        ("scriptJob -event \"Undo\" \"polloiGone\";", "callback `polloiGone`"),
        ("evalDeferred \"polloiGone\";", "callback `polloiGone`"),
        ("editorTemplate -callCustom \"polloiCreateNode\" \"gone\" \"goal\";", "callback `gone`"),
        ("editorTemplate -addControl \"layout\" \"gone\";", "callback `gone`"),
        ("symbolButton -image \"polloiGone.svg\";", "no icon"),
    ];
    let (scripts, icons) = (scripts(), icons());
    for (sample, wanted) in samples {
        let all = [&scripts[..], &[("sample".into(), sample.into())]].concat();
        let faults = check::faults(&all, &icons);
        let is_it = |fault: &String| fault.starts_with("sample.mel:") && fault.contains(wanted);
        assert!(faults.iter().any(is_it), "{sample}\n{faults:#?}");
    }
}
