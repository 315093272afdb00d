"""Who saw or changed which patient."""
