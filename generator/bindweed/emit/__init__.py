"""From the finished IR to the text of each piece of a package."""

from bindweed.emit.model import Plan
from bindweed.emit.modules import Planner

__all__ = ["Plan", "Planner"]
