//! C++17.

use mexer_lang::Int;

use super::code::{
    Binding, Code, commas, elements, folded, needs_type, quoted, support_name, symbol,
};
use super::{Dialect, Printed, Target, Width, support};
use crate::ir::{Entry, Function, Node, Op, Over, Program, Stmt, Term, Ty};

pub const TARGET: Target = Target {
    name: "C++",
    flags: &["cpp", "c++"],
    comment: "//",
    sign: "\nnamespace game {",
    unlimited_integers: false,
    step_nanos: 2,
    reserved: RESERVED,
    support: concat!(include_str!("../support/library.hpp"), include_str!("../support/parts.hpp")),
    print: file,
};

/// Keywords, macros in lower case, and the library's names that the printed code uses.
const RESERVED: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch \
    char char8_t char16_t char32_t class co_await co_return co_yield compl concept const \
    const_cast consteval constexpr constinit continue decltype default delete do double \
    dynamic_cast else enum explicit export extern false float for friend goto if inline int long \
    mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public \
    register reinterpret_cast requires return short signed sizeof static static_assert static_cast \
    struct switch template this thread_local throw true try typedef typeid typename typeof union \
    unsigned using virtual void volatile wchar_t while xor xor_eq \
    alloca errno i386 linux math_errhandling offsetof sched_priority stderr stdin stdout unix \
    answers game get main make_tuple max min move size_t std string tie tuple u32string vector";

fn file(program: &Program, width: Width) -> Result<Printed, String> {
    let unicode = program.unicode;
    let cpp = Cpp { width, unicode, prefix: "" };
    let mut parts = Vec::new();
    for (name, value) in &program.constants {
        parts.push(format!("const {};\n", cpp.declare(name, value, false)));
    }
    for (_, function) in program.recursive().filter(|(lead, _)| *lead > 0) {
        parts.push(format!("{};\n", cpp.signature(function)));
    }
    parts.extend(program.functions.iter().map(|function| super::function(&cpp, function)));
    let outside = Cpp { prefix: "game::", ..cpp };
    let main = program.main.iter().map(|main| {
        let last = Some("return finish(answers)");
        format!("\n{}", super::body(&outside, "int main()", &["string answers".into()], main, last))
    });
    let main: String = main.collect();
    let code = format!("namespace game {{\n\n{}\n}}  // namespace game\n{main}", parts.join("\n"));
    let products_fit = width.is_wide() || !program.large_primes;
    let tags = [
        width.tag(),
        if unicode { "unicode" } else { "ascii" },
        if products_fit { "products_fit" } else { "products_overflow" },
    ];
    let support = support::select(TARGET.support, &tags, &format!("std {code}"));
    let needs = support.contains("__int128").then_some("g++ or clang for 64 bits, for `__int128`");
    if program.main.is_some() {
        return Ok(Printed { code: support + &code, needs });
    }
    // Inside another program, the support code must take none of its names.
    let (includes, support) = support.split_once("using namespace std;\n").unwrap_or_default();
    let open = "namespace game {\n";
    let code = code.replacen(
        &format!("{open}\n"),
        &format!("{includes}\n{open}using namespace std;\n{support}"),
        1,
    );
    Ok(Printed { code, needs })
}

#[derive(Clone, Copy)]
struct Cpp {
    width: Width,
    unicode: bool,
    /// What comes before the name of one of the program's functions or constants.
    prefix: &'static str,
}

fn literal(text: &str, quote: char) -> String {
    let escape = |c: u32| if c < 0xa0 { format!("\\{c:03o}") } else { format!("\\U{c:08x}") };
    // Two question marks could open a trigraph.
    let text = quoted(text, quote, escape);
    if text.contains("??") { text.replace('?', "\\?") } else { text }
}

fn entry_type(entry: Entry) -> &'static str {
    match entry {
        Entry::U8 => "unsigned char",
        Entry::U16 => "unsigned short",
        Entry::U32 => "unsigned",
        Entry::I32 => "int",
        Entry::I64 => "long long",
        Entry::Int => "Int",
    }
}

impl Cpp {
    /// `value` as an element of `list`.
    fn item(self, list: &Ty, value: &Term) -> String {
        match list.entry() {
            Some(entry) if self.width.is_wide() && entry != Entry::Int => {
                format!("Int({}).n", self.value(value))
            }
            _ => self.value(value),
        }
    }

    fn ty(self, ty: &Ty) -> String {
        match ty {
            Ty::Int => "Int".into(),
            Ty::Bool => "bool".into(),
            Ty::Letter => if self.unicode { "char32_t" } else { "char" }.into(),
            Ty::Text => if self.unicode { "u32string" } else { "string" }.into(),
            Ty::List(item) | Ty::Stack(item) => format!("vector<{}>", self.ty(item)),
            Ty::Table(entry) | Ty::Memo(entry) => format!("vector<{}>", entry_type(*entry)),
            Ty::Paths => "Paths".into(),
            Ty::Output => "string".into(),
            Ty::Tuple(items) => format!("tuple<{}>", commas(items.iter().map(|ty| self.ty(ty)))),
            Ty::Map(key) => format!("Map<{}>", self.ty(key)),
        }
    }

    fn variable(self, name: &str, ty: &Ty) -> String {
        match ty {
            _ if ty.is_shared() => format!("{}& {name}", self.ty(ty)),
            _ if ty.is_scalar() => format!("{} {name}", self.ty(ty)),
            _ => format!("const {}& {name}", self.ty(ty)),
        }
    }

    fn text(self, text: &str, quote: char) -> String {
        format!("{}{}", if self.unicode { "U" } else { "" }, literal(text, quote))
    }

    fn number(self, n: &Int) -> Code {
        match n.bits() {
            ..=63 => Code::number(n.to_string()),
            // C++ has no longer literal, and a search may compare with this one at each move.
            64..=124 => {
                let (sign, n) = (if n.is_negative() { "-" } else { "" }, n.abs());
                let (high, unit) = (n.shift_right(62), Int::ONE.shift_left(62));
                Code::atom(format!(
                    "(Int({sign}{high}) * {unit} + {sign}{})",
                    &n - &(&high * &unit)
                ))
            }
            _ => Code::atom(format!("parse_int(\"{n}\")")),
        }
    }

    fn values(self, terms: &[Term]) -> Vec<String> {
        terms.iter().map(|term| self.value(term)).collect()
    }

    fn size(self, n: &Term) -> String {
        let value = self.value(n);
        if self.width == Width::Bits64 { value } else { format!("to_size({value})") }
    }

    fn element(self, list: &Term, index: &Term) -> String {
        format!("{}.at({})", self.code(list).tight(), self.size(index))
    }

    fn op(self, op: Op, term: &Term) -> Code {
        let args = || self.values(&term.args);
        match op {
            Op::Min | Op::Max => Code::call(&format!("{}<Int>", support_name(op)), args()),
            Op::Index => {
                let element = self.element(&term.args[0], &term.args[1]);
                // An element of `vector<bool>` is a proxy that may outlive its list.
                let is_cast = term.ty == Ty::Bool || term.args[0].ty.entry().is_some();
                if is_cast {
                    Code::call(&self.ty(&term.ty), [element])
                } else {
                    Code::atom(element)
                }
            }
            Op::Spelt => Code::call(&self.ty(&term.ty), ["1".into(), args().remove(0)]),
            Op::Filled => {
                let size = format!("to_size({})", self.value(&term.args[0]));
                Code::call(&self.ty(&term.ty), [size, self.item(&term.ty, &term.args[1])])
            }
            Op::Take => Code::call("std::move", args()),
            Op::PathsOf => Code::call("Paths", args()),
            Op::Ord => Code::call("Int", args()),
            _ => Code::call(&support_name(op), args()),
        }
    }
}

impl Dialect for Cpp {
    fn code(&self, term: &Term) -> Code {
        let arg = |i: usize| self.code(&term.args[i]);
        let args = || self.values(&term.args);
        match &term.node {
            Node::Int(n) => self.number(n),
            Node::Bool(value) => Code::atom(value.to_string()),
            Node::Letter(c) => Code::atom(self.text(&c.to_string(), '\'')),
            Node::Text(text) => Code::call(&self.ty(&Ty::Text), [self.text(text, '"')]),
            Node::Packed(text) => Code::atom(format!("\n    \"{}\"", folded(text, "\"\n    \""))),
            Node::Var(name) => Code::atom(name),
            Node::Output => Code::atom("answers"),
            Node::Constant(name) => Code::atom(format!("{}{name}", self.prefix)),
            Node::Call(name) => {
                // The namespace keeps the standard library's functions out of the lookup.
                let plain = term.args.iter().all(|arg| arg.ty.is_scalar());
                Code::call(&format!("{}{name}", if plain { self.prefix } else { "game::" }), args())
            }
            // With one element, braces could also mean a copy of it.
            Node::List if term.args.len() == 1 && !term.args[0].ty.is_scalar() => {
                Code::call(&self.ty(&term.ty), ["1".into(), args().remove(0)])
            }
            Node::List | Node::Tuple | Node::EmptyMap => {
                Code::atom(format!("{}{{{}}}", self.ty(&term.ty), elements(args())))
            }
            Node::Get(i) => Code::call(&format!("get<{i}>"), args()),
            Node::Choose => {
                let [condition, a, b] = [0, 1, 2].map(|i| arg(i).at(Binding::Or));
                Code::new(format!("{condition} ? {a} : {b}"), Binding::Choice)
            }
            Node::Not => arg(0).prefixed("!"),
            Node::Neg if super::code::is_untyped(term) => Code::call("-Int", args()),
            Node::Neg => arg(0).prefixed("-"),
            Node::Op(op) => self.op(*op, term),
            Node::And | Node::Or | Node::Arith(_) | Node::Compare(_) => {
                let left = if needs_type(term) { Code::call("Int", [arg(0).text]) } else { arg(0) };
                left.infix(&term.node, symbol(&term.node), arg(1))
            }
        }
    }

    fn place(&self, term: &Term) -> String {
        match &term.args[..] {
            [list, index] => self.element(list, index),
            _ => self.value(term),
        }
    }

    fn declare(&self, name: &str, value: &Term, _: bool) -> String {
        let ty = self.ty(&value.ty);
        match value.node {
            Node::List | Node::EmptyMap if value.args.is_empty() => format!("{ty} {name}"),
            Node::List if value.ty.item().is_scalar() => {
                format!("{ty} {name} = {{{}}}", elements(self.values(&value.args)))
            }
            _ => format!("{ty} {name} = {}", self.value(value)),
        }
    }

    fn borrow(&self, name: &str, place: &Term) -> String {
        format!("{} = {}", self.variable(name, &place.ty), self.value(place))
    }

    fn prologue(&self, function: &Function) -> Vec<String> {
        Vec::from_iter(function.prints().then(|| "string answers".into()))
    }

    fn set_all(&self, targets: &[Term], values: &[Term]) -> String {
        format!(
            "tie({}) = make_tuple({})",
            commas(self.values(targets)),
            commas(self.values(values))
        )
    }

    fn push(&self, list: &Term, item: &Term) -> String {
        format!("{}.push_back({})", self.value(list), self.item(&list.ty, item))
    }

    fn store(&self, map: &Term, key: &Term, value: &Term) -> String {
        match map.ty {
            Ty::Map(_) => {
                format!("{}[{}] = {}", self.value(map), self.value(key), self.value(value))
            }
            _ => format!("{} = {}", self.element(map, key), self.item(&map.ty, value)),
        }
    }

    fn fail(&self, reason: &str) -> String {
        format!("fail({})", literal(reason, '"'))
    }

    fn print(&self, text: &str) -> String {
        format!("answers += {}", literal(text, '"'))
    }

    fn write(&self, value: &Term) -> String {
        let letters = match value.ty {
            Ty::Int => Code::call("digits", [self.value(value)]),
            _ if self.unicode => Code::call("utf8", [self.value(&value.clone().cast(&Ty::Text))]),
            _ => self.code(value),
        };
        format!("answers += {}", letters.text)
    }

    fn guard(&self, keyword: &str, condition: &Term) -> String {
        format!("{keyword} ({})", self.value(condition))
    }

    fn repeat(&self, name: &str, over: &Over) -> String {
        let (from, test, end, step) = match over {
            Over::Range { from, to, inclusive } => {
                (from, if *inclusive { "<=" } else { "<" }, to, "++")
            }
            Over::Down(from, to) => (from, ">=", to, "--"),
            Over::Each(list) => {
                // A loop keeps a temporary alive, but not the temporary that its list is part of.
                let part = matches!(list.node, Node::Get(_) | Node::Op(Op::Index))
                    && list.root().is_none();
                let items = if part {
                    Code::call(&self.ty(&list.ty), [self.value(list)])
                } else {
                    self.code(list)
                };
                return format!("for ({} : {})", self.variable(name, &list.ty.item()), items.text);
            }
        };
        let end = self.code(end).at(Binding::Sum);
        format!("for (Int {name} = {}; {name} {test} {end}; {step}{name})", self.value(from))
    }

    fn signature(&self, function: &Function) -> String {
        let params = function.params.iter().map(|(name, ty)| match ty {
            _ if ty.is_shared() => self.variable(name, ty),
            _ if Stmt::changes(&function.body, name) => format!("{} {name}", self.ty(ty)),
            _ => self.variable(name, ty),
        });
        format!("inline {} {}({})", self.ty(&function.result), function.name, commas(params))
    }
}
