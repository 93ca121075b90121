//! The evaluations of the functions on graphs.

use std::sync::Arc;

use super::call::Call;
use crate::compute::place;
use crate::graph::{self, NONE};
use crate::meter::{Eval, check_size, fault, ill_typed};
use crate::{EvalError, Shape, Value};

/// A distance or a vertex, with -1 for none.
fn number(n: usize) -> Value {
    if n == NONE { Value::int(-1) } else { Value::int(n) }
}

fn ascending(mut vertices: Vec<usize>) -> Value {
    vertices.sort_unstable();
    Value::list(vertices)
}

impl<'c> Call<'c, '_> {
    fn rows(&self) -> Eval<&'c Arc<[Value]>> {
        if let Value::List(rows) = self.arg(0)? { Ok(rows) } else { Err(ill_typed(self.span)) }
    }

    /// The graph, paying for a search of it.
    fn searched(&mut self) -> Eval<&'c Arc<[Value]>> {
        self.meter.spend(self.arg(0)?.size() as u64 / 2)?;
        self.rows()
    }

    fn vertex(&self) -> Eval<usize> {
        place(self.arg(0)?, self.int(1)?, self.span)
    }

    fn not_a(&self, wanted: &str) -> EvalError {
        let message = format!("`{}` of lists that are not {wanted}", self.name);
        fault(self.span, message, "`g[v]` holds the neighbours of `v`, each in `0..len(g)`")
    }

    /// The last answer is kept, since a loop asks about each vertex in turn.
    fn distances(&mut self) -> Eval<Arc<[usize]>> {
        let (rows, from) = (self.rows()?, self.vertex()?);
        if let Some((source, (graph, known))) = &self.meter.distances
            && *source == from
            && Arc::ptr_eq(graph, rows)
        {
            return Ok(known.clone());
        }
        let found =
            graph::distances(self.searched()?, from).ok_or_else(|| self.not_a("a graph"))?;
        Ok(self.meter.distances.insert((from, (rows.clone(), found.into()))).1.1.clone())
    }

    fn parents(&mut self) -> Eval<Arc<[usize]>> {
        let rows = self.rows()?;
        if let Some((graph, known)) = &self.meter.parents
            && Arc::ptr_eq(graph, rows)
        {
            return Ok(known.clone());
        }
        let found = graph::parents(self.searched()?).ok_or_else(|| self.not_a("a tree"))?;
        Ok(self.meter.parents.insert((rows.clone(), found.into())).1.clone())
    }

    pub fn distance(&mut self) -> Eval<Value> {
        let (all, to) = (self.distances()?, self.int(2)?.to_usize());
        Ok(number(to.and_then(|to| all.get(to).copied()).unwrap_or(NONE)))
    }

    pub fn reachable(&mut self) -> Eval<Value> {
        let all = self.distances()?;
        self.meter.spend_on(all.len())?;
        Ok(Value::list((0..all.len()).filter(|&v| all[v] != NONE)))
    }

    pub fn components(&mut self) -> Eval<Value> {
        let rows = self.searched()?;
        if !Shape::Graph.admits(rows) {
            return Err(self.not_a("an undirected graph"));
        }
        let mut distance = vec![NONE; rows.len()];
        let component = |v: usize| {
            (distance[v] == NONE).then(|| graph::search(rows, v, &mut distance))?.map(ascending)
        };
        Ok(Value::List((0..rows.len()).filter_map(component).collect()))
    }

    pub fn induced(&mut self) -> Eval<Value> {
        let (rows, kept) = (self.searched()?, self.arg(1)?.as_list().unwrap_or_default());
        let kept =
            kept.iter().filter_map(Value::as_int).map(|v| place(&self.args[0], v, self.span));
        let kept = kept.collect::<Eval<Vec<usize>>>()?;
        let size = kept.iter().fold(0, |size: usize, &v| size.saturating_add(1 + rows[v].size()));
        check_size(size, self.span)?;
        self.meter.spend(size as u64 / 2)?;
        let mut new = vec![NONE; rows.len()];
        kept.iter().enumerate().for_each(|(i, &v)| new[v] = i);
        let row = |&v: &usize| {
            let around = graph::neighbours(rows, v).into_iter().flatten().flatten();
            ascending(around.map(|w| new[w]).filter(|&w| w != NONE).collect())
        };
        Ok(Value::List(kept.iter().map(row).collect()))
    }

    pub fn parent(&mut self) -> Eval<Value> {
        let v = self.vertex()?;
        Ok(number(self.parents()?[v]))
    }

    fn children_of(&mut self, v: usize, parents: &[usize]) -> Eval<Vec<usize>> {
        let rows = self.rows()?;
        self.meter.spend(1 + rows[v].size() as u64 / 8)?;
        let around = graph::neighbours(rows, v).into_iter().flatten().flatten();
        Ok(around.filter(|&w| parents[w] == v).collect())
    }

    pub fn children(&mut self) -> Eval<Value> {
        let (v, parents) = (self.vertex()?, self.parents()?);
        Ok(Value::list(self.children_of(v, &parents)?))
    }

    pub fn subtree(&mut self) -> Eval<Value> {
        let (mut found, parents, mut next) = (vec![self.vertex()?], self.parents()?, 0);
        while let Some(&v) = found.get(next) {
            next += 1;
            let mut children = self.children_of(v, &parents)?;
            // Parallel edges lead to one child.
            children.sort_unstable();
            children.dedup();
            found.extend(children);
        }
        Ok(ascending(found))
    }
}
