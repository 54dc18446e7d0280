"""LaTeX as MathML, which browsers draw with no script and no download."""

import html
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

from bindweed.docs import formulas

# LaTeX can ask for links and styles, but a header's text may only be shown.
_ACTIVE_ATTRIBUTES = ("href", "style", "class", "id")


def from_latex(latex: str, *, display: bool) -> str:
    try:
        root: Element = convert_to_element(latex, display="block" if display else "inline")
    except Exception:  # the converter's errors for bad LaTeX have no common base
        return f"<code>{html.escape(formulas.as_text(latex))}</code>"
    for element in root.iter():
        element.text = element.text and html.unescape(element.text)  # it holds `&#x2211;`
        for attribute in _ACTIVE_ATTRIBUTES:
            element.attrib.pop(attribute, None)
    return tostring(root, encoding="unicode")
