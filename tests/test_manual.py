"""The manual's examples, run as they are written."""

import re
import shlex
import shutil
from argparse import ArgumentParser
from functools import partial
from importlib import import_module
from pathlib import Path

import pytest

from comealps_datasets import build_demo
from comealps_datasets.api.demo import SAMPLE
from comealps_datasets.cli.main import COMMANDS, main

ROOT = Path(__file__).parents[1]
PAGES = [
    ROOT / "README.md",
    *sorted((ROOT / "docs").glob("*.md")),
    ROOT / "comealps_datasets/models/weights/README.md",
]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


@pytest.mark.model
def test_the_readme(cli, capsys, data_dir):
    for lang in ("en", "de"):
        shutil.copy(SAMPLE / f"{lang}.txt", f"talks.{lang}")
    lines = [
        shlex.split(line, comments=True) for block in blocks("README.md", "sh") for line in block.splitlines()
    ]
    commands = [words[1:] for words in lines if words[0] == "comealps"]
    assert len(commands) == 4
    for arguments in commands:
        cli(*arguments, *(["--data-dir", data_dir] if arguments[0] == "get" else []))
    assert list(Path().glob("*.html")) and list(Path().rglob("*.conllu"))
    (program,) = blocks("README.md", "python")
    exec(program, {})
    printed = capsys.readouterr().out.splitlines()
    assert len(printed) == 10 and sum(line.endswith("None") for line in printed) < 5


@pytest.mark.model
@pytest.mark.parametrize(
    ("page", "expected"),
    [("docs/dataset.md", "Elle"), ("docs/new-pair.md", "Він")],
)
def test_python_examples(page, expected, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    build_demo()
    for program in blocks(page, "python"):
        exec(program, {})
    assert expected in capsys.readouterr().out


@pytest.mark.model
def test_from_get_to_a_training_step(cli, capsys, data_dir):
    command = shlex.split(blocks("docs/batches.md", "sh")[0], comments=True)
    assert command[:2] == ["comealps", "get"]
    cli(*command[1:], "--data-dir", data_dir)
    (program,) = blocks("docs/batches.md", "python")
    exec(program, {})
    assert re.search(r"loss \d+\.\d+, with [1-9]\d* linked tokens", capsys.readouterr().out)


@pytest.mark.model
def test_a_resolver_for_your_language(cli):
    people = [("Anna", "She", "Анна купила", "Вона"), ("Ivan", "He", "Іван купив", "Він")] * 6
    pairs = (
        f"{name} bought {n} lamps.\t{bought} {n} ламп.\n{pronoun} is happy.\t{own} радіє.\n"
        for n, (name, pronoun, bought, own) in enumerate(people, 5)
    )
    Path("corpus.tsv").write_text("\n".join(pairs), "utf-8")
    Path("story.txt").write_text("Олена купила стіл. Вона радіє.", "utf-8")
    Path("uk.toml").write_text(*blocks("docs/your-language.md", "toml"))
    for line in "".join(blocks("docs/your-language.md", "sh")).splitlines():
        cli(*shlex.split(line)[1:])
    rows = (line.split("\t") for line in Path("story.conllu").read_text("utf-8").splitlines())
    assert [row[1] for row in rows if "Entity=(" in row[-1]] == ["Олена", "Вона"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_a_file_and_a_heading(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    for name, anchor in re.findall(r"]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def commands():
    """Every command line that the manual gives, in a block or in its prose."""
    for page in PAGES:
        lines = [line for block in blocks(page, "sh") for line in block.replace("\\\n", "").splitlines()]
        lines += re.findall(r"`(python [^`]*)`", page.read_text("utf-8"))
        yield from (
            line for line in lines if re.match(r"comealps |python (-m )?(scripts|examples|tests)", line)
        )


@pytest.mark.parametrize("line", sorted(set(commands())))
def test_a_command_of_the_manual_takes_its_arguments(line, monkeypatch):
    def parse_and_stop(parser, given=None):
        parse(parser, given or arguments or ["--help"])
        raise SystemExit(0)

    parse = ArgumentParser.parse_args
    program, *arguments = shlex.split(line.replace(" NAME", " fast"), comments=True)
    if program == "comealps":
        run = partial(main, arguments)
    else:
        name, *arguments = arguments[arguments[0] == "-m" :]
        module = import_module(name.removesuffix(".py").replace("/", "."))
        run = (module if hasattr(module, "main") else import_module(f"{name}.__main__")).main
    monkeypatch.setattr(ArgumentParser, "parse_args", parse_and_stop)
    with pytest.raises(SystemExit, match=r"^0$"):
        run()


@pytest.mark.parametrize(
    "page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: str(page.relative_to(ROOT))
)
def test_the_flags_and_the_scripts_that_it_names_exist(page, flags):
    text = page.read_text("utf-8")
    assert set(re.findall(r"`(--[a-z-]+)", text)) <= flags
    for path in re.findall(r"(?:scripts|examples|tests)/[\w/.-]*\w", text):
        assert (ROOT / path).exists(), path


@pytest.fixture(scope="module")
def flags():
    """Those of the commands, of the scripts, and of Slurm."""
    parsers = {name: ArgumentParser() for name in COMMANDS}
    for name, parser in parsers.items():
        import_module(f"comealps_datasets.cli.{name}").add_arguments(parser)
    ours = {flag for parser in parsers.values() for flag in parser._option_string_actions}
    scripts = "".join(path.read_text("utf-8") for path in ROOT.glob("scripts/*/*.py"))
    return ours | set(re.findall(r'add_argument\(\s*"(--[a-z-]+)"', scripts)) | {"--mem", "--mem-per-cpu"}
