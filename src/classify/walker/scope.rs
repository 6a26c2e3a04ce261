//! The shell's own state: its working directory, its variables and its functions.

use crate::classify::shell::{choices::Choices, word::Word};
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    rc::Rc,
};

/// What holds at one point of the line, whichever way the line came there.
///
/// A scope is copied at every branch, so its maps are shared until one copy changes.
#[derive(Clone, PartialEq)]
pub struct Scope {
    /// Each folder that the shell may be in. None stands for one that cannot be told.
    pub folders: Vec<Option<PathBuf>>,
    /// Whether it may be in more folders than are followed.
    pub has_too_many_folders: bool,
    /// The variables that have the same value on every way here. `@` holds all the arguments.
    variables: Rc<BTreeMap<String, Word>>,
    /// For a variable that is not among those, the values that it has on some way here.
    possible_values: Rc<BTreeMap<String, Choices>>,
    /// The text of each function's body.
    functions: Rc<BTreeMap<String, String>>,
}

impl Scope {
    /// How many folders the shell may be in at one point of the line.
    pub const MAX_FOLDERS: usize = 64;

    /// A shell in this folder, with no variables or functions.
    pub fn in_folder(folder: &Path) -> Self {
        Self {
            folders: vec![Some(folder.to_owned())],
            has_too_many_folders: false,
            variables: Rc::default(),
            possible_values: Rc::default(),
            functions: Rc::default(),
        }
    }

    /// The working directory, if there is just one that it can be.
    pub fn only_folder(&self) -> Option<&Path> {
        match &self.folders[..] {
            [Some(only)] => Some(only),
            _ => None,
        }
    }

    /// Adds to the folders that the shell may be in.
    pub fn add_folders(&mut self, folders: &[Option<PathBuf>]) {
        for folder in folders {
            if !self.folders.contains(folder) {
                self.folders.push(folder.clone());
            }
            if self.folders.len() > Self::MAX_FOLDERS {
                self.forget_folder();
                self.has_too_many_folders = true;
                return;
            }
        }
    }

    /// From here on, the working directory cannot be told.
    pub fn forget_folder(&mut self) {
        self.folders = vec![None];
    }

    /// A variable's value, if the line has settled it.
    pub fn variable(&self, name: &str) -> Option<&Word> {
        self.variables.get(name)
    }

    /// Each variable that the line has settled, with its value.
    pub fn variables(&self) -> impl Iterator<Item = (&String, &Word)> {
        self.variables.iter()
    }

    /// The values that the line may have given to a variable which it has not settled.
    pub fn possible_values(&self, name: &str) -> Choices {
        let mut choices = self.possible_values.get(name).cloned().unwrap_or_default();
        // After `shift`, any argument may stand in any place.
        if is_argument(name)
            && name != "0"
            && let Some(arguments) = self.possible_values.get("@")
        {
            choices.add_all(arguments);
        }
        choices
    }

    /// The scope with only what is certain in it.
    pub fn without_possible_values(&self) -> Self {
        Self {
            possible_values: Rc::default(),
            ..self.clone()
        }
    }

    fn add_possible_values(&mut self, name: &str, choices: &Choices) {
        if !choices.is_empty() && self.possible_values.get(name) != Some(choices) {
            let values = Rc::make_mut(&mut self.possible_values);
            values.entry(name.to_owned()).or_default().add_all(choices);
        }
    }

    /// Stores a value. `Walker::assign` also judges what setting that variable does.
    pub fn set_variable(&mut self, name: &str, value: Word) {
        Rc::make_mut(&mut self.variables).insert(name.to_owned(), value);
        if self.possible_values.contains_key(name) {
            Rc::make_mut(&mut self.possible_values).remove(name);
        }
    }

    /// From here on, the variables with such a name are computed, and may still have their value.
    pub fn unsettle_variables(&mut self, is_unsettled: impl Fn(&str) -> bool) {
        for (name, value) in Rc::clone(&self.variables).iter() {
            if is_unsettled(name) {
                Rc::make_mut(&mut self.variables).remove(name);
                self.add_possible_values(name, &value.as_choices());
            }
        }
    }

    /// After `set` or `shift`, each argument may be any earlier one, or any of `words`.
    pub fn unsettle_arguments(&mut self, words: &[Word]) {
        self.unsettle_variables(is_argument);
        self.add_possible_values("@", &Word::one_of(words).choices);
    }

    fn clear_arguments(&mut self) {
        Rc::make_mut(&mut self.variables).retain(|name, _| !is_argument(name));
        Rc::make_mut(&mut self.possible_values).retain(|name, _| !is_argument(name));
    }

    /// Sets `$@`, `$1` and those after it. With None, they are computed. `$0` is forgotten.
    pub fn set_arguments(&mut self, arguments: Option<&[Word]>) {
        self.clear_arguments();
        let Some(arguments) = arguments else { return };
        for (index, argument) in arguments.iter().enumerate() {
            self.set_variable(&(index + 1).to_string(), argument.clone());
        }
        self.set_variable("@", Word::list(arguments));
    }

    /// Takes back the arguments of a function's caller.
    pub fn restore_arguments(&mut self, caller: &Self) {
        self.clear_arguments();
        for (name, choices) in caller.possible_values.iter() {
            if is_argument(name) {
                self.add_possible_values(name, choices);
            }
        }
        for (name, value) in caller.variables() {
            if is_argument(name) {
                self.set_variable(name, value.clone());
            }
        }
    }

    /// Whether the line has defined a function of this name.
    pub fn has_function(&self, name: &str) -> bool {
        self.functions.contains_key(name)
    }

    /// Stores a function's body.
    pub fn define_function(&mut self, name: &str, body: String) {
        Rc::make_mut(&mut self.functions).insert(name.to_owned(), body);
    }

    /// Removes a function, and returns its body.
    pub fn remove_function(&mut self, name: &str) -> Option<String> {
        if !self.has_function(name) {
            return None;
        }
        Rc::make_mut(&mut self.functions).remove(name)
    }

    /// Keeps what holds whichever of two ways the line went.
    pub fn merge(&mut self, other: &Self) {
        self.has_too_many_folders |= other.has_too_many_folders;
        self.add_folders(&other.folders);
        self.merge_variables(other);
        if !Rc::ptr_eq(&self.functions, &other.functions) {
            Rc::make_mut(&mut self.functions)
                .retain(|name, body| other.functions.get(name) == Some(body));
        }
    }

    fn merge_variables(&mut self, other: &Self) {
        if !Rc::ptr_eq(&self.variables, &other.variables) {
            let ours = Rc::clone(&self.variables);
            let differs = |name: &str| ours.get(name) != other.variable(name);
            self.unsettle_variables(differs);
            for (name, value) in other.variables() {
                if differs(name) {
                    self.add_possible_values(name, &value.as_choices());
                }
            }
        }
        if !Rc::ptr_eq(&self.possible_values, &other.possible_values) {
            for (name, choices) in other.possible_values.iter() {
                self.add_possible_values(name, choices);
            }
        }
    }
}

fn is_argument(name: &str) -> bool {
    name == "@" || name.parse::<u32>().is_ok()
}
