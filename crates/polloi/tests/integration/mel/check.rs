//! Finds the faults of a set of scripts: those that `maya-mel` reports, and calls, callbacks and
//! icons that lead nowhere.

use maya_mel::ast::{InvokeExpr, InvokeSurface, Item, ProcDef, ShellWord};
use maya_mel::sema::command_schema::CommandRegistry;
use maya_mel::syntax::TextRange;
use maya_mel::{Parse, analyze_with_registry, parse_source};

use super::calls;
use super::commands::{Commands, UNLISTED};

/// Icons that come with Maya.
const MAYA_ICONS: [&str; 1] = ["navButtonBrowse.png"];
/// Commands that run text as code.
const EVALUATORS: [&str; 5] = ["eval", "evalEcho", "evalNoSelectNotify", "python", "system"];

struct Script {
    /// Its file's name, without `.mel`.
    name: String,
    parse: Parse,
}

impl Script {
    fn procedures(&self) -> impl Iterator<Item = (&str, &ProcDef)> {
        self.parse.syntax.items.iter().filter_map(|item| match item {
            Item::Proc(own) => Some((self.parse.source_slice(own.name_range), &**own)),
            Item::Stmt(_) => None,
        })
    }

    fn sources(&self, other: &Script) -> bool {
        self.parse.source_text.lines().any(|line| line == format!("source \"{}.mel\";", other.name))
    }
}

/// A call's name, and its flags and arguments as they are written.
fn spelling<'a>(parse: &'a Parse, call: &InvokeExpr) -> (&'a str, Vec<&'a str>) {
    let word = |word: &ShellWord| match *word {
        ShellWord::Flag { range, .. }
        | ShellWord::NumericLiteral { range, .. }
        | ShellWord::BareWord { range, .. }
        | ShellWord::QuotedString { range, .. }
        | ShellWord::Variable { range, .. }
        | ShellWord::GroupedExpr { range, .. }
        | ShellWord::BraceList { range, .. }
        | ShellWord::VectorLiteral { range, .. }
        | ShellWord::Capture { range, .. } => range,
    };
    let (head, ranges): (_, Vec<TextRange>) = match &call.surface {
        InvokeSurface::Function { head_range, args } => {
            (head_range, args.iter().map(|own| own.range()).collect())
        }
        InvokeSurface::ShellLike { head_range, words, .. } => {
            (head_range, words.iter().map(word).collect())
        }
    };
    (parse.source_slice(*head), ranges.into_iter().map(|own| parse.source_slice(own)).collect())
}

/// The text of a string literal.
fn literal(word: &str) -> Option<String> {
    serde_json::from_str(word).ok()
}

/// A line for each fault of these files, given by name and text, with these icons beside them.
pub fn faults(files: &[(String, String)], icons: &[String]) -> Vec<String> {
    let script =
        |(name, text): &(String, String)| Script { name: name.clone(), parse: parse_source(text) };
    let scripts: Vec<Script> = files.iter().map(script).collect();
    let (commands, mut faults) = (Commands::new(), Vec::new());
    for script in &scripts {
        let check = Check { script, scripts: &scripts, commands: &commands };
        for (offset, fault) in check.faults(icons) {
            let line = script.parse.source_text[..offset].matches('\n').count() + 1;
            faults.push(format!("{}.mel:{line}: {fault}", script.name));
        }
    }
    faults
}

struct Check<'a> {
    script: &'a Script,
    scripts: &'a [Script],
    commands: &'a Commands,
}

impl Check<'_> {
    /// Each with its offset in the text.
    fn faults(&self, icons: &[String]) -> Vec<(usize, String)> {
        let (parse, mut faults) = (&self.script.parse, Vec::new());
        let mut add =
            |range: TextRange, fault: &str| faults.push((range.start().into(), fault.into()));
        parse.lex_errors.iter().for_each(|own| add(own.range, own.message));
        parse.errors.iter().for_each(|own| add(own.range, own.message));
        let analysis = analyze_with_registry(&parse.syntax, parse.source_view(), self.commands);
        analysis.diagnostics.iter().for_each(|own| add(own.range, &own.message));
        for (name, procedure) in self.script.procedures().filter(|own| own.1.is_global) {
            let all = self.scripts.iter().flat_map(Script::procedures);
            if all.filter(|own| own.1.is_global && own.0 == name).count() > 1
                || self.commands.lookup(name).is_some()
            {
                add(procedure.range, &format!("`{name}` is defined twice"));
            }
        }
        for call in calls::of(&parse.syntax) {
            let (name, words) = spelling(parse, call);
            let callbacks = self.callbacks(name, &words).into_iter();
            let found = callbacks.map(|(word, passed)| self.callback(word, passed));
            for fault in found.chain([self.call(name, &words)]).filter_map(Result::err) {
                add(call.range, &fault);
            }
            for icon in words.iter().filter_map(|word| literal(word)) {
                let is_icon =
                    !icon.contains('*') && [".svg", ".png"].iter().any(|end| icon.ends_with(end));
                if is_icon && !icons.contains(&icon) && !MAYA_ICONS.contains(&icon.as_str()) {
                    add(call.range, &format!("there is no icon `{icon}`"));
                }
            }
        }
        if let Some(offset) = parse.source_text.find(|letter: char| !letter.is_ascii()) {
            faults.push((
                offset,
                "Maya reads scripts in the system's encoding: keep to ASCII".into(),
            ));
        }
        faults
    }

    /// Maya finds another file's procedure only if the file has its name, or has been sourced.
    fn procedure(&self, name: &str) -> Option<(&Script, &ProcDef)> {
        self.scripts.iter().find_map(|script| {
            let (_, procedure) = script.procedures().find(|own| own.0 == name)?;
            let is_found = script.name == name || self.script.sources(script);
            (script.name == self.script.name || procedure.is_global && is_found)
                .then_some((script, procedure))
        })
    }

    fn call(&self, name: &str, words: &[&str]) -> Result<(), String> {
        if name == "source" {
            let is_it = |own: &Script| words == [format!("\"{}.mel\"", own.name)];
            return self
                .scripts
                .iter()
                .any(is_it)
                .then_some(())
                .ok_or("there is no such script".into());
        }
        if EVALUATORS.contains(&name) {
            return Err(format!("`{name}` runs code that cannot be checked"));
        }
        let unlisted = UNLISTED.iter().find(|own| own.0 == name).map(|own| own.1);
        match self.procedure(name).map(|own| own.1.params.len()).or(unlisted) {
            Some(wanted) => arguments(name, wanted, words.len()),
            None if self.commands.lookup(name).is_some() => Ok(()),
            None => Err(format!("`{name}` is no command, nor a procedure that Maya would find")),
        }
    }

    /// The words of a call that are code, each with how many arguments Maya adds to it. A
    /// procedure's parameter holds code if it is named `$command`.
    fn callbacks<'w>(&self, name: &str, words: &[&'w str]) -> Vec<(&'w str, usize)> {
        if let Some((script, procedure)) = self.procedure(name) {
            let names =
                procedure.params.iter().map(|own| script.parse.source_slice(own.name_range));
            let code = names.zip(words).filter(|own| own.0.trim_start_matches('$') == "command");
            return code.map(|(_, word)| (*word, 0)).collect();
        }
        if words.contains(&"-query") {
            return Vec::new();
        }
        let mut found = Vec::new();
        for (index, &flag) in words.iter().enumerate().filter(|own| own.1.starts_with('-')) {
            let (offsets, passed): (&[usize], _) = match (name, flag) {
                ("editorTemplate", "-callCustom") => {
                    (&[1, 2], words.len().saturating_sub(index + 3))
                }
                ("editorTemplate", "-addControl") => (&[2], 1),
                ("scriptJob", "-event" | "-connectionChange" | "-attributeChange") => (&[2], 0),
                _ if flag.to_lowercase().contains("command") => (&[1], 0),
                _ => continue,
            };
            found.extend(offsets.iter().filter_map(|at| Some((*words.get(index + at)?, passed))));
        }
        found.extend(words.last().filter(|_| name == "evalDeferred").map(|word| (*word, 0)));
        found
    }

    fn callback(&self, word: &str, passed: usize) -> Result<(), String> {
        if word == "$command" {
            return Ok(());
        }
        let unchecked = || format!("the callback {word} is not a single procedure call");
        let made = word.strip_prefix("(polloiCallback(").filter(|_| word.ends_with("))"));
        let (code, passed) = match made.filter(|rest| !rest.contains('+')) {
            Some(rest) => (rest.split(',').next().and_then(literal), 1),
            None => (literal(word), passed),
        };
        let parse = parse_source(&format!("{};", code.ok_or_else(unchecked)?));
        let ([call], [_], []) =
            (&calls::of(&parse.syntax)[..], &parse.syntax.items[..], &parse.errors[..])
        else {
            return Err(unchecked());
        };
        let (name, words) = spelling(&parse, call);
        match self.procedure(name).filter(|own| own.1.is_global) {
            Some((_, procedure)) => arguments(name, procedure.params.len(), words.len() + passed),
            None => {
                Err(format!("the callback `{name}` is no global procedure that Maya would find"))
            }
        }
    }
}

fn arguments(name: &str, wanted: usize, given: usize) -> Result<(), String> {
    if given == wanted {
        Ok(())
    } else {
        Err(format!("`{name}` takes {wanted} arguments, and has {given}"))
    }
}
