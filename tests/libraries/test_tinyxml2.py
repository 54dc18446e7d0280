"""TinyXML-2 through examples/tinyxml2, against Python's ElementTree."""

import gc
from xml.etree import ElementTree

import pytest

import bindweed_runtime as rt

XML = (
    '<shop name="Café &amp; Co"><item id="7" price="2.5" sold="true">tea &lt;3</item>'
    '<!-- note --><box><item id="-8">12</item><empty/></box></shop>'
)


@pytest.fixture(scope="module")
def tinyxml2(bind_example):
    return bind_example("tinyxml2")


@pytest.fixture
def document(tinyxml2):
    return parse(tinyxml2)


def parse(tinyxml2):
    document = tinyxml2.XMLDocument()
    document.Parse(XML)
    return document


def chain(first, following):
    while first is not None:
        yield first
        first = following(first)


def walk(element):
    attributes = chain(element.FirstAttribute(), lambda each: each.Next())
    yield element.Name(), {each.Name(): each.Value() for each in attributes}, element.GetText()
    for child in chain(element.FirstChildElement(), lambda each: each.NextSiblingElement()):
        yield from walk(child)


def expected_walk(text):
    return [(each.tag, each.attrib, each.text) for each in ElementTree.fromstring(text).iter()]


def test_the_tree_is_the_one_that_elementtree_reads(document):
    assert list(walk(document.RootElement())) == expected_walk(XML)


def test_a_tree_built_here_is_read_by_elementtree(tinyxml2):
    document, printer = tinyxml2.XMLDocument(), tinyxml2.XMLPrinter(compact=True)
    root = document.InsertEndChild(document.NewElement("root"))
    child = root.InsertNewChildElement("é")
    for name, value in {"i": -3, "big": 2**40, "f": 0.5, "b": True, "s": "<&>"}.items():
        child.SetAttribute(name, value)
    child.SetText("text")
    document.Print(printer)
    attributes = {"i": "-3", "big": str(2**40), "f": "0.5", "b": "true", "s": "<&>"}
    assert expected_walk(printer.CStr()) == [("root", {}, None), ("é", attributes, "text")]


def test_a_printer_keeps_the_names_of_its_open_elements(tinyxml2):
    printer = tinyxml2.XMLPrinter(compact=True)
    for depth in range(20):
        printer.OpenElement(f"level{depth}", True)
    for _ in range(20):
        printer.CloseElement(True)
    assert [tag for tag, _, _ in expected_walk(printer.CStr())] == [f"level{n}" for n in range(20)]


@pytest.mark.parametrize("close", [False, True])
def test_a_node_keeps_its_document_alive_and_no_longer(tinyxml2, close):
    gc.collect()
    before = rt.live_objects(tinyxml2.XMLDocument)
    document = parse(tinyxml2)
    item = document.RootElement().LastChildElement().FirstChildElement()
    if close:
        document.close()
    del document
    assert rt.live_objects(tinyxml2.XMLDocument) == before + 1
    assert item.Parent().Parent().Attribute("name") == "Café & Co"
    del item
    assert rt.live_objects(tinyxml2.XMLDocument) == before


@pytest.mark.parametrize(
    "delete",
    [
        lambda document: document.Clear(),
        lambda document: document.Parse("<other/>"),
        lambda document: document.RootElement().DeleteChildren(),
        lambda document: document.DeleteNode(document.RootElement()),
        lambda document: type(document)().DeepCopy(document),
    ],
)
def test_a_deleted_node_raises(document, delete):
    item = document.RootElement().FirstChildElement()
    delete(document)
    with pytest.raises(ValueError):
        item.Name()


def test_a_clone_belongs_to_the_document_that_it_was_made_for(tinyxml2, document):
    target = tinyxml2.XMLDocument()
    clone = document.RootElement().DeepClone(target)
    document.Clear()
    assert list(walk(clone)) == expected_walk(XML)
    target.Clear()
    with pytest.raises(ValueError):
        clone.Name()


def test_out_parameters_are_results_and_statuses_are_raised(tinyxml2, document):
    item = document.RootElement().FirstChildElement("item")
    assert item.QueryIntAttribute("id") == 7
    assert item.QueryDoubleAttribute("price") == 2.5
    assert item.QueryBoolAttribute("sold") is True
    assert item.QueryStringAttribute("price") == "2.5"
    assert item.NextSiblingElement().FirstChildElement().QueryIntText() == 12
    with pytest.raises(rt.StatusError, match="XML_NO_ATTRIBUTE") as caught:
        item.QueryIntAttribute("weight")
    assert caught.value.status is tinyxml2.XML_NO_ATTRIBUTE


def test_the_length_of_the_text_is_optional_and_checked(tinyxml2, document):
    document.Parse(memoryview(b"<a/><broken")[:4])
    document.Parse("<b/><broken", 4)
    assert document.RootElement().Name() == "b"
    with pytest.raises(ValueError, match="'nBytes' is 5"):
        document.Parse("<a/>", 5)
    with pytest.raises(rt.StatusError):
        document.Parse("<a></b>")
    assert document.ErrorID() is tinyxml2.XML_ERROR_MISMATCHED_ELEMENT


def test_a_python_visitor_sees_every_element_and_can_prune(tinyxml2, document):
    class Visitor(tinyxml2.XMLVisitor):
        def __init__(self, pruned=None):
            super().__init__()
            self.pruned, self.tags, self.texts = pruned, [], []

        def VisitEnter(self, node, attribute=None):
            if isinstance(node, tinyxml2.XMLDocument):
                return super().VisitEnter(node)
            self.tags.append(node.Name())
            return node.Name() != self.pruned

        def Visit(self, node):
            if isinstance(node, tinyxml2.XMLText):
                self.texts.append(node.Value())
            return True

    whole, pruning, tree = Visitor(), Visitor("box"), ElementTree.fromstring(XML)
    assert document.Accept(whole) and document.Accept(pruning)
    assert whole.tags == [each.tag for each in tree.iter()]
    assert whole.texts == list(tree.itertext())
    assert pruning.tags == ["shop", "item", "box"]


def test_an_exception_in_a_visitor_comes_out_of_accept(tinyxml2, document):
    class Failing(tinyxml2.XMLVisitor):
        def Visit(self, node):
            raise KeyError(node.Value())

    with pytest.raises(KeyError, match="tea <3"):
        document.Accept(Failing())
    assert list(walk(document.RootElement())) == expected_walk(XML)
