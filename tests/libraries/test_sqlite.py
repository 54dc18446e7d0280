"""SQLite through examples/sqlite, against Python's own `sqlite3` module."""

import gc
import sqlite3
from contextlib import closing

import pytest

import bindweed_runtime as rt

ROWS = [(1, "naïve", 0.5, b"\0\xff\0"), (2**40, "it's", -1e300, b"x"), (-3, "", 0.0, None)]


@pytest.fixture(scope="module")
def sq(bind_example):
    return bind_example("sqlite")


@pytest.fixture
def path(tmp_path):
    with closing(sqlite3.connect(tmp_path / "é.db")) as connection, connection:
        connection.execute("create table t (i integer primary key, s, f, b)")
        connection.executemany("insert into t values (?, ?, ?, ?)", ROWS)
    return str(tmp_path / "é.db")


@pytest.fixture
def db(sq, path):
    with sq.sqlite3_open(path) as db:
        yield db


def expected(path, query):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(query).fetchall()


def rows(sq, db, query):
    def blob(statement, column):
        address = sq.sqlite3_column_blob(statement, column).address
        size = sq.sqlite3_column_bytes(statement, column)
        return bytes(rt.Pointer.from_address(address, "uint8", size).view())

    readers = {
        sq.SQLITE_INTEGER: sq.sqlite3_column_int64,
        sq.SQLITE_FLOAT: sq.sqlite3_column_double,
        sq.SQLITE_TEXT: sq.sqlite3_column_text,
        sq.SQLITE_BLOB: blob,
        sq.SQLITE_NULL: lambda statement, column: None,
    }
    statement, _ = sq.sqlite3_prepare_v2(db, query, -1)
    columns, found = range(sq.sqlite3_column_count(statement)), []
    while sq.sqlite3_step(statement) == sq.SQLITE_ROW:
        kinds = [sq.sqlite3_column_type(statement, n) for n in columns]
        found.append(tuple(readers[kinds[n]](statement, n) for n in columns))
    return found


def test_it_reads_what_python_wrote(sq, db):
    assert rows(sq, db, "select * from t") == sorted(ROWS)


@pytest.mark.parametrize("destructor", ["SQLITE_TRANSIENT", "SQLITE_STATIC"])
def test_python_reads_what_it_wrote(sq, db, path, destructor):
    statement, tail = sq.sqlite3_prepare_v2(db, "insert into t values (?, ?, ?, ?); -- more", -1)
    assert tail == " -- more"
    sq.sqlite3_bind_int64(statement, 1, 9)
    sq.sqlite3_bind_text(statement, 2, "über", -1, getattr(sq, destructor))
    sq.sqlite3_bind_double(statement, 3, 0.25)
    sq.sqlite3_bind_blob(statement, 4, bytearray(b"a\0bc"), 3, getattr(sq, destructor))
    assert sq.sqlite3_expanded_sql(statement).endswith("(9, 'über', 0.25, x'610062');")
    assert sq.sqlite3_step(statement) == sq.SQLITE_DONE
    assert expected(path, "select * from t where i = 9") == [(9, "über", 0.25, b"a\0b")]


def test_a_length_beyond_its_buffer_is_refused(sq, db):
    statement, _ = sq.sqlite3_prepare_v2(db, "select ?", -1)
    with pytest.raises(ValueError, match="'arg4' is 4, but 'arg3' has room for 3"):
        sq.sqlite3_bind_text(statement, 1, "abc", 4, sq.SQLITE_TRANSIENT)
    with pytest.raises(ValueError, match="'n' is -1"):
        sq.sqlite3_bind_blob(statement, 1, b"abc", -1, sq.SQLITE_TRANSIENT)


@pytest.mark.parametrize("query", ["selec 1", "insert into t (i) values (1)"])
def test_a_failure_has_the_status_and_message_that_python_gets(sq, db, path, query):
    with pytest.raises(sqlite3.Error) as theirs:
        expected(path, query)
    with pytest.raises(rt.StatusError) as ours:
        sq.sqlite3_exec(db, query, None, None, None)
    assert ours.value.status == theirs.value.sqlite_errorcode & 0xFF
    assert sq.sqlite3_errmsg(db) == str(theirs.value)


def test_the_handle_of_a_failed_open_is_freed(sq, tmp_path):
    gc.collect()
    before = sq.sqlite3_memory_used()
    with pytest.raises(rt.StatusError, match=f"sqlite3_open .* status {sq.SQLITE_CANTOPEN}"):
        sq.sqlite3_open(str(tmp_path / "no" / "folder"))
    gc.collect()
    assert sq.sqlite3_memory_used() == before


def test_a_statement_keeps_its_connection_and_then_all_is_freed(sq, path):
    gc.collect()
    before = sq.sqlite3_memory_used()
    with sq.sqlite3_open(path) as db:
        statement, _ = sq.sqlite3_prepare_v2(db, "select count(*) from t", -1)
    assert sq.sqlite3_step(statement) == sq.SQLITE_ROW
    assert sq.sqlite3_column_int(statement, 0) == len(ROWS)
    assert sq.sqlite3_memory_used() > before
    sq.sqlite3_finalize(statement)
    assert sq.sqlite3_memory_used() == before
    with pytest.raises(ValueError, match="closed"):
        sq.sqlite3_step(statement)


def test_a_connection_closes_as_in_c_once_its_statements_are_finalized(sq, db):
    statement, _ = sq.sqlite3_prepare_v2(db, "select 1", -1)
    with pytest.raises(ValueError, match="still needed"):
        sq.sqlite3_close(db)
    sq.sqlite3_finalize(statement)
    assert sq.sqlite3_close(db) == sq.SQLITE_OK


def test_a_callback_gets_each_row(sq, db, path):
    def collect(context, count, values, names):
        seen.append(tuple(sq.ffi.string(values[n]).decode() for n in range(count)))
        return 0

    seen, query = [], "select s, cast(i as text) from t"
    sq.sqlite3_exec(db, query, collect, None, None)
    assert seen == expected(path, query)


def test_a_connection_keeps_a_function_written_in_python(sq, db, path):
    def twice(context, count, values):
        sq.sqlite3_result_int64(context, 2 * sq.sqlite3_value_int64(values[0]))

    sq.sqlite3_create_function(db, "twice", 1, sq.SQLITE_UTF8, None, twice, None, None)
    del twice
    gc.collect()
    assert rows(sq, db, "select twice(i) from t") == expected(path, "select 2 * i from t")


def test_an_exception_in_a_callback_comes_out_of_the_outer_call(sq, db):
    def fail(*arguments):
        raise KeyError("mine")

    with pytest.raises(KeyError, match="mine"):
        sq.sqlite3_exec(db, "select * from t", fail, None, None)
    sq.sqlite3_create_function(db, "fail", 0, sq.SQLITE_UTF8, None, fail, None, None)
    with pytest.raises(KeyError, match="mine"):
        rows(sq, db, "select fail()")
    assert rows(sq, db, "select 1") == [(1,)]
