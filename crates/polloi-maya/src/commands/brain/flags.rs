//! The flags of `polloiBrain`, and which go together.

use polloi_job::{Error, Result};

use crate::commands::Takes::{Number, Text, Whole};
use crate::commands::table::flag;
use crate::commands::{Call, Flag};

/// The tasks, and then from `text` on their details.
pub(crate) const FLAGS: &[Flag] = &[
    flag("presets", "ps", &[], "Each preset's name and summary."),
    flag(
        "sentences",
        "sn",
        &[],
        "Each sentence's part, group, text and help. With the `part` `name`, the names in the \
         scene and the text.",
    ),
    flag("node", "nd", &[], "The shape that the other tasks would work on."),
    flag(
        "source",
        "so",
        &[],
        "Where the brain is: `none`, `preset`, `file` or `rules`; the preset or the file; the node \
         that it is inherited from, if any; and a summary.",
    ),
    flag("read", "rd", &[], "The brain's text."),
    flag("settings", "sts", &[], "Each setting's name, value, value once reset, and help."),
    flag("setting", "st", &[Text], "Sets one, as `damage = 20` or `hp = 50 to 100`."),
    flag("reset", "rs", &[Text], "Takes this setting or variable out of the node's `variables`."),
    flag(
        "choose",
        "ch",
        &[Text],
        "Uses this preset or file, or `none`. With empty text, it inherits.",
    ),
    flag("apply", "ap", &[], "Makes the text the node's own rules."),
    flag(
        "check",
        "ck",
        &[],
        "Each fault's severity, line, column, start, end, message, fix, and report as `lint` \
         prints it. With a node, names are looked up in its shot.",
    ),
    flag(
        "outline",
        "ol",
        &[],
        "Each part's kind (`state`, `entry`, `rule` or `transition`), state, name or destination, \
         condition, start and end.",
    ),
    flag("load", "ld", &[Text], "This file's text."),
    flag("save", "sv", &[Text], "Writes the text to this `.brain` file. Returns the file."),
    flag("addState", "as", &[Text], "The text with a state of this name, and a cursor."),
    flag("addRule", "ar", &[Text], "The text with a rule of this name, and a cursor."),
    flag("addTransition", "at", &[Text], "The text with a switch to this state, and a cursor."),
    flag("insert", "in", &[Text], "The text with this sentence where it belongs, and a cursor."),
    flag("text", "tx", &[Text], "The text to work on. With none, the node's brain."),
    flag("part", "pt", &[Text], "`condition`, `action`, `value`, `declaration` or `name`."),
    flag("cursor", "cu", &[Whole], "The characters before the cursor. With none, all."),
    flag("state", "sta", &[Text], "Where a rule or a transition goes. With none, in every state."),
    flag("when", "wh", &[Text], "Its condition."),
    flag("then", "th", &[Text], "A rule's action."),
    flag("priority", "pr", &[Whole], "A rule's priority."),
    flag("chance", "cn", &[Number], "In place of `when`, a transition's percentage a second."),
];

/// The details that a task has a use for.
fn details(task: &str) -> &'static [&'static str] {
    match task {
        "apply" | "check" | "outline" | "save" | "addState" => &["text"],
        "sentences" => &["text", "part"],
        "addRule" => &["text", "state", "when", "then", "priority"],
        "addTransition" => &["text", "state", "when", "chance"],
        "insert" => &["text", "part", "cursor"],
        _ => &[],
    }
}

/// The one task that a call gives.
pub(super) fn task(call: &Call) -> Result<&'static str> {
    let mut tasks = FLAGS.iter().map(|flag| flag.long).take_while(|&long| long != "text");
    let task = tasks.find(|task| call.has(task)).ok_or_else(|| {
        Error::new("there is nothing to do").help("give one task, such as `presets` or `check`")
    })?;
    let mut given = call.arguments.flags.iter().map(|flag| flag.0.as_str());
    match given.find(|flag| *flag != task && !details(task).contains(flag)) {
        Some(flag) => {
            Err(Error::new(format!("`{flag}` does not go with `{task}`")).help("leave it out"))
        }
        None => Ok(task),
    }
}

pub(super) fn missing(task: &str, flag: &str) -> Error {
    Error::new(format!("`{task}` needs `{flag}`")).help("give it")
}
