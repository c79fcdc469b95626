"""Who may see each part of the content, and where its formulas carry what is hidden."""
