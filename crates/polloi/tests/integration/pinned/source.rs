//! The public items and the stored types, read from the source.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use quote::ToTokens;
use syn::{Attribute, Fields, ImplItem, Item, TraitItem, UseTree, Visibility};

/// The names of the standard library that the public items may use.
const STANDARD: &str = "AsRef Box ControlFlow Default Display Error From FromStr Into Item Iterator \
    Option Path PathBuf Range RangeInclusive Self Send String T COUNT Vec";

/// The items at the top of each file of a crate, but its tests.
fn items(package: &str) -> Vec<Item> {
    fn add(path: &Path, all: &mut Vec<Item>) {
        if path.is_dir() {
            let within = path.read_dir().unwrap().map(|own| own.unwrap().path());
            let is_test =
                |own: &Path| own.file_stem().unwrap().to_string_lossy().ends_with("tests");
            BTreeSet::from_iter(within.filter(|own| !is_test(own)))
                .iter()
                .for_each(|own| add(own, all));
        } else if path.extension().is_some_and(|suffix| suffix == "rs") {
            all.extend(syn::parse_file(&std::fs::read_to_string(path).unwrap()).unwrap().items);
        }
    }
    let mut all = Vec::new();
    add(&Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../{package}/src")), &mut all);
    all
}

/// Code on one line, spaced about as it is written.
fn text(code: &impl ToTokens) -> String {
    let mut text = code.to_token_stream().to_string();
    for sign in ["::", "<", "&"] {
        text = text.replace(&format!("{sign} "), sign);
    }
    for sign in ["::", "<", ">", ",", ":", ";"] {
        text = text.replace(&format!(" {sign}"), sign);
    }
    text.replace(" (", "(").replace("->(", "-> (").replace(":(", ": (").replace(",)", ")")
}

fn has(attributes: &[Attribute], words: &str) -> bool {
    let is_comment = |own: &&Attribute| matches!(own.meta, syn::Meta::NameValue(_));
    attributes.iter().filter(|own| !is_comment(own)).any(|own| text(&own.meta).contains(words))
}

fn is_public(visibility: &Visibility, attributes: &[Attribute]) -> bool {
    matches!(visibility, Visibility::Public(_)) && !has(attributes, "doc(hidden)")
}

fn capitalised(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|own: char| !own.is_alphanumeric() && own != '_');
    words.filter(|word| word.starts_with(char::is_uppercase))
}

fn field(field: &syn::Field) -> String {
    field.ident.as_ref().map_or(String::new(), |name| format!("{name}: ")) + &text(&field.ty)
}

/// Without the modules of its types, which may move.
fn unqualified(line: &str) -> String {
    let mut parts = Vec::from_iter(line.split("::"));
    let last = parts.pop().unwrap();
    let is_of_a_module = |own: char| own.is_lowercase() || own == '_';
    String::from_iter(parts.iter().map(|own| own.trim_end_matches(is_of_a_module))) + last
}

/// The fields that serde writes.
fn written(fields: &Fields) -> impl Iterator<Item = &syn::Field> {
    fields.iter().filter(|own| !has(&own.attrs, "serde(skip)"))
}

fn list<'a>(fields: impl Iterator<Item = &'a syn::Field>) -> String {
    Vec::from_iter(fields.map(field)).join(", ")
}

/// Each name that `pub use` gives, with the first step of its path and its name there.
fn exports(items: &[Item]) -> Vec<(String, String, String)> {
    fn names(tree: &UseTree) -> Vec<(String, String)> {
        match tree {
            UseTree::Path(own) => names(&own.tree),
            UseTree::Name(own) => vec![(own.ident.to_string(), own.ident.to_string())],
            UseTree::Rename(own) => vec![(own.rename.to_string(), own.ident.to_string())],
            UseTree::Group(own) => own.items.iter().flat_map(names).collect(),
            UseTree::Glob(_) => panic!("name what is public"),
        }
    }
    let mut all = Vec::new();
    for item in items {
        if let Item::Use(syn::ItemUse { vis, attrs, tree: UseTree::Path(path), .. }) = item
            && is_public(vis, attrs)
        {
            let from = path.ident.to_string();
            all.extend(names(&path.tree).into_iter().map(|own| (own.0, from.clone(), own.1)));
        }
    }
    all
}

/// What is public of an item, if it is the one with this name or implements it.
fn members(item: &Item, name: &str) -> Vec<String> {
    let derived = |attributes: &[Attribute]| {
        let lists = attributes.iter().filter(|own| own.path().is_ident("derive")).map(text);
        let lists = String::from_iter(lists);
        let traits = capitalised(&lists).filter(|own| !own.to_lowercase().contains("serialize"));
        Vec::from_iter(traits.map(|own| format!("derives {own}")))
    };
    let cannot_grow = format!("`{name}` needs `#[non_exhaustive]`, to gain members later");
    match item {
        Item::Fn(own) if own.sig.ident == name && is_public(&own.vis, &own.attrs) => {
            vec![text(&own.sig)]
        }
        Item::Type(own) if own.ident == name && is_public(&own.vis, &own.attrs) => {
            vec![format!("type{} = {}", text(&own.generics), text(&own.ty))]
        }
        Item::Struct(own) if own.ident == name && is_public(&own.vis, &own.attrs) => {
            let fields =
                Vec::from_iter(own.fields.iter().filter(|own| is_public(&own.vis, &own.attrs)));
            assert!(fields.is_empty() || has(&own.attrs, "non_exhaustive"), "{cannot_grow}");
            let opening = [format!("struct{}", text(&own.generics))];
            opening
                .into_iter()
                .chain(derived(&own.attrs))
                .chain(fields.into_iter().map(field))
                .collect()
        }
        Item::Enum(own) if own.ident == name && is_public(&own.vis, &own.attrs) => {
            assert!(has(&own.attrs, "non_exhaustive"), "{cannot_grow}");
            let variant =
                |own: &syn::Variant| format!("variant {}({})", own.ident, list(own.fields.iter()));
            derived(&own.attrs).into_iter().chain(own.variants.iter().map(variant)).collect()
        }
        Item::Trait(own) if own.ident == name => {
            let methods = own.items.iter().map(|item| match item {
                TraitItem::Fn(method) if method.default.is_some() => text(&method.sig),
                _ => panic!("a member of `{name}` with no default would break what implements it"),
            });
            [format!("trait [{}]", text(&own.supertraits))].into_iter().chain(methods).collect()
        }
        Item::Impl(own) if capitalised(&text(&own.self_ty)).next() == Some(name) => {
            if let Some((_, path, _)) = &own.trait_ {
                return vec![format!("implements {}", text(path))];
            }
            let member = |item: &ImplItem| match item {
                ImplItem::Fn(own) if is_public(&own.vis, &own.attrs) => Some(text(&own.sig)),
                ImplItem::Const(own) if is_public(&own.vis, &own.attrs) => {
                    Some(format!("const {}: {}", own.ident, text(&own.ty)))
                }
                _ => None,
            };
            own.items.iter().filter_map(member).collect()
        }
        _ => Vec::new(),
    }
}

/// Every public member of the `polloi` crate. It fails on one that cannot grow, or that names a type
/// which programs cannot.
pub fn library() -> BTreeSet<String> {
    let mut crates = BTreeMap::from([("polloi".to_owned(), items("polloi"))]);
    let mut homes = BTreeMap::new();
    for (name, from, original) in exports(&crates["polloi"]) {
        if from.starts_with("polloi_") {
            homes.insert(name, (from.replace('_', "-"), original));
        } else {
            homes.entry(name).or_insert(("polloi".into(), original));
        }
    }
    let mut lines = BTreeSet::new();
    for (name, (package, original)) in &homes {
        let all = crates.entry(package.clone()).or_insert_with(|| items(package));
        let members = Vec::from_iter(all.iter().flat_map(|item| members(item, original)));
        assert!(!members.is_empty(), "`{name}` was not found in {package}");
        for member in members {
            let types = match member.split_once(' ') {
                Some(("derives", _)) => "",
                Some(("variant" | "const", rest)) => rest.trim_start_matches(char::is_alphanumeric),
                _ => &member,
            };
            let is_known =
                |word| homes.contains_key(word) || STANDARD.split(' ').any(|own| own == word);
            let leaks = types.contains("polloi_") || !capitalised(types).all(is_known);
            assert!(!leaks, "`{name}` shows an internal type in `{member}`");
            lines.insert(format!("{name}: {}", unqualified(&member)));
        }
    }
    lines
}

/// The keys of `polloi explain --json`, of which no one step has all.
pub fn explanation() -> Vec<String> {
    let source = include_str!("../../../../polloi-sim/src/explain/explanation.rs");
    let mut lines = Vec::new();
    for item in syn::parse_file(source).unwrap().items {
        let Item::Struct(own) = item else { continue };
        for member in &own.fields {
            let options = member.attrs.iter().filter(|own| own.path().is_ident("serde"));
            let options = String::from_iter(options.map(|own| format!(" {}", text(&own.meta))));
            let name = member.ident.as_ref().unwrap();
            lines.push(format!("explain {}.{name}{options}", own.ident));
        }
    }
    lines
}

/// The sections of a cache's shot, and each type that they or its other records reach. The bytes
/// have no names, so a struct is one line, which any change of its fields breaks.
pub fn stored() -> BTreeSet<String> {
    let (mut lines, mut layouts) = (BTreeSet::new(), BTreeMap::<String, Vec<String>>::new());
    for package in ["polloi-cache", "polloi-motion", "polloi-nav", "polloi-shot"] {
        for item in items(package) {
            match item {
                Item::Struct(own) if own.ident == "Shot" && package == "polloi-shot" => {
                    lines.extend(own.fields.iter().map(|own| format!("Shot.{}", field(own))));
                }
                Item::Struct(own) if has(&own.attrs, "Deserialize") => {
                    let stand_in = own.attrs.iter().find(|own| own.path().is_ident("serde"));
                    let body = stand_in.map_or(list(written(&own.fields)), |own| text(&own.meta));
                    let line = format!("{} {{ {body} }}", own.ident);
                    layouts.entry(own.ident.to_string()).or_default().push(line);
                }
                Item::Enum(own) if has(&own.attrs, "Deserialize") => {
                    let variants = own.variants.iter().enumerate().map(|(at, variant)| {
                        let body = list(written(&variant.fields));
                        format!("{} {at} = {}({body})", own.ident, variant.ident)
                    });
                    layouts.entry(own.ident.to_string()).or_default().extend(variants);
                }
                _ => {}
            }
        }
    }
    let mut unread = Vec::from_iter(lines.iter().cloned());
    unread.push("ActionClip Physique Contents Change Hit".into());
    while let Some(line) = unread.pop() {
        for layout in capitalised(&line).filter_map(|word| layouts.remove(word)).flatten() {
            lines.insert(layout.clone());
            unread.push(layout);
        }
    }
    lines.iter().map(|line| unqualified(line)).collect()
}
