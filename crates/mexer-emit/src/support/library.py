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


