"""Python's arithmetic, in doubles.

A number carries its Python type as it runs. Whole numbers are held below 2^50, where a double adds,
multiplies, divides and compares them exactly as Python does; past that the code gives up. Zero may
get the wrong sign, which no operation here can reveal.
"""

import math
import struct
from dataclasses import dataclass

from hotdice.strategies.compiling.assembly import Assembly, UnsupportedError, double

BOOL, INT, FLOAT = "0", "1", "2"  # An operation's result is of the later type.
WHOLE_LIMIT = 2**50
ZERO, ONE = double(0), double(1)


@dataclass(frozen=True)
class Number:
    value: str  # a double
    kind: str  # an i8


def kind_of(value: object) -> str:
    """A subclass could redefine anything, so only these very types count."""
    kind = {bool: BOOL, int: INT, float: FLOAT}.get(type(value))
    if not kind:
        raise UnsupportedError(f"a value of type {type(value).__name__}")
    if isinstance(value, int) and abs(value) >= WHOLE_LIMIT:
        raise UnsupportedError("a whole number of 2**50 or more")
    return kind


def literal(value: float) -> Number:
    kind = kind_of(value)
    return Number(double(value), kind)


def settled(number: object) -> int:
    """The whole number that a literal stands for."""
    if isinstance(number, Number) and number.value.startswith("0x") and number.kind == INT:
        return int(struct.unpack(">d", bytes.fromhex(number.value[2:]))[0])
    raise UnsupportedError("a slice whose ends vary")


class Numbers:
    def __init__(self, code: Assembly) -> None:
        self.code = code
        self.met_numpy = code.cell("i1")
        code.store("i1", "false", self.met_numpy)

    def differs_in_numpy(self, *if_all_bool: Number) -> None:
        """Give up if an array has been read, since then any number may be one of NumPy's.

        Those behave as Python's do, except in powers and where truth values are used as numbers.
        """
        doubt = self.code.load("i1", self.met_numpy)
        for number in if_all_bool:
            doubt = self.code.both(doubt, self.code.emit(f"icmp eq i8 {number.kind}, {BOOL}"))
        self.code.require(self.code.negated(doubt))

    @staticmethod
    def number(value: object) -> Number:
        if not isinstance(value, Number):
            raise UnsupportedError("this use of something other than a number")
        return value

    # Conditions, which are i1 values

    def test(self, relation: str, left: str, right: str) -> str:
        return self.code.emit(f"fcmp {relation} double {left}, {right}")

    def truth(self, number: Number) -> str:
        known = {ZERO: "false", ONE: "true"}
        return known.get(number.value) or self.test("une", number.value, ZERO)

    def boolean(self, condition: str) -> Number:
        known = {"false": ZERO, "true": ONE}
        return Number(
            known.get(condition) or self.code.select(condition, "double", ONE, ZERO), BOOL
        )

    def pick(self, condition: str, yes: Number, no: Number) -> Number:
        value = self.code.select(condition, "double", yes.value, no.value)
        return Number(value, self.code.select(condition, "i8", yes.kind, no.kind))

    def whole(self, number: Number) -> str:
        """The value, which must not be a float."""
        self.code.require(self.code.negated(self._is_float(number.kind)))
        return number.value

    # Operators

    def add(self, a: Number, b: Number) -> Number:
        return self._result(self._do("fadd", a.value, b.value), self._wider(INT, a.kind, b.kind))

    def subtract(self, a: Number, b: Number) -> Number:
        return self._result(self._do("fsub", a.value, b.value), self._wider(INT, a.kind, b.kind))

    def multiply(self, a: Number, b: Number) -> Number:
        return self._result(self._do("fmul", a.value, b.value), self._wider(INT, a.kind, b.kind))

    def divide(self, a: Number, b: Number) -> Number:
        self.code.require(self.truth(b))
        return Number(self._do("fdiv", a.value, b.value), FLOAT)

    def divmod(self, a: Number, b: Number) -> tuple[Number, Number]:
        kind = self._wider(INT, a.kind, b.kind)
        self._require_finite(a.value, b.value)
        # Below the limit, no quotient of whole numbers is rounded up to a whole number.
        quotient = self.code.call("llvm.floor.f64", self.divide(a, b).value)
        remainder = self._do("fsub", a.value, self._do("fmul", quotient, b.value))
        floats, (of_floats, rest_of_floats) = self._is_float(kind), self._float_divmod(a, b)
        return (
            Number(self.code.select(floats, "double", of_floats, quotient), kind),
            Number(self.code.select(floats, "double", rest_of_floats, remainder), kind),
        )

    def _float_divmod(self, a: Number, b: Number) -> tuple[str, str]:
        """As Python has it: from the exact remainder, which takes the divisor's sign."""
        code, rest = self.code, self._do("frem", a.value, b.value)
        times = self._do("fdiv", self._do("fsub", a.value, rest), b.value)
        signs = self.test("olt", rest, ZERO), self.test("olt", b.value, ZERO)
        moves = code.both(self.test("une", rest, ZERO), code.emit(f"xor i1 {', '.join(signs)}"))
        rest = code.select(moves, "double", self._do("fadd", rest, b.value), rest)
        times = code.select(moves, "double", self._do("fsub", times, ONE), times)
        floor = code.call("llvm.floor.f64", times)
        short = self.test("ogt", self._do("fsub", times, floor), double(0.5))
        return code.select(short, "double", self._do("fadd", floor, ONE), floor), rest

    def power(self, a: Number, b: Number) -> Number:
        self.differs_in_numpy()
        # Where Python would raise or give a complex number, C's answer is not finite.
        value = self.from_library("pow", a, b).value
        least = self.code.select(self.test("olt", b.value, ZERO), "i8", FLOAT, INT)
        kind = self._wider(least, a.kind, b.kind)
        nearest = self.code.call("llvm.roundeven.f64", value)
        return self._result(self.code.select(self._is_float(kind), "double", value, nearest), kind)

    def bitwise(self, operation: str, a: Number, b: Number) -> Number:
        words = [self.code.emit(f"fptosi double {self.whole(each)} to i64") for each in (a, b)]
        word = self.code.emit(f"{operation} i64 {', '.join(words)}")
        value = self.code.emit(f"sitofp i64 {word} to double")
        return self._result(value, self._wider(a.kind, b.kind))

    def shift_right(self, a: Number, b: Number) -> Number:
        self.code.require(self.test("oge", b.value, ZERO))
        self.code.require(self.test("olt", b.value, double(63)))
        return Number(self.bitwise("ashr", a, b).value, INT)

    def shift_left(self, a: Number, b: Number) -> Number:
        self.code.require(self.test("oge", b.value, ZERO))
        self.code.require(self.test("olt", b.value, double(63)))
        return self.multiply(Number(self.whole(a), INT), self.bitwise("shl", literal(1), b))

    def invert(self, a: Number) -> Number:
        return self.subtract(literal(-1), Number(self.whole(a), INT))

    # Functions

    def absolute(self, a: Number) -> Number:
        return Number(self.code.call("llvm.fabs.f64", a.value), self._wider(INT, a.kind))

    def rounded(self, how: str, a: Number) -> Number:
        return self._result(self.code.call(f"llvm.{how}.f64", a.value), INT)

    def from_library(self, function: str, *arguments: Number) -> Number:
        values = [each.value for each in arguments]
        value = self.code.call(function, *values)
        self._require_finite(*values, value)
        return Number(value, FLOAT)

    def _do(self, operation: str, left: str, right: str) -> str:
        return self.code.emit(f"{operation} double {left}, {right}")

    def _is_float(self, kind: str) -> str:
        return self.code.emit(f"icmp eq i8 {kind}, {FLOAT}")

    def _wider(self, kind: str, *others: str) -> str:
        for other in others:
            if kind.isdigit() and other.isdigit():
                kind = max(kind, other)
            else:
                wider = self.code.emit(f"icmp ugt i8 {other}, {kind}")
                kind = self.code.select(wider, "i8", other, kind)
        return kind

    def _is_below(self, value: str, limit: float) -> str:
        return self.test("olt", self.code.call("llvm.fabs.f64", value), double(limit))

    def _require_finite(self, *values: str) -> None:
        for value in values:
            self.code.require(self._is_below(value, math.inf))

    def _result(self, value: str, kind: str) -> Number:
        self.code.require(
            self.code.either(self._is_float(kind), self._is_below(value, WHOLE_LIMIT))
        )
        return Number(value, kind)
