"""The difference between two JSON documents. Applied to a third it merges, and reversed it undoes."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from data.frozen import Frozen

Json = dict[str, Any]
WHOLE = ("minor", "month")  # half of an amount, or of a birthday, means nothing


class Edit(Frozen):
    path: tuple[str, ...]
    before: Any = None
    after: Any = None


Patch = tuple[Edit, ...]


def difference(before: Any, after: Any, path: tuple[str, ...] = ()) -> Iterator[Edit]:
    if before == after:
        return
    if isinstance(before, dict) and isinstance(after, dict) and before.keys().isdisjoint(WHOLE):
        for key in before | after:
            yield from difference(before.get(key), after.get(key), (*path, key))
    else:
        yield Edit(path=path, before=before, after=after)


def reverse(patch: Patch) -> Patch:
    return tuple(Edit(path=edit.path, before=edit.after, after=edit.before) for edit in reversed(patch))


def applied(patch: Patch, document: Json) -> tuple[Json, list[Edit]]:
    """With the edits that were left out, because what they change is no longer as they found it."""
    document, conflicts = deepcopy(document), []
    for edit in patch:
        parent: Any = document
        for key in edit.path[:-1]:
            parent = parent and parent.get(key)
        now = parent and parent.get(edit.path[-1])
        if parent is None:
            conflicts += [edit] * (edit.after is not None)
        elif all(isinstance(each, list) for each in (now, edit.before, edit.after)):
            kept = [each for each in now if each in edit.after or each not in edit.before]
            parent[edit.path[-1]] = kept + [
                each for each in edit.after if each not in edit.before and each not in kept
            ]
        elif parent.get(edit.path[-1]) not in (edit.before, edit.after):
            conflicts.append(edit)
        elif edit.after is None:
            parent.pop(edit.path[-1], None)
        else:
            parent[edit.path[-1]] = edit.after
    return document, conflicts
