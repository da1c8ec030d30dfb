//! The manual as an mdBook.
//!
//! mdBook serves only `docs/`, and pages also link to the README, the examples and source files.
//! So a preprocessor gives each of those a place in the book, and points the links there.

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, json};

use crate::tools::{Result, program, read, root, run};

const SUMMARY: &str = "docs/SUMMARY.md";

pub fn build() -> Result<()> {
    read(&mut program("mdbook", "--version"))
        .map_err(|error| format!("{error}\ninstall mdBook 0.5, as with `cargo install mdbook`"))?;
    run(&mut program("mdbook", "build"))?;
    println!("\nOpen {}.", root().join("target/book/index.html").display());
    Ok(())
}

/// mdBook first asks whether a renderer is supported, and then sends the book as JSON.
pub fn preprocess() -> Result<()> {
    if std::env::args().nth(2).as_deref() == Some("supports") {
        return Ok(());
    }
    let (_context, mut book): (Value, Value) = serde_json::from_reader(std::io::stdin().lock())?;
    let items = book["items"].as_array_mut().ok_or("the manual needs mdBook 0.5")?;
    let mut sources = BTreeSet::new();
    relocate(items, &mut sources)?;
    items.push(json!({ "PartTitle": "Files that pages link to" }));
    for path in sources {
        let name = path.rsplit('/').next();
        items.push(json!({ "Chapter": {
            "name": name,
            "content": listing(&path)?,
            "path": place(&path),
            "sub_items": [],
            "parent_names": [],
        }}));
    }
    println!("{book}");
    Ok(())
}

/// Moves chapters to their places, and notes the source files that they link to.
fn relocate(items: &mut [Value], sources: &mut BTreeSet<String>) -> Result<()> {
    for chapter in items.iter_mut().filter_map(|item| item.get_mut("Chapter")) {
        if let (Some(path), Some(text)) = (chapter["path"].as_str(), chapter["content"].as_str()) {
            let page = resolve(SUMMARY, &path.replace('\\', "/"));
            chapter["content"] = relink(&page, text, sources).into();
            chapter["path"] = place(&page).into();
        }
        if let Some(inner) = chapter["sub_items"].as_array_mut() {
            relocate(inner, sources)?;
        }
    }
    Ok(())
}

fn relink(page: &str, text: &str, sources: &mut BTreeSet<String>) -> String {
    let up = "../".repeat(place(page).matches('/').count());
    let (mut written, mut in_code) = (String::new(), false);
    for mut line in text.split_inclusive('\n') {
        in_code ^= line.trim_start().starts_with("```");
        while let Some((before, rest)) = line.split_once("](").filter(|_| !in_code) {
            let (link, after) = rest.split_at(rest.find([')', '#']).unwrap_or(0));
            written.extend([before, "]("]);
            if link.is_empty() || link.contains(':') {
                written += link;
            } else {
                let path = resolve(page, link);
                written.extend([up.as_str(), &place(&path)]);
                sources.extend(is_source(&path).then_some(path));
            }
            line = after;
        }
        written += line;
    }
    written
}

/// Where a page's relative link leads, from the repository's root.
fn resolve(page: &str, link: &str) -> String {
    let mut steps: Vec<&str> = page.split('/').collect();
    steps.pop();
    for step in link.split('/') {
        match step {
            ".." => drop(steps.pop()),
            "." | "" => {}
            _ => steps.push(step),
        }
    }
    steps.join("/")
}

fn is_source(path: &str) -> bool {
    !path.starts_with("docs/") && !path.ends_with(".md")
}

/// Where a file of the repository is in the book.
fn place(path: &str) -> String {
    match path {
        SUMMARY => "toc.html".into(),
        _ if is_source(path) => format!("source/{path}.md"),
        _ => path.strip_prefix("docs/").unwrap_or(path).replace("README.md", "index.md"),
    }
}

/// A page that shows a file, or each file of a folder.
fn listing(path: &str) -> Result<String> {
    let whole = root().join(path);
    let mut files = match fs::read_dir(&whole) {
        Ok(entries) => entries.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?,
        Err(_) => vec![whole.clone()],
    };
    files.sort();
    let mut page = format!("# {path}\n");
    for file in files {
        let text =
            fs::read_to_string(&file).map_err(|cause| format!("cannot show {path}: {cause}"))?;
        if file != whole {
            page += &format!("\n## {}\n", file.file_name().unwrap_or_default().display());
        }
        let language = file.extension().unwrap_or("text".as_ref()).display();
        page += &format!("\n````{language}\n{}\n````\n", text.trim_end());
    }
    Ok(page)
}
