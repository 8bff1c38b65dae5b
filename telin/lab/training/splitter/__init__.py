"""Training of the split and merge networks on tables that are typeset with exact labels."""
