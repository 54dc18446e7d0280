"""libgit2 through examples/libgit2, against git's object format, worked out with hashlib."""

import hashlib
import zlib

import pytest

import bindweed_runtime as rt

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def git2(bind_example):
    module = bind_example("libgit2")
    module.git_libgit2_init()
    return module


def stored(kind, body):
    return b"%s %d\0%s" % (kind, len(body), body)


def expected_commit(content, message, parents):
    blob = hashlib.sha1(stored(b"blob", content))
    tree = hashlib.sha1(stored(b"tree", b"100644 file\0" + blob.digest()))
    lines = [f"tree {tree.hexdigest()}", *(f"parent {each}" for each in parents)]
    lines += [f"{role} Test <test@example.org> 1000 +0100" for role in ("author", "committer")]
    return stored(b"commit", "\n".join([*lines, "", message]).encode())


def commit(git2, repository, file, content, message, parents):
    file.write_bytes(content)
    index = git2.git_repository_index(repository)
    git2.git_index_add_bypath(index, file.name)
    tree = git2.git_tree_lookup(repository, git2.git_index_write_tree(index))
    who = git2.git_signature_new("Test", "test@example.org", 1000, 60)
    made = git2.git_commit_create(
        repository, "HEAD", who, who, None, message, tree, len(parents), parents
    )
    return git2.git_commit_lookup(repository, made)


def test_a_commit_with_a_parent(git2, tmp_path):
    with git2.git_repository_init(str(tmp_path), 0) as repository:
        first = commit(git2, repository, tmp_path / "file", b"\0one", "First\n", [])
        second = commit(git2, repository, tmp_path / "file", b"\0two!", "Café\n", [first])
    parent = hashlib.sha1(expected_commit(b"\0one", "First\n", [])).hexdigest()
    expected = expected_commit(b"\0two!", "Café\n", [parent])
    name = hashlib.sha1(expected).hexdigest()
    assert git2.git_oid_tostr_s(git2.git_commit_id(second)) == name
    assert (
        zlib.decompress((tmp_path / ".git/objects" / name[:2] / name[2:]).read_bytes()) == expected
    )
    assert git2.git_commit_author(second).name == "Test"


def test_a_failure_has_the_text_of_libgit2(git2, tmp_path):
    with pytest.raises(rt.StatusError, match="could not find repository at") as caught:
        git2.git_repository_open(str(tmp_path))
    assert caught.value.status == git2.GIT_ENOTFOUND
    with pytest.raises(rt.StatusError, match="angle brackets"):
        git2.git_signature_new("<", "test@example.org", 0, 0)
