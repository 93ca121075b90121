# Written by mexer VERSION from the game's rules.
#
# Rule: the second player wins when abs(x - y) <= 1
# Status: proved: all positions
# Range: x <= 10**18 and y <= 10**18

from __future__ import annotations

import sys

words = sys.stdin.buffer.read().split()[::-1]


def read_int() -> int:
    return int(words.pop())


def second_wins(x: int, y: int) -> bool:
    return abs(x - y) <= 1


def main() -> None:
    x = read_int()
    y = read_int()
    if second_wins(x, y):
        print("Brown")
    else:
        print("Alice")


main()
