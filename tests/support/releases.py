"""Tie a test to releases of oneDNN, so that the suite still passes when the pin moves."""

import pytest
from packaging.specifiers import SpecifierSet

import dnnl


def release_is(specifier):
    """Whether `dnnl` was generated from a release within `specifier`, such as ">=3.9"."""
    release = f"{dnnl.DNNL_VERSION_MAJOR}.{dnnl.DNNL_VERSION_MINOR}.{dnnl.DNNL_VERSION_PATCH}"
    return release in SpecifierSet(str(specifier))


def only_on(specifier):
    """A mark for a count of one release ("==3.13.4") or a feature of some (">=3.9")."""
    return pytest.mark.skipif(not release_is(specifier), reason=f"needs oneDNN {specifier}")
