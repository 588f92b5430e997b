"""The wrappers must not drift from the core. `make test-galaxy` runs them on a real server."""

import re
import tomllib
from pathlib import Path
from xml.etree import ElementTree

import click
import pytest

from mixsieve import __version__, compare
from mixsieve.analysis import Settings
from mixsieve.analysis.settings import EVERYDAY_TESTS
from mixsieve.analysis.tables import result_table
from mixsieve.cli.commands import mixsieve
from mixsieve.mixture import MAX_COMPONENTS
from mixsieve.reference import read_reference
from mixsieve.report.figures import FORMATS
from mixsieve.stats.registry import METHODS
from mixsieve.support.style import SIZES_MM

ROOT = Path(__file__).parents[2]
TOOLS = ROOT / "galaxy_tool"
FILES = {file.stem: ElementTree.parse(file).getroot() for file in TOOLS.glob("*.xml")}
MACROS = {macro.get("name"): macro for root in FILES.values() for macro in root.iter("xml")}
TOKENS = {token.get("name"): token.text for root in FILES.values() for token in root.iter("token")}
WORKFLOW = (TOOLS / "workflows/significant-genes.gxwf.yml").read_text(encoding="utf-8")
COMMANDS = {
    "mixsieve_filter": mixsieve.commands["filter"],
    "mixsieve_compare": mixsieve.commands["compare"],
    "mixsieve_rma": mixsieve.get_command(None, "rma"),
    "mixsieve_reference_build": mixsieve.get_command(None, "reference").commands["build"],
}
each_tool = pytest.mark.parametrize("tool", COMMANDS)


def expanded(element, tokens=(), without=()):
    """An element and all below it, through its macros, each with its attributes filled in."""
    known = {f"@{name.upper()}@": value for name, value in dict(tokens).items()}
    attributes = {key: known.get(value, value) for key, value in element.items()}
    yield element, attributes
    if element.tag == "expand":
        yield from expanded(MACROS[element.get("macro")], attributes, without)
    for child in element:
        if child.tag not in without:
            yield from expanded(child, tokens, without)


def form(tool):
    return [pair for pair in expanded(FILES[tool].find("inputs")) if pair[0].tag == "param"]


def template(tool):
    text = FILES[tool].findtext("command")
    while token := re.search(r"@[A-Z_]+@", text):
        text = text.replace(token[0], TOKENS[token[0]])
    return text


def options(tool):
    return {option.opts[-1]: option for option in COMMANDS[tool].params if isinstance(option, click.Option)}


def test_every_tool_is_checked():
    assert {name for name, root in FILES.items() if root.tag == "tool"} == set(COMMANDS)


@each_tool
def test_the_form_offers_every_option(tool):
    offered = {param["argument"] for _, param in form(tool) if "argument" in param}
    automatic = {
        "--output",
        "--threads",
        "--no-report",
        "--name",
        "--anova",
        "--by-place",
    }  # the last two follow from a choice in a list
    assert offered == {flag for flag in options(tool) if flag not in automatic and not flag.endswith("-name")}


@each_tool
def test_the_command_passes_every_option_and_no_other(tool):
    switches = [param["truevalue"] for _, param in form(tool) if "truevalue" in param]
    assert all(
        re.search(rf"^\s*\$[\w.]*{flag[2:].replace('-', '_')}$", template(tool), re.M) for flag in switches
    )
    passed = {*re.findall(r"--[a-z][a-z0-9-]*", template(tool)), *switches}
    assert passed == set(options(tool)) - {"--no-report"}


@each_tool
def test_defaults_and_choices_are_those_of_the_core(tool):
    for element, param in form(tool):
        if (option := options(tool).get(param.get("argument"))) is None or option.name == "rule":
            continue
        default = option.to_info_dict()["default"]
        default = default[0] if option.multiple and default else default
        if param["type"] == "boolean":
            assert (param["checked"], param["truevalue"]) == ("false", param["argument"])
        elif isinstance(option.type, click.Choice):
            assert {choice.get("value") for choice in element.iter("option")} == set(option.type.choices)
            chosen = [choice.get("value") for choice in element.iter("option") if choice.get("selected")]
            assert chosen == ([default] if default else [])
        elif param["type"] in ("integer", "float"):
            assert (float(param["value"]) if param.get("value") else None) == default
        elif param["type"] == "text":
            assert param.get("value", "").replace("@VALUE@", "") == (default or "")
        if option.name in ("k", "max_k"):
            assert int(param["max"]) == MAX_COMPONENTS


@pytest.mark.parametrize(
    ("tool", "contrasts"), [("mixsieve_filter", ()), ("mixsieve_compare", (("a", "b"),))]
)
def test_the_rules_are_those_of_the_core(tool, contrasts):
    own = FILES[tool].findall("inputs/expand[@macro='rules']/token/option")
    shared = MACROS["rules"].findall("conditional/param/option")
    expected = set(Settings.choices("rule")) - (set() if contrasts else {"weights"})
    assert {option.get("value") for option in own + shared} == expected
    selected = [option.get("value") for option in own + shared if option.get("selected")]
    assert selected == [Settings(contrasts=contrasts).plan.cut.rule]


@each_tool
def test_a_job_is_given_its_own_xml(tool):
    assert f"mixsieve galaxy '$__tool_directory__/{tool}.xml' " in template(tool)


@each_tool
def test_no_field_is_filled_in_by_galaxy_or_converts_a_dataset(tool):
    fields = [(element, param) for element, param in form(tool) if param["type"].startswith("data")]
    assert fields
    for element, param in fields:
        assert (param["format"], param.get("optional")) == ("data", "true"), param["label"]
        assert param["type"] == "data_collection" or element.find("expand[@macro='only']") is not None
    assert FILES[tool].find("expand[@macro='form']") is not None


def test_the_figures_formats_and_sizes_are_those_of_the_core():
    assert {each.get("value") for each in MACROS["figure_options"].iter("option")} - {"none"} == set(FORMATS)
    assert {(int(side.get("min")), int(side.get("max"))) for side in MACROS["figure_size"]} == {SIZES_MM}


def test_the_everyday_tests_come_first_and_the_others_say_that_they_are_advanced():
    tests = FILES["mixsieve_compare"].findall("inputs//param[@argument='--test']/option")
    everyday = ["auto", *EVERYDAY_TESTS]
    assert [test.get("value") for test in tests[: len(everyday)]] == everyday
    assert all(test.text.startswith("Advanced: ") for test in tests[len(everyday) :])


def test_kappa_and_the_vote_go_with_the_tests_that_take_them():
    for case in FILES["mixsieve_compare"].findall("inputs//conditional[@name='method']/when"):
        offered = {param.get("argument") for _, param in expanded(case)}
        method = METHODS.get(case.get("value"))
        assert ("--kappa" in offered) == bool(method and method.takes_kappa)
        assert ("--vote" in offered) == bool(method and method.variance)


@each_tool
def test_users_text_is_left_whole_and_reaches_the_shell_only_in_quotes(tool):
    lines = [line for line in template(tool).splitlines() if not line.lstrip().startswith("#")]
    unquoted = re.sub(r"\$(word|name_of)\([^ ]*\)", "", "\n".join(lines))
    assert "identifier" not in unquoted
    for element, param in form(tool):
        if param["type"] == "text" or param.get("argument") == "--contrast":
            name = param.get("name") or param["argument"][2:].replace("-", "_")
            assert any(inner.get("sanitize") == "false" for inner, _ in expanded(element)), name
            assert not re.search(rf"\$[\w.]*\b{name}\b", unquoted), name


def test_the_help_and_the_workflow_know_the_columns_of_the_results(experiment):
    matrix, sheet = experiment
    columns = list(result_table(compare(matrix, sheet, contrast=("KO", "WT"))))
    documented = re.findall(r"^  \d +``(\w+)``", FILES["mixsieve_compare"].findtext("help"), re.M)
    assert documented == columns[:8]
    assert f"c{columns.index('significant') + 1}=='true'" in WORKFLOW


def test_the_workflow_sets_every_field_that_is_always_shown():
    """Galaxy will not run one that leaves a field out."""
    parts = expanded(FILES["mixsieve_compare"].find("inputs"), without=("conditional", "repeat"))
    shown = [param for element, param in parts if element.tag == "param"]
    names = {param.get("name") or param["argument"][2:].replace("-", "_") for param in shown}
    assert "normalize_to" in names
    assert not names - set(re.findall(r"(\w+):", WORKFLOW))


def test_the_workflow_runs_this_version_with_its_defaults():
    for name in "test", "weights", "adjust", "scale", "normalize", "max_k":
        assert f"{name}: {getattr(Settings, name)}" in WORKFLOW
    assert f"default: {Settings.fdr}" in WORKFLOW
    assert f"tool_version: {__version__}+galaxy{TOKENS['@VERSION_SUFFIX@']}" in WORKFLOW


def test_the_requirement_and_its_conda_recipe_follow_the_package():
    assert TOKENS["@TOOL_VERSION@"] == __version__
    recipe = (ROOT / "installer/conda/recipe.yaml").read_text(encoding="utf-8")
    assert f'version: "{__version__}"' in recipe
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    needs = re.findall(r"- (\S+) (\S+)", recipe.split("  run:\n")[1].split("\n\n")[0])
    assert {name.removesuffix("-base") + bound for name, bound in needs} == {
        "python" + project["requires-python"],
        *project["dependencies"],
    }


def test_the_reference_in_the_test_data_still_opens():
    """After a change of format, galaxy_tool/local/make_assets.py writes it again."""
    assert len(read_reference(TOOLS / "test-data/reference.parquet").ids) == 600
