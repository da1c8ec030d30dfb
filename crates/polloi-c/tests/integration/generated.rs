//! Makes the header from the source, as rustfmt lays that out. `cargo xtask generate` rewrites it.

use std::path::Path;

/// In the order in which C must see their types.
const SOURCES: [&str; 4] = [
    include_str!("../../src/outcome.rs"),
    include_str!("../../src/simulation.rs"),
    include_str!("../../src/agent.rs"),
    include_str!("../../src/crowd.rs"),
];

const OPENING: &str = r#"/* The C interface of Polloi: see docs/c.md. Made by `cargo xtask generate`.
 *
 * Lengths are in the shot's units and axes, angles are in degrees, and text is UTF-8. Any thread
 * may call any function. No pointer is kept after a call returns.
 *
 * A function that gives a list takes an array with room for `capacity` items, and sets `count` to
 * how many there are. To ask only for the count, pass a null array and a capacity of 0. */

#ifndef POLLOI_H
#define POLLOI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
"#;
const CLOSING: &str = "\n#ifdef __cplusplus\n}\n#endif\n\n#endif\n";

/// C's declaration of a name that has a Rust type.
fn declaration(name: &str, kind: &str) -> String {
    let within = |wrapper: &str| kind.strip_prefix(wrapper)?.strip_suffix(['>', ']']);
    if let Some(item) = within("Out<").or(within("Array<")) {
        return declaration(&format!("*{name}"), item);
    }
    if let Some(count) = within("[f64; ") {
        return format!("double {name}[{count}]");
    }
    let plain = match kind {
        "Text" | "*const c_char" => return format!("const char *{name}"),
        "Triple" => return format!("const double {name}[3]"),
        "bool" => "bool",
        "c_char" => "char",
        "f64" => "double",
        "i32" => "int32_t",
        "u64" => "uint64_t",
        "usize" => "size_t",
        _ if kind.starts_with("Polloi") => kind,
        _ => panic!("C has no type for `{kind}`"),
    };
    format!("{plain} {name}")
}

/// The same from `name: Type`.
fn typed(text: &str) -> String {
    let (name, kind) = text.trim().trim_end_matches(',').split_once(": ").unwrap();
    declaration(name, kind)
}

fn comment(lines: &[&str], indent: &str) -> String {
    format!("{indent}/* {} */\n", lines.join(&format!("\n{indent} * ")))
}

fn function(signature: &str) -> String {
    let (name, rest) = signature.split_once('(').unwrap();
    let (parameters, returned) = rest.split_once(") -> ").unwrap();
    let parameters = Vec::from_iter(parameters.split_terminator(',').map(typed));
    let opening = declaration(name, returned.trim_end_matches(" {"));
    match parameters.join(", ") {
        list if list.is_empty() => format!("{opening}(void);\n"),
        list if opening.len() + list.len() < 97 => format!("{opening}({list});\n"),
        _ => format!("{opening}(\n    {});\n", parameters.join(",\n    ")),
    }
}

/// C's form of the public item that starts on `line`, if any, taking the `rest` of its lines.
fn item<'a>(line: &str, rest: &mut impl Iterator<Item = &'a str>) -> Option<String> {
    let (keyword, line) = line.strip_prefix("pub ")?.split_once(' ')?;
    let line = line.trim_end_matches(';');
    Some(match keyword {
        "type" => format!("typedef {};\n", typed(&line.replace(" =", ":"))),
        "const" => format!("#define {}\n", line.replace(": PolloiStatus =", "")),
        "struct" => {
            let field = |line: &str| match line.trim().strip_prefix("/// ") {
                Some(text) => comment(&[text], "    "),
                None => format!("    {};\n", typed(&line.replace("pub ", ""))),
            };
            let fields = String::from_iter(rest.take_while(|&line| line != "}").map(field));
            format!("typedef struct {line}\n{fields}}} {};\n", line.trim_end_matches(" {"))
        }
        _ => {
            let mut signature = line.strip_prefix("\"C\" fn ").unwrap().to_owned();
            while !signature.ends_with('{') {
                signature += rest.next()?.trim();
            }
            function(&signature)
        }
    })
}

#[test]
fn the_header_is_current() {
    let version = env!("CARGO_PKG_VERSION");
    let mut header = format!("{OPENING}\n#define POLLOI_VERSION \"{version}\"\n");
    let (mut lines, mut said) = (SOURCES.iter().flat_map(|own| own.lines()), Vec::new());
    while let Some(line) = lines.next() {
        if let Some(text) = line.strip_prefix("/// ") {
            said.push(text);
        } else if !line.starts_with("#[") {
            let item = item(line, &mut lines);
            header.extend(item.map(|item| format!("\n{}{item}", comment(&said, ""))));
            said.clear();
        }
    }
    header += CLOSING;
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("include/polloi.h");
    if std::env::var_os("POLLOI_GENERATE").is_some() {
        std::fs::write(&path, &header).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == header, "run `cargo xtask generate`");
}
