"""Shopping for several people: a plan that splits the budget, and the tools that carry it out."""
