"""A public function's docstring is its reference, and has to fit its signature."""

import ast
import doctest
import inspect
import re

import pytest

import comealps_datasets
from comealps_datasets import protocols
from comealps_datasets.corpus.mmax2 import read_parcorfull

PUBLIC = {name: getattr(comealps_datasets, name) for name in comealps_datasets.__all__}
ERRORS = {name for name, each in PUBLIC.items() if inspect.isclass(each) and issubclass(each, Exception)}
CALLABLES = {name: each for name, each in PUBLIC.items() if name not in ERRORS} | {
    "resolver.pipe": comealps_datasets.CoreferenceResolver.pipe,
    "read_parcorfull": read_parcorfull,
    "Resolver.resolve": protocols.Resolver.resolve,
    "Aligner.align": protocols.Aligner.align,
}


def sections(function):
    _, *parts = re.split(r"(?m)^(Args|Returns|Example):\n", inspect.getdoc(function))
    return dict(zip(parts[::2], parts[1::2], strict=True))


@pytest.mark.parametrize("name", CALLABLES)
def test_it_has_the_arguments_and_the_result(name):
    found = sections(function := CALLABLES[name])
    listed = ", ".join(re.findall(r"(?m)^    (\w[\w, ]*): \S", found["Args"])).split(", ")
    assert sorted(listed) == sorted(inspect.signature(function).parameters.keys() - {"self"})
    assert inspect.isclass(function) or found["Returns"].strip()


@pytest.mark.parametrize("name", CALLABLES)
def test_its_example_calls_it_and_fits_the_signatures(name):
    examples = doctest.DocTestParser().get_examples(sections(CALLABLES[name])["Example"])
    nodes = ast.walk(ast.parse("".join(example.source for example in examples)))
    calls = [(ast.unparse(node.func), node) for node in nodes if isinstance(node, ast.Call)]
    assert name.lower() in [called.lower() for called, _ in calls]
    for called, call in calls:
        if called in PUBLIC:
            inspect.signature(PUBLIC[called]).bind(*call.args, **{k.arg: k.value for k in call.keywords})


def test_errors_and_protocols_say_what_they_are():
    classes = [*map(PUBLIC.get, ERRORS), *filter(inspect.isclass, vars(protocols).values())]
    assert [each.__name__ for each in classes if not vars(each).get("__doc__")] == []
