"""Support code for emitted Python. A program gets only the pieces that it names."""
# @ sys
import sys
# @ threading
import threading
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
# @ Callable
from typing import Callable
# @ Iterator
from typing import Iterator
# @ Sliceable
from typing import Any as Sliceable
# @ words
words = sys.stdin.buffer.read().split()[::-1]


# @ read_int
def read_int() -> int:
    return int(words.pop())


# @ read_text
def read_text() -> str:
    return words.pop().decode()


# @ allow_long_numbers
def allow_long_numbers() -> None:
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)


# @ run_deep
def run_deep(work: Callable[[], None]) -> None:
    sys.setrecursionlimit(200_000)
    threading.stack_size(128 << 20)
    threading.Thread(target=work).start()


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
    return reduce(int.__xor__, items, 0)


# @ gcd_of
def gcd_of(items: list[int]) -> int:
    return reduce(gcd, items, 0)


# @ without
def without(items: Sliceable, i: int) -> Sliceable:
    return items[:i] + items[i + 1:]


# @ below
def below(tops: list[int]) -> Iterator[list[int]]:
    return (list(digits) for digits in product(*[range(top + 1) for top in tops]))


# @ is_prime
def is_prime(n: int) -> bool:
    # Miller-Rabin. These bases are known to be enough below 2**64.
    if n < 2 or gcd(n, 2 * 3 * 5 * 7 * 11 * 13 * 17 * 19 * 23 * 29 * 31 * 37) > 1:
        return n in (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)
    if n < 41 * 41:
        return True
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
    if n == 1 or is_prime(n):
        return [n] if n > 1 else []
    part = next((p for p in (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37) if n % p == 0), n)
    step = 0
    while part == n:  # Pollard's rho
        step += 1
        slow, fast, part = 0, 0, 1
        while part == 1:
            slow = (slow * slow + step) % n
            fast = ((fast * fast + step) ** 2 + step) % n
            part = gcd(slow - fast, n)
    return sorted(factors(part) + factors(n // part))


# @ sieve
def sieve(limit: int) -> list[int]:
    least = list(range(limit + 1))
    for d in range(isqrt(limit), 1, -1):
        if all(d % p for p in range(2, isqrt(d) + 1)):
            least[d * d::d] = [d] * len(range(d * d, limit + 1, d))
    return least


# @ sieved_factors
def sieved_factors(least: list[int], n: int) -> list[int]:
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


# @ mex
def mex(options: list[int]) -> int:
    seen, least = set(options), 0
    while least in seen:
        least += 1
    return least


# @ unpack
def unpack(packed: str) -> list[int]:
    # Numbers in base 26, each ending in a small letter. An even one is a value; an odd one is
    # a length to copy, from the distance that follows.
    values: list[int] = []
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


