"""Python's syntax as LLVM instructions. Helpers are written out in place at each call."""

import ast
import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from hotdice.model.views import Turn
from hotdice.strategies.compiling import functions
from hotdice.strategies.compiling.assembly import GIVE_UP, Assembly, UnsupportedError
from hotdice.strategies.compiling.numbers import INT, Number, literal, settled
from hotdice.strategies.compiling.values import (
    Dict,
    List,
    Once,
    Range,
    Set,
    Values,
    Variable,
    constant,
    items_of,
    length_of,
    setting,
)
from hotdice.strategies.source import definition_of, outer_value

MAX_STEPS = 10_000  # of loops in one answer. Ctrl-C can stop Python, but not machine code.


class Translation:
    """What the calls that make up one answer share."""

    def __init__(self, code: Assembly) -> None:
        self.code, self.values = code, Values(code)
        self.binary = functions.binary_operators(self.values)
        self.unary = functions.unary_operators(self.values)
        self.callers: list[object] = []
        self.steps = Variable(code)
        self.steps.store(literal(0))

    def call(self, function: Any, arguments: Sequence[Any], named: Mapping[str, Any]) -> Any:
        if type(function) is not FunctionType:
            if named:
                raise UnsupportedError("named arguments of a built-in function")
            return functions.call_built_in(self.values, function, list(arguments))
        if function in self.callers:
            raise UnsupportedError("recursion")
        self.callers.append(function)
        answer = _Call(self, function).run(arguments, named)
        self.callers.pop()
        return answer

    def count_step(self) -> None:
        self.steps.store(steps := self.values.add(self.steps.load(), literal(1)))
        self.code.require(self.values.test("ole", steps.value, literal(MAX_STEPS).value))


class _Call:
    def __init__(self, whole: Translation, function: FunctionType) -> None:
        self.whole, self.code, self.values = whole, whole.code, whole.values
        self.function = function
        names = function.__code__.co_varnames + function.__code__.co_cellvars
        self.variables = {name: Variable(self.code) for name in names}
        self.answer, self.end = Variable(self.code), self.code.label()
        self.loops: list[tuple[str, str]] = []  # where `continue` and `break` lead

    def run(self, arguments: Sequence[Any], named: Mapping[str, Any]) -> Any:
        definition, code = definition_of(self.function), self.function.__code__
        if not definition:
            raise UnsupportedError(f"{code.co_name}, whose source is missing or has changed")
        with self.at(definition):
            if code.co_flags & inspect.CO_GENERATOR:
                raise UnsupportedError("a generator")
            self.bind(arguments, named)
            body = definition.body
            self.block(body if isinstance(body, list) else [ast.Return(body)])
            self.code.jump(GIVE_UP, then=self.end)
            return self.answer.load()

    def bind(self, arguments: Sequence[Any], named: Mapping[str, Any]) -> None:
        signature = inspect.signature(self.function, follow_wrapped=False)
        try:
            given = signature.bind(*arguments, **named).arguments
        except TypeError:
            raise UnsupportedError("a call with the wrong arguments") from None
        for name, parameter in signature.parameters.items():
            if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
                raise UnsupportedError("*args or **kwargs")
            self.variable(name).store(given[name] if name in given else constant(parameter.default))

    @contextmanager
    def at(self, node: ast.AST) -> Iterator[None]:
        try:
            yield
        except UnsupportedError as error:
            if not error.place and hasattr(node, "lineno"):
                error.place = f"{Path(self.function.__code__.co_filename).name}, line {node.lineno}"
            raise

    def variable(self, name: str) -> Variable:
        if name not in self.variables:
            raise UnsupportedError(f"a change to {name}")
        return self.variables[name]

    # Statements

    def block(self, statements: Sequence[ast.stmt]) -> None:
        for statement in statements:
            with self.at(statement):
                self.statement(statement)

    def statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Return(None | ast.Constant(None)) | ast.Raise():
                self.code.jump(GIVE_UP)
            case ast.Return(ast.expr() as value):
                self.answer.store(self.value(value))
                self.code.jump(self.end)
            case ast.Assign(targets, value):
                found = self.value(value)
                for target in targets:
                    self.assign(target, found)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self.assign(target, self.value(value))
            case ast.AugAssign(ast.Name() as target, operator, value):
                self.assign(target, self.value(ast.BinOp(target, operator, value)))
            case ast.If(test, body, orelse):
                self.choose(self.holds(test), lambda: self.block(body), lambda: self.block(orelse))
            case ast.While(test, body, []):
                with self.loop() as done:
                    self.code.branch(self.holds(test), done)
                    self.block(body)
            case ast.For(target, items, body, []):
                with self.for_each(target, self.value(items)):
                    self.block(body)
            case ast.Continue() | ast.Break():
                self.code.jump(self.loops[-1][isinstance(node, ast.Break)])
            case ast.Assert(test):
                self.code.require(self.holds(test))
            case ast.Expr(value):
                self.value(value)
            case ast.Pass():
                pass
            case _:
                raise _unsupported(node)

    def assign(self, target: ast.expr, value: object) -> None:
        match target:
            case ast.Name(name):
                self.variable(name).store(value)
            case ast.Tuple(parts) if len(parts) == len(items_of(value)):
                for part, item in zip(parts, items_of(value), strict=True):
                    self.assign(part, item)
            case _:
                raise UnsupportedError(f"a change to `{ast.unparse(target)}`")

    def choose(self, condition: str, yes: Callable[[], None], no: Callable[[], None]) -> None:
        if condition in ("true", "false"):
            return yes() if condition == "true" else no()
        otherwise, after = self.code.label(), self.code.label()
        self.code.branch(condition, otherwise)
        yes()
        self.code.jump(after, then=otherwise)
        no()
        self.code.jump(after, then=after)

    @contextmanager
    def loop(self) -> Iterator[str]:
        again, done = self.code.label(), self.code.label()
        self.code.jump(again, then=again)
        self.whole.count_step()
        self.loops.append((again, done))
        yield done
        self.loops.pop()
        self.code.jump(again, then=done)

    @contextmanager
    def for_each(self, target: ast.expr, items: Any) -> Iterator[None]:
        values, counter = self.values, Variable(self.code)
        counting, items = isinstance(items, Range), tuple(items) if type(items) is Once else items
        start, stop, step = items if counting else Range(map(literal, (0, length_of(items), 1)))
        counter.store(start)
        with self.loop() as done:
            now = counter.load()
            self.code.branch(values.before(now.value, stop, step), done)
            counter.store(values.add(now, step))
            self.assign(target, now if counting else values.item(items, now))
            yield

    @contextmanager
    def comprehension(self, clauses: Sequence[ast.comprehension]) -> Iterator[None]:
        """What is written inside runs once for each item, with the item's variables."""
        first, outer = self.value(clauses[0].iter), self.variables
        targets = (part for clause in clauses for part in ast.walk(clause.target))
        own = {part.id: Variable(self.code) for part in targets if isinstance(part, ast.Name)}
        self.variables = outer | own
        with ExitStack() as loops:
            for clause in clauses:
                items = first if clause is clauses[0] else self.value(clause.iter)
                loops.enter_context(self.for_each(clause.target, items))
                for test in clause.ifs:
                    self.code.branch(self.holds(test), self.loops[-1][0])
            yield
        self.variables = outer

    # Expressions

    def holds(self, node: ast.expr) -> str:
        return self.values.truth(self.values.number(self.value(node)))

    def value(self, node: ast.expr) -> Any:
        values, number = self.values, self.values.number
        match node:
            case ast.Constant(value):
                return constant(value)
            case ast.Name(name):
                return self.name(name)
            case ast.NamedExpr(target, value):
                self.assign(target, found := self.value(value))
                return found
            case ast.Attribute(owner, name):
                return self.attribute(owner, name)
            case ast.BinOp(left, operator, right) if type(operator) in self.whole.binary:
                operands = number(self.value(left)), number(self.value(right))
                if not isinstance(operator, ast.BitAnd | ast.BitOr | ast.BitXor):
                    values.differs_in_numpy(*operands)
                return self.whole.binary[type(operator)](*operands)
            case ast.UnaryOp(ast.USub(), ast.Constant(int(whole))):
                return literal(-whole)
            case ast.UnaryOp(operator, operand):
                found = number(self.value(operand))
                if not isinstance(operator, ast.Not):
                    values.differs_in_numpy(found)
                return self.whole.unary[type(operator)](found)
            case ast.BoolOp(operator, operands):
                return self.short_circuit(map(self.value, operands), isinstance(operator, ast.And))
            case ast.Compare(left, [operator], [right]):
                return values.boolean(self.compare(self.value(left), operator, self.value(right)))
            case ast.Compare():
                return self.short_circuit(self.comparisons(node), goes_on=True)
            case ast.IfExp(test, body, orelse):
                chosen = Variable(self.code)
                self.choose(
                    self.holds(test),
                    lambda: chosen.store(self.value(body)),
                    lambda: chosen.store(self.value(orelse)),
                )
                return chosen.load()
            case ast.Tuple(items):
                return tuple(map(self.value, items))
            case ast.List(items):
                return List(map(self.value, items))
            case ast.Set(items):
                return Set(number(self.value(item)) for item in items)
            case ast.Dict(keys, items) if None not in keys:
                pairs = zip(filter(None, keys), items, strict=True)
                return Dict((number(self.value(key)), self.value(item)) for key, item in pairs)
            case ast.Subscript(container, ast.Slice(lower, upper, None)):
                found = items_of(self.value(container))
                start, stop = (settled(self.value(end)) if end else None for end in (lower, upper))
                return (List if type(found) is List else tuple)(found[start:stop])
            case ast.Subscript(container, key):
                return values.item(self.value(container), self.value(key))
            case ast.Call() if all(keyword.arg for keyword in node.keywords):
                return self.call(node)
        raise _unsupported(node)

    def name(self, name: str) -> Any:
        return self.variables[name].load() if name in self.variables else constant(self.outer(name))

    def outer(self, name: str) -> Any:
        try:
            return outer_value(self.function, name)
        except LookupError:
            raise UnsupportedError(f"{name}, which is not defined") from None

    def attribute(self, node: ast.expr, name: str) -> Any:
        if isinstance(node, ast.Name) and node.id not in self.variables:
            return setting(self.outer(node.id), name)
        owner = self.value(node)
        if isinstance(owner, Turn) and name in Turn._fields:
            return getattr(owner, name)
        if isinstance(owner, ModuleType):
            return setting(owner, name)
        raise UnsupportedError(f"the attribute {name}")

    def call(self, node: ast.Call) -> Any:
        match node:
            case ast.Call(ast.Attribute(owner, "get"), [key, default], []):
                if isinstance(table := self.value(owner), Dict):
                    return self.values.item(table, self.value(key), self.value(default))
                raise _unsupported(node)
            case ast.Call(called, [ast.GeneratorExp() | ast.ListComp() as items], []):
                if (function := self.value(called)) in (sum, any, all, min, max):
                    return self.reduced(function, items)
        function, arguments = self.value(node.func), list(map(self.value, node.args))
        named = {str(keyword.arg): self.value(keyword.value) for keyword in node.keywords}
        return self.whole.call(function, arguments, named)

    def reduced(self, function: Any, node: ast.GeneratorExp | ast.ListComp) -> Any:
        values, result, done = self.values, Variable(self.code), self.code.label()
        if function not in (min, max):
            result.store(literal(function(())))
        with self.comprehension(node.generators):
            item = values.number(self.value(node.elt))
            if function is sum:  # Versions of Python differ in how they sum floats.
                result.store(values.add(result.load(), Number(values.whole(item), INT)))
            elif function in (min, max):
                self.choose(
                    self.code.negated(self.code.load("i1", result.is_set)),
                    lambda: result.store(item),
                    lambda: result.store(self.whole.call(function, [result.load(), item], {})),
                )
            else:
                truth = values.truth(item)
                decides = truth if function is any else self.code.negated(truth)
                self.code.branch(decides, self.loops[-1][0])
                result.store(literal(function is any))
                if isinstance(node, ast.GeneratorExp):  # A list is made whole, errors and all.
                    self.code.jump(done)
        self.code.jump(done, then=done)
        return result.load()

    def short_circuit(self, operands: Iterator[Any], goes_on: bool) -> Any:
        """The first operand whose truth is not `goes_on`, or else the last."""
        result, done = Variable(self.code), self.code.label()
        for operand in operands:
            result.store(operand)
            truth = self.values.truth(self.values.number(operand))
            self.code.branch(truth if goes_on else self.code.negated(truth), done)
        self.code.jump(done, then=done)
        return result.load()

    def comparisons(self, node: ast.Compare) -> Iterator[Any]:
        left = self.value(node.left)
        for operator, right in zip(node.ops, map(self.value, node.comparators), strict=True):
            yield self.values.boolean(self.compare(left, operator, right))
            left = right

    def compare(self, left: object, operator: ast.cmpop, right: object) -> str:
        values = self.values
        match operator:
            case ast.Eq() | ast.NotEq():
                found = values.equal(left, right)
            case ast.In() | ast.NotIn():
                found = values.contains(right, left)
            case ast.Is() | ast.IsNot() if right is None:
                found = "true" if left is None else "false"
            case _ if type(operator) in functions.ORDERS:
                order = functions.ORDERS[type(operator)]
                found = values.test(order, values.number(left).value, values.number(right).value)
            case _:
                raise UnsupportedError("`is`, other than with None")
        denies = isinstance(operator, ast.NotEq | ast.NotIn | ast.IsNot)
        return self.code.negated(found) if denies else found


def _unsupported(node: ast.AST) -> UnsupportedError:
    return UnsupportedError(f"`{ast.unparse(node).splitlines()[0][:50]}`")
