"""LaTeX sources as text, tables and papers."""
