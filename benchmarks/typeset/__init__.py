"""Papers with known fields, typeset in many real templates."""
