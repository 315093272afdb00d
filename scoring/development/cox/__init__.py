"""Murphy's method: a Lasso Cox model of who will develop cancer."""
