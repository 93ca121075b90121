# Written by mexer VERSION from the game's rules.
#
# Rule: the second player wins when abs(x - y) <= 1
# Status: proved: all positions
# Range: x <= 10**18 and y <= 10**18; the start is a position (x >= 0, y >= 0)
# The status holds only in that range. Input that cannot be read is an error.

from __future__ import annotations

import sys

words = sys.stdin.buffer.read().split()[::-1]


def fail(reason: str) -> None:
    sys.exit(reason)


def read_int() -> int:
    if not words:
        fail("the input ends too soon")
    word = words.pop()
    if not (word.isdigit() or word[0] in b"+-" and word[1:].isdigit()):
        fail("a word of the input is not a number")
    return int(word)


def finish(answers: list[str]) -> None:
    # Nothing is printed until the whole input has been read.
    if words:
        fail("the input goes on after the last test")
    sys.stdout.buffer.write("".join(answers).encode())


def within(n: int, low: int, high: int) -> int:
    if not low <= n <= high:
        fail("a number is out of range")
    return n


def second_wins(x: int, y: int) -> bool:
    return abs(x - y) <= 1


def main() -> None:
    answers: list[str] = []
    x = within(read_int(), 0, 1000000000000000000)
    y = within(read_int(), 0, 1000000000000000000)
    if second_wins(x, y):
        answers.append("Brown\n")
    else:
        answers.append("Alice\n")
    finish(answers)


main()
