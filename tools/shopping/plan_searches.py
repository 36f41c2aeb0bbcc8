"""plan_searches: the plan for one recipient, which is their brief and the searches to run."""

from pydantic import Field

from tools.contract import ListOf, Result, Tool
from tools.shopping.context import Context
from tools.shopping.revision import Phrase
from tools.shopping.update_brief import BriefChanges, update_brief

MAX_SEARCHES = 4


class Searches(BriefChanges):
    searches: ListOf[Phrase] = Field([], description=f"Up to {MAX_SEARCHES} catalog queries, in English")
    max_price: float | None = Field(None, ge=0, lt=1e15, description="Only to go below the budget")
    only_new: bool = Field(False, description="Leave out gifts already shown")


def plan_searches(plan: Searches, context: Context) -> Result:
    noted = update_brief(plan, context)
    searches = ", ".join(plan.searches[:MAX_SEARCHES]) or "their interests"
    return noted.model_copy(update={"note": f"{noted.note}. To search: {searches}"})


PLAN_SEARCHES = Tool(
    name="plan_searches",
    description="Record what the shopper said about the recipient, and list the searches to run.",
    arguments=Searches,
    run=plan_searches,
    doing="Planning the searches",
    checks=("said",),
)
