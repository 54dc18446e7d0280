"""yaml-cpp through examples/yaml-cpp, against PyYAML."""

import pytest
import yaml

pytestmark = pytest.mark.slow

TEXT = """
name: café
port: 8080
ratio: 0.25
debug: true
sizes: [1, 2, 3]
limits: {low: -5, high: 5000000000}
"""
THEIRS = yaml.safe_load(TEXT)


@pytest.fixture(scope="module")
def yamlcpp(bind_example):
    return bind_example("yaml-cpp")


def test_typed_values(yamlcpp):
    root = yamlcpp.Load(TEXT)
    assert {
        "name": root["name"].as_str(),
        "port": root["port"].as_int(),
        "ratio": root["ratio"].as_float(),
        "debug": root["debug"].as_bool(),
        "sizes": [each.as_int() for each in root["sizes"]],
        "limits": {key: root["limits"][key].as_int() for key in ("low", "high")},
    } == THEIRS
    assert root["sizes"][2].as_int() == 3 and len(root) == len(THEIRS)


def test_a_map_iterates(yamlcpp):
    limits = yamlcpp.Load(TEXT)["limits"]
    assert {each.first.as_str(): each.second.as_int() for each in limits} == THEIRS["limits"]


def test_what_is_assigned_is_dumped(yamlcpp):
    root = yamlcpp.Load(TEXT)
    root["port"].assign(443)
    root["owner"].assign("me")
    root["debug"].assign(False)
    root["sizes"].push_back(4.5)
    changes = {"port": 443, "owner": "me", "debug": False, "sizes": [1, 2, 3, 4.5]}
    assert yaml.safe_load(yamlcpp.Dump(root)) == yaml.safe_load(str(root)) == THEIRS | changes


def test_a_missing_key_is_false_and_bad_input_raises(yamlcpp):
    root = yamlcpp.Load(TEXT)
    assert root["port"] and not root["absent"]
    with pytest.raises(yamlcpp.BadConversion):
        root["name"].as_int()
    with pytest.raises(yamlcpp.ParserException, match="line 1"):
        yamlcpp.Load("[1, 2")
