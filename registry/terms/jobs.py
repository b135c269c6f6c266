from registry.terms.services import end_terms

CHORES = [end_terms]
