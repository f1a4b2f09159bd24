"""From a formula's text to a tree of calls, columns and constants."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from forest_core.tables.errors import TableError
from forest_core.tables.words import quote

MOST_CHARACTERS = 4_000
MOST_PARTS = 400
MOST_DEPTH = 100

# Precedence is a spreadsheet's: -2^2 is 4, and 2^3^2 is 64.
_GRAMMAR = r"""
?start: comparison
?comparison: joined | joined COMPARE joined -> operator
?joined: sum | joined AMPERSAND sum -> operator
?sum: product | sum (PLUS | MINUS) product -> operator
?product: power | product TIMES power -> operator
?power: signed | power CARET signed -> operator
?signed: atom | (PLUS | MINUS) signed -> sign
?atom: NUMBER -> number
     | TEXT -> text
     | BRACKETED -> bracketed
     | WORDS -> words
     | WORDS "(" (comparison (("," | ";") comparison)*)? ")" -> call
     | "(" comparison ")"
     | atom "%" -> percent

COMPARE: "<=" | ">=" | "<>" | "!=" | "==" | "=" | "<" | ">" | "≤" | "≥" | "≠"
AMPERSAND: "&"
PLUS: "+"
MINUS: "-" | "−"
TIMES: "*" | "/" | "×" | "÷"
CARET: "^"
NUMBER: /([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?/
TEXT: /"([^"]|"")*"/ | /“[^”]*”/ | /'[^']*'/
BRACKETED: /\[([^\]]|\]\])+\]/
WORDS: /[^\W0-9][\w.]*( +[\w.]+)*/
%ignore /\s+/
"""
_SPELLINGS = {"!=": "<>", "≠": "<>", "==": "=", "≤": "<=", "≥": ">=", "−": "-", "×": "*", "÷": "/"}
_JOINING_WORDS = {"AND", "OR"}
JOINING_ADVICE = "To join conditions, write AND(first, second) or OR(first, second)."


@dataclass(frozen=True)
class Constant:
    value: float | str | bool


@dataclass(frozen=True)
class Reference:
    column: str


@dataclass(frozen=True)
class Call:
    function: str  # a name in capitals, or an operator
    arguments: tuple[Node, ...]


Node = Constant | Reference | Call


def parse(formula: str) -> Node:
    """Raises TableError, which says what to mend."""
    from lark import UnexpectedInput

    if not formula.strip("= \n\t"):
        raise TableError("The formula is empty.")
    if len(formula) > MOST_CHARACTERS:
        raise TableError(f"A formula can have at most {MOST_CHARACTERS:,} characters.")
    formula = formula.strip().removeprefix("=")
    try:
        tree = _parser().parse(formula)
    except UnexpectedInput as error:
        raise TableError(_mistake(formula, error)) from None
    root = _node(tree, depth=0)
    if sum(1 for _ in walk(root)) > MOST_PARTS:
        raise TableError(f"A formula can have at most {MOST_PARTS} parts. Make it in two columns.")
    return root


def walk(node: Node) -> Iterator[Node]:
    yield node
    if isinstance(node, Call):
        for argument in node.arguments:
            yield from walk(argument)


def as_reference(column: str) -> str:
    """A column's name as a formula writes it."""
    plain = column.isascii() and column.isidentifier() and column.upper() not in ("TRUE", "FALSE")
    return column if plain else f"[{column.replace(']', ']]')}]"


def joins_conditions(text: str) -> bool:
    """Whether AND or OR stands between conditions, as in speech."""
    return not _JOINING_WORDS.isdisjoint(text.upper().split())


@cache
def _parser() -> Any:
    from lark import Lark

    return Lark(_GRAMMAR, parser="lalr", lexer="basic")


def _node(tree: Any, depth: int) -> Node:
    if depth > MOST_DEPTH:
        raise TableError("The formula has too many steps in a row. Make it in two columns.")
    token = next((str(child) for child in tree.children if isinstance(child, str)), "")
    inner = tuple(_node(child, depth + 1) for child in tree.children if not isinstance(child, str))
    match tree.data:
        case "number":
            if math.isinf(float(token)):
                raise TableError(f"The number {quote(token)} is too large.")
            return Constant(float(token))
        case "text":
            return Constant(token[1:-1].replace('""', '"'))
        case "bracketed":
            return Reference(token[1:-1].replace("]]", "]"))
        case "words" if token.upper() in ("TRUE", "FALSE"):
            return Constant(token.upper() == "TRUE")
        case "words":
            return Reference(token)
        case "percent":
            return Call("/", (*inner, Constant(100.0)))
        case "sign":
            return Call(_SPELLINGS.get(token, token), (Constant(0.0), *inner))
    return Call(_SPELLINGS.get(token, token.upper()), inner)


def _mistake(formula: str, error: Any) -> str:
    token = getattr(error, "token", None)
    if token is not None and token.type == "$END":
        if formula.count("(") > formula.count(")"):
            return "A closing bracket “)” is missing."
        return "The formula stops too soon: something is missing at its end."
    before, rest = formula[: error.pos_in_stream].strip(), formula[error.pos_in_stream :]
    if token is None and rest[0] in "\"“'[":
        closing = "square bracket" if rest[0] == "[" else "quotation mark"
        return f"{quote(rest)} has no closing {closing}."
    if rest[0] == ")" and before.count("(") <= before.count(")"):
        return "There is a closing bracket “)” too many."
    found = str(token or rest[0])
    where = f"after {quote(before[-30:])}" if before else "at the start"
    advice = "Put text in quotation marks, and a column's name in [square brackets]."
    if joins_conditions(f"{found} {before[-4:]}") or (before and found[0] in "<>="):
        advice = JOINING_ADVICE
    elif found in ",;" and before[-1:].isdigit():
        advice = "Write numbers with a decimal point and no commas, as in 1500.5."
    elif found in "*/^)&,;":
        advice = "A number or a column is missing there."
    return f"{quote(found)} is out of place {where}. {advice}"
