"""Values that the log stores without knowing their types. Each names its kind, and is found again by it."""

from typing import Any, ClassVar

from pydantic import BeforeValidator
from pydantic_core import PydanticCustomError

from data.frozen import Frozen
from data.moved import default_domain


class Tagged(Frozen):
    kinds: ClassVar[dict[str, type["Tagged"]]] = {}
    kind: str

    @classmethod
    def __pydantic_init_subclass__(cls, **_: Any) -> None:
        if "kind" in cls.__annotations__:
            Tagged.kinds[cls.model_fields["kind"].default] = cls


def by_kind(untagged: str = "") -> BeforeValidator:
    """`untagged` is the kind of a value that was stored before it had one."""

    def revive(value: object) -> object:
        if not isinstance(value, dict):
            return value
        kind = str(value.get("kind", untagged))
        if kind not in Tagged.kinds:
            default_domain()  # loading it defines its kinds
        if kind not in Tagged.kinds:
            raise PydanticCustomError("unknown_kind", "its kind is unknown")
        return Tagged.kinds[kind].model_validate(value)

    return BeforeValidator(revive)
