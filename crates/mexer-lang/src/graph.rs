//! Graphs as lists of lists. Everything here takes linear time, and nothing recurses.

use crate::Value;

/// What a graph must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// Undirected: each edge is in the lists of both its ends, and a loop stands once.
    Graph,
    /// Directed.
    Digraph,
    /// Directed, without a cycle.
    Dag,
    /// Undirected, and empty or else connected and without a cycle.
    Tree,
}

/// The distance of a vertex that no path reaches, and the parent of the root.
pub(crate) const NONE: usize = usize::MAX;

impl Shape {
    pub(crate) const ALL: [Self; 4] = [Self::Graph, Self::Digraph, Self::Dag, Self::Tree];

    /// Its name in a declaration.
    pub fn name(self) -> &'static str {
        match self {
            Self::Graph => "graph",
            Self::Digraph => "digraph",
            Self::Dag => "dag",
            Self::Tree => "tree",
        }
    }

    /// Whether it has arcs, not edges.
    pub fn is_directed(self) -> bool {
        matches!(self, Self::Digraph | Self::Dag)
    }

    /// Whether these lists, in any order, are such a graph.
    pub(crate) fn admits(self, rows: &[Value]) -> bool {
        let lists = (0..rows.len()).map(|v| neighbours(rows, v)?.collect::<Option<Vec<_>>>());
        let Some(lists) = lists.collect::<Option<Vec<_>>>() else { return false };
        let is_symmetric = || {
            // Reversing the arcs sorts each list, so doing it twice gives the graph sorted.
            let reversed = reverse(&lists);
            reverse(&reversed) == reversed
        };
        match self {
            Self::Digraph => true,
            Self::Graph => is_symmetric(),
            Self::Dag => cycle(&lists).is_none(),
            Self::Tree => {
                let arcs: usize = lists.iter().map(Vec::len).sum();
                let is_connected = || distances(rows, 0).is_some_and(|all| !all.contains(&NONE));
                rows.is_empty() || arcs == 2 * rows.len() - 2 && is_symmetric() && is_connected()
            }
        }
    }
}

/// The list of `v`, with `None` for what is not a vertex.
pub(crate) fn neighbours(rows: &[Value], v: usize) -> Option<impl Iterator<Item = Option<usize>>> {
    Some(rows.get(v)?.as_list()?.iter().map(|w| w.as_int()?.to_usize().filter(|&w| w < rows.len())))
}

fn reverse(lists: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut reversed = vec![Vec::new(); lists.len()];
    for (v, list) in lists.iter().enumerate() {
        list.iter().for_each(|&w| reversed[w].push(v));
    }
    reversed
}

/// The vertices of some directed cycle, in the order of its arcs.
pub fn cycle(successors: &[Vec<usize>]) -> Option<Vec<usize>> {
    // Depth first. `seen` counts the arcs that have been followed from each vertex.
    let (mut seen, mut on_path) = (vec![0; successors.len()], vec![false; successors.len()]);
    for root in 0..successors.len() {
        let mut path = vec![root];
        while let Some(&v) = path.last() {
            on_path[v] = true;
            match successors[v].get(seen[v]) {
                Some(&w) if on_path[w] => {
                    return Some(path.into_iter().skip_while(|&u| u != w).collect());
                }
                Some(&w) => {
                    seen[v] += 1;
                    path.push(w);
                }
                None => {
                    on_path[v] = false;
                    path.pop();
                }
            }
        }
    }
    None
}

/// Breadth first from `from`, through the vertices that have no distance yet. It returns those, or
/// `None` on meeting what is not a vertex.
pub(crate) fn search(rows: &[Value], from: usize, distance: &mut [usize]) -> Option<Vec<usize>> {
    *distance.get_mut(from)? = 0;
    let (mut found, mut next) = (vec![from], 0);
    while let Some(&v) = found.get(next) {
        next += 1;
        for w in neighbours(rows, v)? {
            let w = w?;
            if distance[w] == NONE {
                distance[w] = distance[v] + 1;
                found.push(w);
            }
        }
    }
    Some(found)
}

pub(crate) fn distances(rows: &[Value], from: usize) -> Option<Vec<usize>> {
    let mut distance = vec![NONE; rows.len()];
    search(rows, from, &mut distance).map(|_| distance)
}

/// For each vertex, its first neighbour that is nearer to vertex 0. It fails if an edge is out of
/// the reach of vertex 0.
pub(crate) fn parents(rows: &[Value]) -> Option<Vec<usize>> {
    let depth = distances(rows, 0)?;
    let parent = |v: usize| {
        let mut around = neighbours(rows, v)?.flatten().peekable();
        (depth[v] != NONE || around.peek().is_none()).then_some(())?;
        Some(around.find(|&w| depth[w] < depth[v]).unwrap_or(NONE))
    };
    (0..rows.len()).map(parent).collect()
}
