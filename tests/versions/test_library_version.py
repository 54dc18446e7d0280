"""Import refuses a library that is older than the headers, or of another major version."""

import shutil

import pytest
from support.child import run_source
from support.onednn_preset import edit

IMPORT = """
try:
    import dnnl
except ImportError as error:
    print(error)
"""


@pytest.fixture
def package(generated, tmp_path):
    return shutil.copytree(generated("3.11.1") / "dnnl", tmp_path / "dnnl")


def install_library(package, donor):
    [target], [library] = (folder.glob("_libs/libdnnl*") for folder in (package, donor))
    shutil.copytree(donor / "_libs", package / "_libs", dirs_exist_ok=True)
    shutil.copyfile(library, target)


@pytest.mark.parametrize(
    ("release", "shown"), [("2.3", "2.3.0"), pytest.param("3.2", "3.2.0", marks=pytest.mark.slow)]
)
def test_a_library_that_lacks_functions(generated, package, release, shown):
    install_library(package, generated(release) / "dnnl")
    message = run_source(IMPORT, imports_from=package.parent).stdout
    assert "headers of oneDNN 3.11.1" in message
    assert f"is oneDNN {shown}" in message


@pytest.mark.parametrize(
    ("headers", "refused"), [("3.11.2", True), ("3.12.0", True), ("2.9.0", True), ("3.10.9", False)]
)
def test_a_library_that_has_them_all(package, headers, refused):
    edit(package / "_about.py", "3, 11, 1", headers.replace(".", ", "))
    message = run_source(IMPORT, imports_from=package.parent).stdout
    if refused:
        assert f"headers of oneDNN {headers}" in message
        assert "is oneDNN 3.11.1" in message
    else:
        assert message == ""


def test_another_fault_keeps_the_loaders_message(package):
    [library] = package.glob("_libs/libdnnl*")
    library.unlink()
    assert library.name in run_source(IMPORT, imports_from=package.parent).stdout
