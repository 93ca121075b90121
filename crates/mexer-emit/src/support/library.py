"""Support code for emitted Python. A program gets only the pieces that it names."""
# @ sys
import sys
# @ array
from array import array
# @ Counter
from collections import Counter
# @ reduce
from functools import reduce
# @ product
from itertools import product
# @ gcd
from math import gcd
# @ isqrt
from math import isqrt
# @ Sliceable
from typing import Any as Sliceable
# @ words
words = sys.stdin.buffer.read().split()[::-1]


# @ fail
def fail(reason: str) -> None:
    sys.exit(reason)


# @ read_int
def read_int() -> int:
    if not words:
        fail("the input ends too soon")
    word = words.pop()
    if not (word.isdigit() or word[0] in b"+-" and word[1:].isdigit()):
        fail("a word of the input is not a number")
    return int(word)


# @ read_text
def read_text() -> str:
    if not words:
        fail("the input ends too soon")
    return words.pop().decode()


# @ finish
def finish(answers: list[str]) -> None:
    # Nothing is printed until the whole input has been read.
    if words:
        fail("the input goes on after the last test")
    sys.stdout.buffer.write("".join(answers).encode())


# @ at_least
def at_least(n: int, low: int) -> int:
    if n < low:
        fail("a number is out of range")
    return n


# @ at_most
def at_most(n: int, high: int) -> int:
    if n > high:
        fail("a number is out of range")
    return n


# @ within
def within(n: int, low: int, high: int) -> int:
    if not low <= n <= high:
        fail("a number is out of range")
    return n


# @ is_over
def is_over(text: str, letters: str) -> bool:
    return set(text) <= set(letters)


# @ allow_long_numbers
def allow_long_numbers() -> None:
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)


# @ popcount
def popcount(n: int) -> int:
    return bin(n).count("1")


# @ bitlen
def bitlen(n: int) -> int:
    return n.bit_length()


# @ ctz
def ctz(n: int) -> int:
    return (n & -n).bit_length() - 1


# @ xor_of
def xor_of(items: list[int]) -> int:
    return reduce(lambda total, item: total ^ item, items, 0)


# @ gcd_of
def gcd_of(items: list[int]) -> int:
    return reduce(gcd, items, 0)


# @ count_text
def count_text(text: str, part: str) -> int:
    # PyPy counts the empty text once for each byte.
    return text.count(part) if part else len(text) + 1


# @ sliced
def sliced(items: Sliceable, start: int, end: int) -> Sliceable:
    if not 0 <= start <= end <= len(items):
        fail("a slice is out of range")
    return items[start:end]


# @ without
def without(items: Sliceable, i: int) -> Sliceable:
    return sliced(items, 0, i) + sliced(items, i + 1, len(items))


# @ below
def below(tops: list[int]) -> list[list[int]]:
    return [list(digits) for digits in product(*[range(top + 1) for top in tops])]


# @ is_prime
def is_prime(n: int) -> bool:
    # Miller-Rabin. These bases are known to be enough below 2**64.
    if n < 2 or gcd(n, 2 * 3 * 5 * 7 * 11 * 13 * 17 * 19 * 23 * 29 * 31 * 37) > 1:
        return n in (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)
    if n < 41 * 41:
        return True
    if n >> 64:
        if all(n % p for p in range(41, 256)):
            fail("a number is past the limit of 2**64 for primes")
        return False
    twos = ctz(n - 1)
    for base in (2, 7, 61) if n < 1 << 32 else (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37):
        x = pow(base, n >> twos, n)
        if x != 1:
            for _ in range(twos):
                if x == n - 1:
                    break
                x = x * x % n
            else:
                return False
    return True


# @ factors
def factors(n: int) -> list[int]:
    found = []
    for p in range(2, min(isqrt(n) + 1, 256)):
        while n % p == 0:
            found.append(p)
            n //= p
    unsplit = [n] if n > 1 else []
    while unsplit:
        part = n = unsplit.pop()
        if is_prime(n):
            found.append(n)
            continue
        step = 0
        while part == n:  # Pollard's rho
            step += 1
            slow, fast, part = 0, 0, 1
            while part == 1:
                slow = (slow * slow + step) % n
                fast = ((fast * fast + step) ** 2 + step) % n
                part = gcd(slow - fast, n)
        unsplit += [part, n // part]
    return sorted(found)


# @ sieve
def sieve(limit: int) -> array:
    least = array("I", range(limit + 1))
    for d in range(isqrt(limit), 1, -1):
        if all(d % p for p in range(2, isqrt(d) + 1)):
            least[d * d::d] = array("I", [d]) * len(range(d * d, limit + 1, d))
    return least


# @ sieved_factors
def sieved_factors(least: array, n: int) -> list[int]:
    found = []
    while n > 1:
        found.append(least[n])
        n //= least[n]
    return found


# @ products
def products(primes: list[int]) -> list[int]:
    found = {1}
    for p in primes:
        found |= {d * p for d in found}
    return sorted(found)


# @ replaced
def replaced(items: Sliceable, i: int, item: Sliceable) -> Sliceable:
    return sliced(items, 0, i) + (item if isinstance(items, str) else [item]) + sliced(items, i + 1, len(items))


# @ sorted_rows
def sorted_rows(rows: list[list]) -> list[list]:
    return [sorted(row) for row in rows]


# @ distinct_rows
def distinct_rows(rows: list[list]) -> list[list]:
    rows = sorted(rows)
    return [row for i, row in enumerate(rows) if i == 0 or row != rows[i - 1]]


# @ frozen
def frozen(items: Sliceable) -> Sliceable:
    return tuple(map(frozen, items)) if isinstance(items, list) else items


# @ to_number
def to_number(text: str) -> int:
    if not (text.isascii() and text[text.startswith("-"):].isdigit()):
        fail("a word is not a number")
    return int(text)


# @ vertex
def vertex(g: list[list[int]], v: int) -> int:
    if not 0 <= v < len(g):
        fail("a vertex is out of range")
    return v


# @ visit_from
def visit_from(g: list[list[int]], start: int, depth: list[int]) -> list[int]:
    # Breadth first through the vertices that have no depth yet. It returns them in that order.
    found = [start]
    depth[start] = 0
    for v in found:
        for w in g[v]:
            if depth[vertex(g, w)] < 0:
                depth[w] = depth[v] + 1
                found.append(w)
    return found


# @ is_digraph
def is_digraph(g: list[list[int]]) -> bool:
    return all(0 <= w < len(g) for row in g for w in row)


# @ is_graph
def is_graph(g: list[list[int]]) -> bool:
    if not is_digraph(g):
        return False
    back: list[list[int]] = [[] for _ in g]
    for v, row in enumerate(g):
        for w in row:
            back[w].append(v)
    return back == sorted_rows(g)


# @ is_dag
def is_dag(g: list[list[int]]) -> bool:
    if not is_digraph(g):
        return False
    entering = [0] * len(g)
    for row in g:
        for w in row:
            entering[w] += 1
    order = [v for v in range(len(g)) if entering[v] == 0]
    for v in order:
        for w in g[v]:
            entering[w] -= 1
            if entering[w] == 0:
                order.append(w)
    return len(order) == len(g)


# @ spans
def spans(g: list[list[int]]) -> bool:
    return not g or sum(map(len, g)) == 2 * len(g) - 2 and len(visit_from(g, 0, [-1] * len(g))) == len(g)


# @ is_tree
def is_tree(g: list[list[int]]) -> bool:
    return is_graph(g) and spans(g)


# @ Paths
class Paths:
    # A graph as seen from vertex 0. Skew-binary jumps reach any ancestor in log(n) steps.
    def __init__(self, g: list[list[int]]) -> None:
        self.depth, self.parent, self.jump = depth, parent, jump = [-1] * len(g), [-1] * len(g), [0] * len(g)
        self.has_parents = self.is_tree = False
        self.rows: dict[int, list[int]] = {}  # Outside a tree, the distances from some vertices.
        if not g or not is_digraph(g):
            return
        order = visit_from(g, 0, depth)
        for v in order:
            for p in g[v]:
                if depth[p] < depth[v]:
                    parent[v] = p
                    jump[v] = jump[jump[p]] if depth[p] + depth[jump[jump[p]]] == 2 * depth[jump[p]] else p
                    break
        self.has_parents = all(depth[v] >= 0 or not g[v] for v in range(len(g)))
        self.is_tree = (
            len(order) == len(g) and sum(map(len, g)) == 2 * len(g) - 2
            and all(parent[v] >= 0 and depth[parent[v]] + 1 == depth[v] for v in order[1:])
            and all(w == parent[v] or parent[w] == v for v in order for w in g[v])
        )


# @ parent_of
def parent_of(g: list[list[int]], paths: Paths, v: int) -> int:
    if not paths.has_parents:
        fail("the lists are not a tree")
    return paths.parent[vertex(g, v)]


# @ children_of
def children_of(g: list[list[int]], paths: Paths, v: int) -> list[int]:
    parent_of(g, paths, v)
    return [w for w in g[v] if paths.parent[w] == v]


# @ subtree_of
def subtree_of(g: list[list[int]], paths: Paths, v: int) -> list[int]:
    found = [v]
    for w in found:
        found.extend(set(children_of(g, paths, w)))
    return sorted(found)


# @ distance_of
def distance_of(g: list[list[int]], paths: Paths, u: int, v: int) -> int:
    if vertex(g, u) not in paths.rows and not paths.is_tree:
        if len(paths.rows) * len(g) > 4000000:
            paths.rows.clear()
        paths.rows[u] = [-1] * len(g)
        visit_from(g, u, paths.rows[u])
    if not 0 <= v < len(g):
        return -1
    if not paths.is_tree:
        return paths.rows[u][v]
    depth, jump, parent = paths.depth, paths.jump, paths.parent
    both = depth[u] + depth[v]
    if depth[u] < depth[v]:
        u, v = v, u
    while depth[u] > depth[v]:
        u = jump[u] if depth[jump[u]] >= depth[v] else parent[u]
    while u != v:
        u, v = (jump[u], jump[v]) if jump[u] != jump[v] else (parent[u], parent[v])
    return both - 2 * depth[u]


# @ reachable_from
def reachable_from(g: list[list[int]], v: int) -> list[int]:
    return sorted(visit_from(g, vertex(g, v), [-1] * len(g)))


# @ components_of
def components_of(g: list[list[int]]) -> list[list[int]]:
    if not is_graph(g):
        fail("the lists are not an undirected graph")
    depth = [-1] * len(g)
    return [sorted(visit_from(g, v, depth)) for v in range(len(g)) if depth[v] < 0]


# @ induced
def induced(g: list[list[int]], kept: list[int]) -> list[list[int]]:
    number = {vertex(g, v): i for i, v in enumerate(kept)}
    return [sorted(number[w] for w in g[v] if w in number) for v in kept]


# @ pass_back
def pass_back(outcomes: bytearray, starts: array, targets: array) -> bytearray:
    # Retrograde analysis. 0 is a loss, 1 a win, and 2 is open, and a draw if it stays so. The
    # moves of position v lead to targets[starts[v]], up to starts[v + 1].
    n = len(outcomes)
    first, parents = [0] * (n + 1), array("I", targets)
    for w in targets:
        first[w] += 1
    for v in range(n):
        first[v + 1] += first[v]
    for v in range(n):
        for w in targets[starts[v]:starts[v + 1]]:
            first[w] -= 1
            parents[first[w]] = v
    left = [starts[v + 1] - starts[v] if outcomes[v] == 2 else 0 for v in range(n)]
    settled = [v for v in range(n) if outcomes[v] != 2]
    for w in settled:
        for v in parents[first[w]:first[w + 1]]:
            if left[v] > 0:
                left[v] = 0 if outcomes[w] == 0 else left[v] - 1
                if left[v] == 0:
                    outcomes[v] = 1 - outcomes[w]
                    settled.append(v)
    return outcomes


# @ deletion_grundy
def deletion_grundy(needs: list[list[int]], deletes: list[list[int]]) -> int:
    # Rows that no move joins are separate games, so only connected sets of rows are searched.
    moves: list[list] = [[] for _ in range(128)]  # What each needs and deletes, by its first row.
    near, known, live = [0] * 128, {}, 0
    for own, gone in zip(needs, deletes):
        needed, deleted = sum(1 << row for row in set(own)), sum(1 << row for row in gone)
        if not needed & deleted:
            fail("a move can be made for ever")
        for row in gone:
            near[row] |= needed
        for row in own:
            near[row] |= needed | deleted
        moves[min(own)].append((needed, deleted))
        live |= needed

    def total(rows: int) -> int:
        if rows and rows not in known:
            part, done = rows & -rows, 0
            while part != done and part != rows:
                row = (part ^ done).bit_length() - 1
                part, done = part | near[row] & rows, done | 1 << row
            if part != rows:
                known[rows] = total(part) ^ total(rows ^ part)
            else:
                legal = [move for row in range(rows.bit_length()) if rows >> row & 1 for move in moves[row]]
                reached = {total(rows & ~deleted) for needed, deleted in legal if needed & rows == needed}
                known[rows] = min(set(range(len(reached) + 1)) - reached)
        return known.get(rows, 0)

    return total(live)


# @ period_of
def period_of(table: Sliceable, row: int, window: int) -> int:
    # The least number of rows by which the last `window` rows of the table repeat earlier ones,
    # or 0. Knuth-Morris-Pratt, from the end.
    back, wanted, k = table[::-1], row * window, 0
    border = [0] * wanted
    for i in range(1, len(back)):
        while k > 0 and (k == wanted or back[i] != back[k]):
            k = border[k - 1]
        k += back[i] == back[k]
        if i < wanted:
            border[i] = k
        if k == wanted and (i + 1) % row == 0:
            return (i + 1 - wanted) // row
    return 0


# @ mex
def mex(options: list[int]) -> int:
    seen, least = set(options), 0
    while least in seen:
        least += 1
    return least


# @ unpack
def unpack(values: Sliceable, packed: str) -> Sliceable:
    # Numbers in base 26, each ending in a small letter. An even one is a value; an odd one is
    # a length to copy, from the distance that follows.
    number = length = 0
    for letter in packed:
        number = number * 26 + ord(letter) % 32 - 1
        if letter < "a":
            continue
        if length:
            values += (values[len(values) - number:len(values) - number + length] * (length // number + 1))[:length]
            length = 0
        elif number % 2:
            length = number // 2
        else:
            values.append(number // 2)
        number = 0
    return values


