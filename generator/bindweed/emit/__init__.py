"""From the finished IR to the text of each file of a package."""

from bindweed.emit.modules import Emitter
from bindweed.emit.output import Output

__all__ = ["Emitter", "Output"]
