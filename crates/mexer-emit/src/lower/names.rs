//! Identifiers that are valid, distinct and as close to the user's as the language allows.

use std::collections::HashSet;

/// The names of one function's variables.
#[derive(Default)]
pub struct Locals {
    taken: HashSet<String>,
    /// Those of finished loops. Python keeps them alive, so only another loop may have them.
    retired: HashSet<String>,
}

impl Locals {
    pub fn of(taken: impl IntoIterator<Item = String>) -> Self {
        Self { taken: taken.into_iter().collect(), retired: HashSet::new() }
    }

    pub fn retire(&mut self, name: &str) {
        self.retired.insert(name.into());
    }
}

pub struct Names {
    reserved: Box<dyn Fn(&str) -> bool>,
    globals: HashSet<String>,
    /// The variables of all functions, which a new function must not be hidden by.
    locals: HashSet<String>,
}

impl Names {
    pub fn new(reserved: impl Fn(&str) -> bool + 'static) -> Self {
        Self { reserved: Box::new(reserved), globals: HashSet::new(), locals: HashSet::new() }
    }

    pub fn local(&mut self, locals: &mut Locals, hint: &str) -> String {
        let name = self.first_free(&plain(hint, "v"), |name| !locals.taken.contains(name));
        locals.taken.insert(name.clone());
        self.locals.insert(name.clone());
        name
    }

    /// The variable of a loop.
    pub fn counter(&mut self, locals: &mut Locals, hint: &str) -> String {
        let free = |name: &str| !locals.taken.contains(name) || locals.retired.contains(name);
        let name = self.first_free(&plain(hint, "v"), free);
        locals.retired.remove(&name);
        locals.taken.insert(name.clone());
        self.locals.insert(name.clone());
        name
    }

    pub fn function(&mut self, hint: &str) -> String {
        let name = self.first_free(&plain(hint, "f"), |name| !self.locals.contains(name));
        self.globals.insert(name.clone());
        name
    }

    /// `hint` is in capitals, which no other name is.
    pub fn constant(&mut self, hint: &str) -> String {
        let name = self.first_free(hint, |_| true);
        self.globals.insert(name.clone());
        name
    }

    fn first_free(&self, stem: &str, free: impl Fn(&str) -> bool) -> String {
        let first = if (self.reserved)(stem) { format!("{stem}_") } else { stem.into() };
        let mut candidates = [first].into_iter().chain((2..).map(|n| format!("{stem}{n}")));
        let usable =
            |name: &String| free(name) && !self.globals.contains(name) && !(self.reserved)(name);
        candidates.find(usable).expect("there are endlessly many candidates")
    }
}

/// ASCII words joined by single underscores. Capitals could be macros, so only a lone one stays.
fn plain(name: &str, fallback: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let joined = words.collect::<Vec<_>>().join("_");
    match joined.starts_with(|c: char| c.is_ascii_alphabetic()) {
        true if joined.len() == 1 => joined,
        true => joined.to_ascii_lowercase(),
        false => format!("{fallback}{}", joined.to_ascii_lowercase()),
    }
}
