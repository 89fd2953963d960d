"""A `CpModel` that is quick to make.

Since 9.15, ortools gives each new model its methods' older names, such as `AddBoolOr`. That takes
longer than to state a small puzzle.
"""

from typing import Any

from ortools.sat.python.cp_model import CpModel


class LightModel(CpModel):
    def _add_pre_pep8_methods(self) -> None:
        """Wait until one is wanted."""

    def __getattr__(self, name: str) -> Any:
        if name[0].isupper() and hasattr(CpModel, "_add_pre_pep8_methods"):
            super()._add_pre_pep8_methods()
        return self.__getattribute__(name)

    def clone(self) -> CpModel:
        if not hasattr(self.proto, "copy_from"):
            return super().clone()
        other = LightModel()
        other.proto.copy_from(self.proto)
        other.rebuild_constant_map()
        return other
