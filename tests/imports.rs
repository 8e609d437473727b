//! No file imports, directly or through others, a file that imports it.
//!
//! A name counts against the file that defines it, so `mod x;` and `pub use` lead nowhere by themselves.
//! Comments and `#[cfg(test)]` items are ignored. A method call is not seen, for it names no path.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::{Path, PathBuf};

/// The segments of a path such as `crate::game::Board`.
type Name = Vec<String>;

#[derive(Default)]
struct Module {
    file: PathBuf,
    /// What each `use` brings into scope.
    imports: BTreeMap<String, Name>,
    /// Every path in the code, and in each `use` that is no re-export.
    mentions: Vec<Name>,
}

/// The modules of one crate, by their names from `crate` on.
struct Crate<'a> {
    modules: BTreeMap<Name, Module>,
    read: &'a dyn Fn(&Path) -> Option<String>,
}

impl Crate<'_> {
    /// Adds the module made of `tokens`, and those that it declares, whose files are in `folder`.
    fn add<'t>(&mut self, name: Name, file: &Path, folder: &Path, mut tokens: &'t [&'t str]) {
        let (mut module, mut is_public) = (Module { file: file.into(), ..Module::default() }, false);
        while !tokens.is_empty() {
            let follows_pub = std::mem::take(&mut is_public);
            tokens = match tokens {
                ["#", "[", "cfg", "(", "test", ")", "]", rest @ ..] => split_item(rest).1,
                ["pub", "(", "crate" | "super", ")", rest @ ..] | ["pub", rest @ ..] => {
                    is_public = true;
                    rest
                }
                ["mod", child, rest @ ..] => {
                    let (name, folder) = ([&name[..], &[child.to_string()]].concat(), folder.join(child));
                    let (body, rest) = split_item(rest);
                    if body == [";"] {
                        let files = [folder.with_extension("rs"), folder.join("mod.rs")];
                        let (file, text) = files.iter().find_map(|it| Some((it, (self.read)(it)?))).expect(child);
                        self.add(name, file, &folder, &tokenize(&text));
                    } else {
                        self.add(name, file, &folder, body);
                    }
                    rest
                }
                ["use", rest @ ..] => {
                    let mut imports = Vec::new();
                    let rest = use_tree(rest, Name::new(), &mut imports);
                    module.mentions.extend(imports.iter().filter(|_| !follows_pub).map(|(_, path)| path.clone()));
                    module.imports.extend(imports);
                    rest
                }
                // A field or a method, whatever else has its name.
                [".", _, rest @ ..] => rest,
                _ => {
                    let mut path = Name::new();
                    let rest = take_path(tokens, &mut path);
                    module.mentions.push(path);
                    rest
                }
            };
        }
        self.modules.insert(name, module);
    }

    /// The module that defines `path`, as seen from `scope`. A module that is only named defines nothing.
    fn definer(&self, scope: &[String], path: &[String]) -> Option<&Module> {
        let ((first, rest), module) = (path.split_first()?, &self.modules[scope]);
        let child = [scope, &path[..1]].concat();
        let import = module.imports.get(first);
        match first.as_str() {
            "crate" => self.definer(&scope[..1], rest),
            "super" => self.definer(&scope[..scope.len() - 1], rest),
            "self" => self.definer(scope, rest),
            // A function may have the name of a module.
            _ if self.modules.contains_key(&child) && (import.is_none() || !rest.is_empty()) => {
                assert!(rest != ["*"], "a glob hides what is imported from {}", child.join("::"));
                self.definer(&child, rest)
            }
            _ => match import.filter(|import| import[0] != *first || self.modules.contains_key(&child)) {
                Some(import) => self.definer(scope, &[import, rest].concat()),
                None => Some(module),
            },
        }
    }
}

/// Words, `::`, `..` and single signs, without comments, strings and characters.
fn tokenize(mut text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let past = |from: usize, end: &str| text[from..].find(end).map_or(text.len(), |at| from + at + end.len());
        let word = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
        let hashes = text[word..].bytes().take_while(|&byte| byte == b'#').count();
        let is_raw = matches!(&text[..word], "r" | "br") && text[word + hashes..].starts_with('"');
        let (length, is_code) = match text.as_bytes() {
            _ if is_raw => (past(word + hashes + 1, &format!("\"{}", "#".repeat(hashes))), false),
            [b'/', b'/', ..] => (past(2, "\n"), false),
            [b'/', b'*', ..] => (past(2, "*/"), false),
            [b'\'', b'\\', ..] => (past(3, "'"), false),
            [b'\'', _, b'\'', ..] => (3, false),
            [b'"', ..] => {
                let mut end = 1;
                while text.as_bytes()[end] != b'"' {
                    end += if text.as_bytes()[end] == b'\\' { 2 } else { 1 };
                }
                (end + 1, false)
            }
            [b':', b':', ..] | [b'.', b'.', ..] => (2, true),
            _ => (word.max(first.len_utf8()), !first.is_whitespace()),
        };
        tokens.extend(is_code.then_some(&text[..length]));
        text = &text[length..];
    }
    tokens
}

/// Splits after the `;` or `}` that ends an item.
fn split_item<'t>(tokens: &'t [&'t str]) -> (&'t [&'t str], &'t [&'t str]) {
    let mut depth = 0;
    let end = tokens.iter().position(|&token| {
        depth += i32::from(matches!(token, "{" | "[" | "(")) - i32::from(matches!(token, "}" | "]" | ")"));
        depth == 0 && matches!(token, ";" | "}")
    });
    tokens.split_at(end.expect("an item ends") + 1)
}

/// Moves the segments of `a::b::c` to `path`, and returns what follows.
fn take_path<'t>(tokens: &'t [&'t str], path: &mut Name) -> &'t [&'t str] {
    path.push(tokens[0].into());
    match &tokens[1..] {
        ["::", rest @ ..] if rest[0] != "{" => take_path(rest, path),
        rest => rest,
    }
}

/// Adds each name and path of `a::{self, b, c as d}` to `imports`, and returns what follows.
fn use_tree<'t>(tokens: &'t [&'t str], mut path: Name, imports: &mut Vec<(String, Name)>) -> &'t [&'t str] {
    let rest = take_path(tokens, &mut path);
    path.pop_if(|last| last == "self");
    let (name, rest) = match rest {
        ["::", list @ ..] => {
            let mut list = list;
            loop {
                match list {
                    ["}", rest @ ..] | [_, "}", rest @ ..] => return rest,
                    _ => list = use_tree(&list[1..], path.clone(), imports),
                }
            }
        }
        ["as", name, rest @ ..] => (name.to_string(), rest),
        _ => (path[path.len() - 1].clone(), rest),
    };
    imports.push((name, path));
    rest
}

/// The shortest circle through each file of the crate whose root is `root`.
fn circles(root: &Path, read: &dyn Fn(&Path) -> Option<String>) -> BTreeSet<String> {
    let mut all = Crate { modules: BTreeMap::new(), read };
    all.add(vec!["crate".into()], root, root.parent().unwrap(), &tokenize(&read(root).expect("the root exists")));
    let mut edges = BTreeMap::<&Path, BTreeSet<&Path>>::new();
    for (name, module) in &all.modules {
        let files = module.mentions.iter().filter_map(|path| Some(all.definer(name, path)?.file.as_path()));
        edges.entry(&module.file).or_default().extend(files.filter(|&file| file != module.file));
    }
    let circle_through = |start: &Path| {
        let (mut trails, mut seen) = (VecDeque::from([vec![start]]), BTreeSet::new());
        loop {
            let mut trail = trails.pop_front()?;
            let next = &edges[trail[trail.len() - 1]];
            if next.contains(start) {
                let least = (0..trail.len()).min_by_key(|&at| trail[at])?;
                trail.rotate_left(least);
                trail.push(trail[0]);
                let files: Vec<_> = trail.iter().map(|file| file.to_string_lossy().replace('\\', "/")).collect();
                return Some(files.join(" -> "));
            }
            trails.extend(next.iter().filter(|&&file| seen.insert(file)).map(|&file| [&trail[..], &[file]].concat()));
        }
    };
    edges.keys().copied().filter_map(circle_through).collect()
}

#[test]
fn no_files_import_each_other() {
    // The published crate leaves the Python package out.
    let python = Path::new("python").exists().then_some("python/src/lib.rs");
    let roots = ["src/lib.rs", "src/bin/tictally/main.rs"].into_iter().chain(python);
    let found: Vec<_> = roots.flat_map(|root| circles(root.as_ref(), &|it| std::fs::read_to_string(it).ok())).collect();
    assert!(found.is_empty(), "these files import each other:\n{}", found.join("\n"));
}

#[test]
fn a_planted_circle_is_found() {
    let circles_with = |planted: &str| {
        let files = [
            ("lib.rs", "mod a; mod low; pub use a::{High, run as start};"),
            ("a/mod.rs", "mod high; pub use high::{High, run}; const LIMIT: u8 = 1;"),
            ("a/high.rs", "use crate::low::{self, Low}; pub struct High(Low); pub fn run() {}"),
            ("low.rs", "pub struct Low;"),
        ];
        let read = |path: &Path| {
            let (name, text) = files.iter().find(|(name, _)| path == Path::new(name))?;
            Some(format!("{} {text}", if *name == "low.rs" { planted } else { "" }))
        };
        Vec::from_iter(circles("lib.rs".as_ref(), &read))
    };
    for planted in [
        "use crate::High;",
        "use super::{a::{High as Tall,}};",
        "fn f() { ('\"', \"\\\"//\", crate::start()); }",
        "use crate::a; fn f() { a::run() }",
        "mod inner { use super::super::High; }",
        "#[cfg(test)] mod tests; pub use crate::High; fn f(_: High) {}",
    ] {
        assert_eq!(circles_with(planted), ["a/high.rs -> low.rs -> a/high.rs"], "{planted}");
    }
    for harmless in [
        "// crate::High\n/* crate::High */",
        "const TEXT: &str = r#\"\" crate::High\"#;",
        "#[cfg(test)] mod tests { use crate::High; }",
        "pub(crate) use crate::High;",
        "use crate::a::LIMIT;",
    ] {
        assert_eq!(circles_with(harmless), [""; 0], "{harmless}");
    }
}
