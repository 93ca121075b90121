//! Rust 1.70. Sequences are passed as slices and returned as vectors.

use mexer_lang::Int;

use super::code::{
    Binding, Code, commas, elements, folded, is_untyped, needs_type, quoted, support_name, symbol,
};
use super::{Dialect, Width, support};
use crate::ir::{Function, Node, Op, Over, Program, Stmt, Term, Ty};

pub const SUPPORT: &str = include_str!("../support/library.rs.in");

/// Keywords, and the names that the printed code uses.
pub const RESERVED: &str = "abstract as async await become box break const continue crate do dyn \
    else enum extern false final fn for gen if impl in let loop macro match mod move mut override \
    priv pub ref return self static struct super trait true try type typeof unsafe unsized use \
    virtual where while yield bool char i64 i128 input int main out run std usize words";

pub fn file(program: &Program, width: Width) -> String {
    let lazy = program.constants.iter().filter(|(_, value)| !is_static(value));
    let rust = Rust { width, lazy: lazy.map(|(name, _)| name.clone()).collect() };
    let mut parts: Vec<_> =
        program.constants.iter().map(|(name, value)| rust.constant(name, value)).collect();
    parts.extend(program.functions.iter().map(|function| super::function(&rust, function)));
    let prologue = [
        "let input = std::io::read_to_string(std::io::stdin()).unwrap()",
        "let mut words = input.split_ascii_whitespace().peekable()",
        "let mut out = BufWriter::new(std::io::stdout().lock())",
    ];
    let deep = program.recursive().next().is_some();
    let head = if deep { "fn run()" } else { "fn main()" };
    parts.push(super::body(&rust, head, &prologue.map(String::from), &program.main));
    if deep {
        let thread = "std::thread::Builder::new().stack_size(128 << 20).spawn(run)";
        parts.push(format!("fn main() {{\n    {thread}.unwrap().join().unwrap();\n}}\n"));
    }
    let code = parts.join("\n");
    let words = if let Width::Words(words) = width { words } else { 0 };
    let support = support::select(SUPPORT, &[width.tag()], &format!("Int {code}"));
    let support = if width.is_wide() { support } else { with_plain_literals(&support) };
    support.replace("WORD_COUNT", &words.to_string()) + &code
}

/// Turns each `int(7)` into `7`.
fn with_plain_literals(support: &str) -> String {
    let mut pieces = support.split("int(");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |text, piece| match piece.split_once(')') {
        Some((number, rest)) if number.parse::<i64>().is_ok() => text + number + rest,
        _ => text + "int(" + piece,
    })
}

struct Rust {
    width: Width,
    /// The constants that are computed on first use, and so are functions.
    lazy: Vec<String>,
}

fn is_static(value: &Term) -> bool {
    value.node == Node::List && value.args.iter().all(|n| n.as_int().is_some_and(|n| n.bits() < 64))
}

fn literal(text: &str, quote: char) -> String {
    quoted(text, quote, |c| format!("\\u{{{c:x}}}"))
}

fn owned_type(ty: &Ty) -> String {
    match ty {
        Ty::Int => "Int".into(),
        Ty::Bool => "bool".into(),
        Ty::Letter => "char".into(),
        Ty::Text | Ty::List(_) => format!("Vec<{}>", owned_type(&ty.item())),
        Ty::Tuple(items) => format!("({})", commas(items.iter().map(owned_type))),
        Ty::Map(key) => format!("BTreeMap<{}, Int>", owned_type(key)),
    }
}

fn is_sequence(ty: &Ty) -> bool {
    matches!(ty, Ty::Text | Ty::List(_))
}

impl Rust {
    fn constant(&self, name: &str, value: &Term) -> String {
        if is_static(value) {
            return format!("const {name}: &[Int] = &[{}];\n", elements(self.values(&value.args)));
        }
        format!(
            "fn {name}() -> &'static [Int] {{\n    static VALUE: OnceLock<Vec<Int>> = OnceLock::new();\n    \
             VALUE.get_or_init(|| {})\n}}\n",
            self.value(value)
        )
    }

    fn number(&self, n: &Int) -> Code {
        match n.bits() {
            _ if !self.width.is_wide() => Code::number(n.to_string()),
            ..=63 => Code::atom(format!("int({n})")),
            _ => Code::atom(format!("\"{n}\".parse::<Int>().unwrap()")),
        }
    }

    /// An integer whose type does not depend on what is around it.
    fn typed(&self, term: &Term) -> Code {
        match term.as_int() {
            _ if self.width.is_wide() || !is_untyped(term) => self.code(term),
            Some(n) => Code::number(format!("{n}i{}", self.width.tag())),
            None => Code::call("typed", [self.value(term)]),
        }
    }

    fn values(&self, terms: &[Term]) -> Vec<String> {
        terms.iter().map(|term| self.value(term)).collect()
    }

    fn argument(&self, term: &Term) -> String {
        match term.ty {
            Ty::Text | Ty::List(_) => format!("&{}", self.code(term).tight()),
            Ty::Map(_) => format!("&mut {}", self.code(term).tight()),
            _ => self.value(term),
        }
    }

    fn index(&self, index: &Term) -> String {
        match index.as_int() {
            Some(n) if !n.is_negative() && n.bits() < 32 => n.to_string(),
            _ if self.width.is_wide() => format!("size({})", self.value(index)),
            _ => format!("{} as usize", self.typed(index).tight()),
        }
    }

    fn op(&self, op: Op, args: &[Term]) -> Code {
        let first = || self.code(&args[0]).tight();
        let method = |name: &str| {
            Code::atom(format!(
                "{}.{name}({})",
                self.typed(&args[0]).tight(),
                commas(self.values(&args[1..]))
            ))
        };
        match op {
            Op::Min | Op::Max => method(&support_name(op)),
            Op::Absolute => method("abs"),
            Op::Index => Code::atom(format!("{}[{}]", first(), self.index(&args[1]))),
            Op::Slice => Code::atom(format!(
                "{}[{}..{}]",
                first(),
                self.index(&args[1]),
                self.index(&args[2])
            )),
            Op::Spelt => Code::atom(format!("vec![{}]", self.value(&args[0]))),
            Op::Filled => {
                Code::atom(format!("vec![{}; {}]", self.value(&args[1]), self.index(&args[0])))
            }
            Op::CountOf | Op::Contains | Op::Lookup => {
                let within = format!("&{}", first());
                Code::call(&support_name(op), [within].into_iter().chain(self.values(&args[1..])))
            }
            Op::ReadInt | Op::ReadText => Code::call(&support_name(op), ["&mut words".into()]),
            Op::HasInput => Code::atom("words.peek().is_some()"),
            _ => Code::call(&support_name(op), args.iter().map(|arg| self.argument(arg))),
        }
    }

    fn binary(&self, term: &Term) -> Code {
        let operand = |term: &Term| match term.ty {
            Ty::Text | Ty::List(_) => Code::atom(format!("{}[..]", self.code(term).tight())),
            Ty::Tuple(_) => Code::atom(self.value(term)),
            _ => self.code(term),
        };
        let left =
            if needs_type(term) { self.typed(&term.args[0]) } else { operand(&term.args[0]) };
        left.infix(&term.node, symbol(&term.node), operand(&term.args[1]))
    }

    fn list(&self, term: &Term) -> Code {
        let Some((first, rest)) = term.args.split_first() else {
            return Code::atom(format!("Vec::<{}>::new()", owned_type(&term.ty.item())));
        };
        let untyped = term.args.iter().all(is_untyped);
        let first = if untyped { self.typed(first).text } else { self.value(first) };
        Code::atom(format!("vec![{}]", elements([first].into_iter().chain(self.values(rest)))))
    }
}

impl Dialect for Rust {
    fn code(&self, term: &Term) -> Code {
        let arg = |i: usize| self.code(&term.args[i]);
        match &term.node {
            Node::Int(n) => self.number(n),
            Node::Bool(value) => Code::atom(value.to_string()),
            Node::Letter(c) => Code::atom(literal(&c.to_string(), '\'')),
            Node::Text(text) => Code::call("text", [literal(text, '"')]),
            Node::Packed(text) => Code::atom(format!("\"\\\n    {}\"", folded(text, "\\\n    "))),
            Node::Constant(name) if self.lazy.contains(name) => Code::call(name, []),
            Node::Var(name) | Node::Constant(name) => Code::atom(name),
            Node::Call(name) => Code::call(name, term.args.iter().map(|arg| self.argument(arg))),
            Node::List => self.list(term),
            Node::Tuple => {
                let item =
                    |t: &Term| if t.ty == Ty::Int { self.typed(t).text } else { self.value(t) };
                Code::call("", term.args.iter().map(item))
            }
            Node::EmptyMap => Code::atom("BTreeMap::new()"),
            Node::Get(i) => Code::atom(format!("{}.{i}", arg(0).tight())),
            Node::Choose => {
                let [condition, a, b] = [0, 1, 2].map(|i| self.value(&term.args[i]));
                let b = if term.args[2].node == Node::Choose { b } else { format!("{{ {b} }}") };
                Code::new(format!("if {condition} {{ {a} }} else {b}"), Binding::Choice)
            }
            Node::Not => arg(0).prefixed("!"),
            Node::Neg => self.typed(&term.args[0]).prefixed("-"),
            Node::Op(op) => self.op(*op, &term.args),
            Node::And | Node::Or | Node::Arith(_) | Node::Compare(_) => self.binary(term),
        }
    }

    fn value(&self, term: &Term) -> String {
        let code = self.code(term);
        let is_place = matches!(
            term.node,
            Node::Var(_) | Node::Constant(_) | Node::Get(_) | Node::Op(Op::Index | Op::Slice)
        );
        match &term.ty {
            ty if !is_place || ty.is_scalar() => code.text,
            ty if is_sequence(ty) => format!("{}.to_vec()", code.tight()),
            _ => format!("{}.clone()", code.tight()),
        }
    }

    fn declare(&self, name: &str, value: &Term, changes: bool) -> String {
        let keyword = if changes { "let mut" } else { "let" };
        let empty = value.node == Node::List && value.args.is_empty();
        let text = if empty { "Vec::new()".into() } else { self.value(value) };
        format!("{keyword} {name}: {} = {text}", owned_type(&value.ty))
    }

    fn set_all(&self, targets: &[Term], values: &[Term]) -> String {
        let targets = commas(targets.iter().map(|target| self.code(target).text));
        format!("({targets}) = ({})", commas(self.values(values)))
    }

    fn push(&self, list: &Term, item: &Term) -> String {
        format!("{}.push({})", self.code(list).text, self.value(item))
    }

    fn store(&self, map: &Term, key: &Term, value: &Term) -> String {
        format!("{}.insert({}, {})", self.code(map).text, self.value(key), self.value(value))
    }

    fn print(&self, line: &str) -> String {
        let format = if line.contains(['{', '}']) { "\"{}\", " } else { "" };
        format!("writeln!(out, {format}{}).unwrap()", literal(line, '"'))
    }

    fn guard(&self, keyword: &str, condition: &Term) -> String {
        match keyword == "while" && *condition == Term::bool(true) {
            true => "loop".into(),
            false => format!("{keyword} {}", self.value(condition)),
        }
    }

    fn repeat(&self, name: &str, over: &Over) -> String {
        let range = |from: &Term, to: &Term, inclusive: bool| {
            if self.width.is_wide() {
                let end = if inclusive { to.clone() + Term::int(1) } else { to.clone() };
                return Code::call("range", [self.value(from), self.value(&end)]).text;
            }
            let from = if is_untyped(to) { self.typed(from) } else { self.code(from) };
            let dots = if inclusive { "..=" } else { ".." };
            format!("{}{dots}{}", from.at(Binding::Sum), self.code(to).at(Binding::Sum))
        };
        match over {
            Over::Range { from, to, inclusive } => {
                format!("for {name} in {}", range(from, to, *inclusive))
            }
            Over::Down(from, to) => format!("for {name} in ({}).rev()", range(to, from, true)),
            Over::Each(list) => {
                let pattern = if list.ty.item().is_scalar() { "&" } else { "" };
                format!("for {pattern}{name} in {}.iter()", self.code(list).tight())
            }
        }
    }

    fn signature(&self, function: &Function) -> String {
        let params = function.params.iter().map(|(name, ty)| match ty {
            Ty::Map(_) => format!("mut {name}: &mut {}", owned_type(ty)),
            Ty::Text | Ty::List(_) => format!("{name}: &[{}]", owned_type(&ty.item())),
            _ if Stmt::changes(&function.body, name) => format!("mut {name}: {}", owned_type(ty)),
            _ => format!("{name}: {}", owned_type(ty)),
        });
        format!("fn {}({}) -> {}", function.name, commas(params), owned_type(&function.result))
    }

    fn prologue(&self, function: &Function) -> Vec<String> {
        let changed =
            |(name, ty): &&(String, Ty)| is_sequence(ty) && Stmt::changes(&function.body, name);
        let copy = |(name, _): &(String, Ty)| format!("let mut {name} = {name}.to_vec()");
        function.params.iter().filter(changed).map(copy).collect()
    }
}
