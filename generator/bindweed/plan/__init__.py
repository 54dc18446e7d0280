"""From the finished IR to the text of each piece of a package."""

from bindweed.plan.model import Plan
from bindweed.plan.modules import Planner

__all__ = ["Plan", "Planner"]
