"""Storing and loading `api.json`."""

import json
import math
import re
from dataclasses import replace

import pytest

from bindweed import api as model
from bindweed.api import api_json
from bindweed.errors import BindweedError

PARAMETERS = (model.Parameter("a", "int", positional_only=True), model.Parameter("b", "str", '"é"'))
API = model.Api(
    package="lib",
    version="1.2.3",
    runtime="bindweed_runtime",
    modules=(model.Module(""), model.Module("c", has_ffi=True)),
    classes=(model.Class("s", "struct", ("lib.base",), 8, "", ""),),
    enums=(model.Enum("e", True, False, (model.Enumerator("a", 2**63, ""),), "", ""),),
    functions=(model.Function("f", "function", (model.Signature(PARAMETERS, "int", (), "", ""),)),),
    fields=(model.Field("s.x", "int", None, 0, "", ""),),
    constants=(model.Constant("BIG", "float", math.inf, "", ""),),
    aliases=(model.Alias("old", "lib.s", deprecated=True),),
)


def edited(**changes):
    return json.dumps(json.loads(api_json.dumps(API)) | changes)


def test_it_loads_what_it_stored():
    assert api_json.loads(api_json.dumps(API)) == API


def test_order_and_prose_leave_no_trace():
    commented = replace(API.classes[0], comment="/// Words.", declaration="struct s")
    other = replace(API, modules=API.modules[::-1], classes=(commented,))
    assert api_json.dumps(other) == api_json.dumps(API)


def test_a_bom_crlf_and_unknown_keys_are_fine():
    assert api_json.loads(b"\xef\xbb\xbf" + edited(later=1).encode() + b"\r\n") == API


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{\n"format": ', "api.json:2:11: not valid JSON"),
        ("[]", 'it has no "format" number'),
        (edited(format=2), "has format 2, and this bindweed reads up to 1"),
        (edited(classes=[{"path": "s"}]), '$.classes[0] lacks "kind"'),
        (edited(enums=7), "$.enums must be a list, not 7"),
    ],
)
def test_a_bad_file_is_told_with_its_place(content, message):
    with pytest.raises(BindweedError, match=re.escape(message)):
        api_json.loads(content)
