"""pugixml through examples/pugixml, against ElementTree."""

import io
from xml.etree import ElementTree

import pytest

import bindweed_runtime as rt

pytestmark = pytest.mark.slow

BOOKS = "".join(f'<book id="{n}" lang="{"fr" if n % 3 else "de"}">é{n}</book>' for n in range(30))
XML = f"<shelf>{BOOKS}<note>a &lt; b</note></shelf>"
THEIRS = ElementTree.fromstring(XML)


@pytest.fixture(scope="module")
def pugi(bind_example):
    return bind_example("pugixml")


@pytest.fixture
def document(pugi):
    made = pugi.xml_document()
    made.load_string(XML)
    return made


def test_children_and_attributes_iterate(document):
    ours = [
        (each.name(), {a.name(): a.value() for a in each.attributes()}, each.child_value())
        for each in document.child("shelf")
    ]
    assert ours == [(each.tag, each.attrib, each.text) for each in THEIRS]
    assert len(list(document.child("shelf").children("book"))) == len(THEIRS.findall("book"))


def test_a_missing_node_is_false(document):
    assert document.child("shelf") and not document.child("cupboard")
    assert not document.child("shelf").child("book").attribute("price")


def test_xpath(pugi, document):
    found = [each.node().child_value() for each in document.select_nodes("//book[@lang='de']")]
    assert found == [each.text for each in THEIRS.findall(".//book[@lang='de']")]
    with pytest.raises(pugi.xpath_exception):
        document.select_nodes("//[")


def test_it_saves_to_a_file_object_and_loads_from_one(pugi, document):
    document.child("shelf").append_child("new").append_attribute("n").set_value(5)
    file = io.BytesIO()
    document.save(file, "", pugi.format_raw)
    expected = XML.replace("</shelf>", '<new n="5"/></shelf>')
    assert ElementTree.canonicalize(file.getvalue()) == ElementTree.canonicalize(expected)
    other = pugi.xml_document()
    other.load(io.BytesIO(file.getvalue()))
    assert other.child("shelf").last_child().attribute("n").as_int() == 5


def test_a_node_keeps_its_document(pugi):
    document = pugi.xml_document()
    document.load_string(XML)
    nodes = [*document.child("shelf"), document.select_node("//note").node()]
    del document
    assert [each.child_value() for each in nodes[-2:]] == ["a < b"] * 2


def test_bad_xml_raises(pugi):
    with pytest.raises(rt.StatusError, match="tags mismatch") as caught:
        pugi.xml_document().load_string("<a><b></a>")
    assert caught.value.status.status == pugi.status_end_element_mismatch
