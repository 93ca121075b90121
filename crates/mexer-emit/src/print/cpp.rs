//! C++17.

use mexer_lang::Int;

use super::code::{
    Binding, Code, commas, elements, folded, needs_type, quoted, support_name, symbol,
};
use super::{Dialect, Width, support};
use crate::ir::{Function, Node, Op, Over, Program, Stmt, Term, Ty};

pub const SUPPORT: &str = include_str!("../support/library.hpp");

/// Keywords, macros in lower case, and the library's names that the printed code uses.
pub const RESERVED: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch \
    char char8_t char16_t char32_t class co_await co_return co_yield compl concept const \
    const_cast consteval constexpr constinit continue decltype default delete do double \
    dynamic_cast else enum explicit export extern false float for friend goto if inline int long \
    mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public \
    register reinterpret_cast requires return short signed sizeof static static_assert static_cast \
    struct switch template this thread_local throw true try typedef typeid typename typeof union \
    unsigned using virtual void volatile wchar_t while xor xor_eq \
    alloca errno i386 linux math_errhandling offsetof sched_priority stderr stdin stdout unix \
    cin cout game get ios main max min size_t std string tie u32string vector";

pub fn file(program: &Program, width: Width) -> String {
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
    let prologue = ["ios::sync_with_stdio(false)".into(), "cin.tie(nullptr)".into()];
    let main =
        super::body(&Cpp { prefix: "game::", ..cpp }, "int main()", &prologue, &program.main);
    let code =
        format!("namespace game {{\n\n{}\n}}  // namespace game\n\n{main}", parts.join("\n"));
    let tags = [width.tag(), if unicode { "unicode" } else { "ascii" }];
    let support = support::select(SUPPORT, &tags, &code);
    let words = if let Width::Words(words) = width { words } else { 0 };
    support.replace("WORD_COUNT", &words.to_string()) + &code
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

impl Cpp {
    fn ty(self, ty: &Ty) -> String {
        match ty {
            Ty::Int => "Int".into(),
            Ty::Bool => "bool".into(),
            Ty::Letter => if self.unicode { "char32_t" } else { "char" }.into(),
            Ty::Text => if self.unicode { "u32string" } else { "string" }.into(),
            Ty::List(item) => format!("vector<{}>", self.ty(item)),
            Ty::Tuple(items) => format!("tuple<{}>", commas(items.iter().map(|ty| self.ty(ty)))),
            Ty::Map(key) => format!("map<{}, Int>", self.ty(key)),
        }
    }

    fn variable(self, name: &str, ty: &Ty) -> String {
        match ty {
            Ty::Map(_) => format!("{}& {name}", self.ty(ty)),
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
            _ => Code::atom(format!("parse_int(\"{n}\")")),
        }
    }

    fn values(self, terms: &[Term]) -> Vec<String> {
        terms.iter().map(|term| self.value(term)).collect()
    }

    fn op(self, op: Op, term: &Term) -> Code {
        let args = self.values(&term.args);
        match op {
            Op::Min | Op::Max => Code::call(&format!("{}<Int>", support_name(op)), args),
            Op::Index => {
                let index = if self.width.is_wide() {
                    format!("size_t({})", args[1])
                } else {
                    args[1].clone()
                };
                let element = Code::atom(format!("{}[{index}]", self.code(&term.args[0]).tight()));
                // An element of `vector<bool>` is a proxy that may outlive its list.
                if term.ty == Ty::Bool { Code::call("bool", [element.text]) } else { element }
            }
            Op::Spelt => Code::call(&self.ty(&term.ty), ["1".into(), args[0].clone()]),
            Op::Filled => {
                Code::call(&self.ty(&term.ty), [format!("size_t({})", args[0]), args[1].clone()])
            }
            _ => Code::call(&support_name(op), args),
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
            Node::Constant(name) => Code::atom(format!("{}{name}", self.prefix)),
            Node::Call(name) => {
                // The namespace keeps the standard library's functions out of the lookup.
                let plain = term.args.iter().all(|arg| arg.ty.is_scalar());
                Code::call(&format!("{}{name}", if plain { self.prefix } else { "game::" }), args())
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

    fn declare(&self, name: &str, value: &Term, _: bool) -> String {
        let ty = self.ty(&value.ty);
        match value.node {
            Node::List | Node::EmptyMap if value.args.is_empty() => format!("{ty} {name}"),
            Node::List => format!("{ty} {name} = {{{}}}", elements(self.values(&value.args))),
            _ => format!("{ty} {name} = {}", self.value(value)),
        }
    }

    fn set_all(&self, targets: &[Term], values: &[Term]) -> String {
        format!(
            "tie({}) = make_tuple({})",
            commas(self.values(targets)),
            commas(self.values(values))
        )
    }

    fn push(&self, list: &Term, item: &Term) -> String {
        format!("{}.push_back({})", self.value(list), self.value(item))
    }

    fn store(&self, map: &Term, key: &Term, value: &Term) -> String {
        format!("{}[{}] = {}", self.value(map), self.value(key), self.value(value))
    }

    fn print(&self, line: &str) -> String {
        let text = literal(line, '"');
        format!("cout << {}\\n\"", &text[..text.len() - 1])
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
                    && !list.args[0].is_simple();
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
            Ty::Map(_) => self.variable(name, ty),
            _ if Stmt::changes(&function.body, name) => format!("{} {name}", self.ty(ty)),
            _ => self.variable(name, ty),
        });
        format!("{} {}({})", self.ty(&function.result), function.name, commas(params))
    }
}
