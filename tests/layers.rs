//! The shape of the source: layers use only those below them, and no two files import each other.
#![allow(clippy::unwrap_used, clippy::indexing_slicing, clippy::panic)]

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

/// From the top down. Folders that share a row do not use each other.
const LAYERS: [&[&str]; 11] = [
    &["cli"],
    &["hook", "http", "mcp"],
    &["supervise"],
    &["present"],
    &["client"],
    &["request"],
    &["ops"],
    &["ledger"],
    &["host"],
    &["decide", "classify"],
    &["model"],
];

/// A module's path from the crate's root, such as `ops::runs`.
type Module = Vec<String>;

/// Each module's code, without comments, strings or tests.
fn modules() -> BTreeMap<Module, String> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut modules = BTreeMap::new();
    for entry in walkdir::WalkDir::new(&source).min_depth(2) {
        let path = entry.unwrap().into_path();
        let name = path.strip_prefix(&source).unwrap().to_str().unwrap();
        let Some(name) = name
            .strip_suffix(".rs")
            .filter(|name| !name.contains("test"))
        else {
            continue;
        };
        let module = name
            .trim_end_matches("/mod")
            .split('/')
            .map(str::to_owned)
            .collect();
        modules.insert(module, code_of(&fs::read_to_string(&path).unwrap()));
    }
    modules
}

fn code_of(text: &str) -> String {
    let before_tests = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let lines = before_tests
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"));
    lines.collect::<Vec<_>>().join("\n")
}

/// Words, `::`, and single marks.
fn tokens(code: &str) -> Vec<String> {
    let mut spaced = String::new();
    for c in code.replace("::", "\0").chars() {
        match c {
            '\0' => spaced += " :: ",
            _ if c.is_alphanumeric() || c == '_' => spaced.push(c),
            _ => spaced.extend([' ', c, ' ']),
        }
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

/// Reads `a::{b, c::d}` from the front of `tokens`, as the paths `a::b` and `a::c::d`.
fn read_paths(tokens: &mut &[String]) -> Vec<Vec<String>> {
    let first = tokens.split_off_first().unwrap().clone();
    if first == "{" {
        let mut paths = Vec::new();
        while tokens[0] != "}" {
            paths.extend(read_paths(tokens));
            while tokens[0] != "," && tokens[0] != "}" {
                tokens.split_off_first();
            }
            if tokens[0] == "," {
                tokens.split_off_first();
            }
        }
        tokens.split_off_first();
        return paths;
    }
    if tokens.first().is_none_or(|next| next != "::") || tokens[1] == "<" {
        return vec![vec![first]];
    }
    tokens.split_off_first();
    read_paths(tokens)
        .into_iter()
        .map(|rest| [vec![first.clone()], rest].concat())
        .collect()
}

/// Every path that a module names in this crate, from the root. A re-export is listed apart.
fn paths_in(
    module: &Module,
    code: &str,
    modules: &BTreeMap<Module, String>,
) -> (Vec<Module>, Vec<Module>) {
    let (tokens, mut used, mut exported) = (tokens(code), Vec::new(), Vec::new());
    let mut rest = &tokens[..];
    while rest.len() > 1 {
        let before = &tokens[..tokens.len() - rest.len()];
        let is_child = modules.contains_key(&[&module[..], &rest[..1]].concat());
        let is_ours = is_child || ["crate", "super", "self"].contains(&&*rest[0]);
        if !is_ours || rest[1] != "::" || before.last().is_some_and(|last| last == "::") {
            rest = &rest[1..];
            continue;
        }
        let is_export = before.ends_with(&["pub".into(), "use".into()])
            || before.ends_with(&[")".into(), "use".into()]);
        let paths = read_paths(&mut rest)
            .into_iter()
            .map(|path| from_root(module, path));
        if is_export {
            exported.extend(paths)
        } else {
            used.extend(paths)
        }
    }
    (used, exported)
}

fn from_root(module: &Module, path: Vec<String>) -> Module {
    let mut whole = module.clone();
    for name in path {
        match &*name {
            "crate" => whole.clear(),
            "super" => whole.truncate(whole.len() - 1),
            "self" => {}
            _ => whole.push(name),
        }
    }
    whole
}

/// For each module, the modules that define what it names. A re-export is followed to its source.
fn imports() -> BTreeMap<Module, BTreeSet<Module>> {
    let modules = modules();
    let paths: BTreeMap<_, _> = modules
        .iter()
        .map(|(module, code)| (module, paths_in(module, code, &modules)))
        .collect();
    let defining = |path: &Module| {
        let mut path = path;
        loop {
            let length = (1..=path.len()).rfind(|length| modules.contains_key(&path[..*length]))?;
            let module = path[..length].to_vec();
            match paths[&module]
                .1
                .iter()
                .find(|exported| exported.last() == path.get(length) && *exported != path)
            {
                Some(source) => path = source,
                None => return Some(module),
            }
        }
    };
    let of = |module: &Module| {
        paths[module]
            .0
            .iter()
            .filter_map(defining)
            .filter(|other| other != module)
            .collect()
    };
    modules
        .keys()
        .map(|module| (module.clone(), of(module)))
        .collect()
}

#[test]
fn a_layer_uses_only_those_below_it() {
    let row = |module: &Module| {
        let row = LAYERS.iter().position(|row| row.contains(&&*module[0]));
        row.unwrap_or_else(|| panic!("{} is in no layer", module[0]))
    };
    let imports = imports();
    let (verdict, gate) = (
        ["decide", "verdict"].map(String::from),
        ["decide", "gate"].map(String::from),
    );
    assert!(
        imports[&verdict[..]].contains(&gate[..]),
        "the imports were not read"
    );
    let mut upward = Vec::new();
    for (module, used) in &imports {
        for other in used
            .iter()
            .filter(|other| other[0] != module[0] && row(other) <= row(module))
        {
            upward.push(format!("{} uses {}", module.join("::"), other.join("::")));
        }
    }
    assert!(upward.is_empty(), "{upward:#?}");
}

#[test]
fn no_two_files_import_each_other() {
    let imports = imports();
    let mut pairs = Vec::new();
    for (module, used) in &imports {
        for other in used
            .iter()
            .filter(|other| module < *other && imports[*other].contains(module))
        {
            pairs.push(format!("{} and {}", module.join("::"), other.join("::")));
        }
    }
    assert!(pairs.is_empty(), "{pairs:#?}");
}

#[test]
fn no_import_is_a_glob() {
    let modules = modules();
    let globbing = modules.iter().filter(|(_, code)| {
        let tokens = tokens(code);
        tokens
            .windows(2)
            .any(|pair| pair[0] == "::" && pair[1] == "*")
    });
    let names: Vec<_> = globbing.map(|(module, _)| module.join("::")).collect();
    assert!(names.is_empty(), "{names:#?}");
}

#[test]
fn the_core_is_pure_and_only_the_ledger_knows_sql() {
    let mut faults = Vec::new();
    for (module, code) in modules() {
        let is_core = ["model", "decide", "classify"].contains(&&*module[0]);
        let impure = ["std::fs", "std::env", "std::process", "std::net", "::now()"];
        if is_core && impure.iter().any(|word| code.contains(word)) {
            faults.push(format!("{} touches the machine", module.join("::")));
        }
        if module[0] != "ledger" && code.contains("rusqlite") {
            faults.push(format!("{} knows SQLite", module.join("::")));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
