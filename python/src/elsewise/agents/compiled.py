"""Gets past `torch.compile`.

Compiled code cannot be traced for export. And asking it about a batch of another size would compile it again, which
takes seconds and changes the kernels that training goes on to use.
"""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from types import FunctionType, MethodType
from typing import Any


def uncompiled(function: Any) -> Any:
    dynamo = sys.modules.get("torch._dynamo.eval_frame")
    return dynamo.innermost_fn(function) if dynamo and isinstance(function, FunctionType) else function


@contextmanager
def eager(modules: Iterable[Any]) -> Iterator[None]:
    """Meanwhile, the modules run their own Python, whether they were compiled whole, in place or method by method."""
    shadowed = [(vars(module), name, plain) for module in modules for name, plain in _plain_methods(module).items()]
    before = [own.get(name) for own, name, _ in shadowed]
    try:
        for own, name, plain in shadowed:
            own[name] = plain
        yield
    finally:
        for (own, name, _), compiled in zip(shadowed, before, strict=True):
            if compiled is None:
                own.pop(name, None)
            else:
                own[name] = compiled


def _plain_methods(module: Any) -> dict[str, Any]:
    """For each method that is compiled, in its class or on the module itself."""
    of_class = {name: MethodType(plain, module) for name, plain in _plain_functions(vars(type(module))).items()}
    return of_class | _plain_functions(vars(module))


def _plain_functions(members: Any) -> dict[str, Any]:
    functions = ((name, value) for name, value in members.items() if type(value) is FunctionType)
    return {name: uncompiled(value) for name, value in functions if hasattr(value, "_torchdynamo_orig_callable")}
